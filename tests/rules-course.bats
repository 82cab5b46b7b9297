#!/usr/bin/env bats
# The rules only-calls, no-unset-reads and style, and unclosed files under no-leaks.

load helpers
load rule_helpers

only() {
    with_rules "{\"rule\": \"only-calls\", \"names\": [$1], \"penalty\": 30}" "${2-}"
}

with_unset_rule() {
    with_rules '{"rule": "no-unset-reads", "penalty": 30}' "${1-}"
}

with_style() {
    printf 'BasedOnStyle: LLVM\nIndentWidth: 4\n' >lab/style.yaml
    with_rules '{"rule": "style", "config": "style.yaml", "penalty": 30}'
}

tidy() {
    printf '#include <stdio.h>\n\nint main(void) {\n    puts("42");\n    return 0;\n}\n'
}

@test "an unknown rule lists the rules, and a key that does not fit is refused" {
    echo 'int main(void) {}' >main.c
    with_rules '{"rule": "on-calls", "names": ["write"], "penalty": 1}'
    refuses 2 'unknown rule "on-calls"; the rules are no-calls, only-calls,' run lab main.c
    with_rules '{"rule": "only-calls", "penalty": 1}'
    refuses 2 'names: this key is missing' run lab main.c
    with_rules '{"rule": "no-leaks", "config": "x", "penalty": 1}'
    refuses 2 'config: does not go with no-leaks' run lab main.c
    with_rules '{"rule": "style", "penalty": 1}'
    refuses 2 'config: this key is missing' run lab main.c
    with_rules '{"rule": "style", "config": "absent.yaml", "penalty": 1}'
    refuses 2 'absent.yaml' run lab main.c
}

@test "only-calls names each function, behind a pointer, a macro, a builtin and a label" {
    only ''
    judged <<'C'
#define JOIN(a, b) a##b
size_t (*measure)(const char *) = strlen;
int number(const char *) __asm__("atoi");
int main(void) {
    int n = JOIN(to, upper)(number("42"));
    __builtin_memcpy(&n, &n, 0);
    assert(isdigit('4') && measure(""));
    return 0;
}
__attribute__((constructor)) static void start(void) {
    long syscall(long, ...);
    __builtin_printf("42\n");
    if (!measure) syscall(0);
    exit(0);
}
C
    local use
    for use in strlen:2 toupper:5 atoi:5 memcpy:6 assert:7 isdigit:7 printf:12 syscall:13 exit:14; do
        breaks only-calls "${use%:*} is not allowed, and is used at main.c:${use#*:}"
    done
    holds '.deductions[0].message | split("; ") | length == 9'
}

@test "only-calls spares the compiler's calls, variables, and the functions of the student and the teacher" {
    cat >lab/help.h <<'C'
#include <stdlib.h>
int twice(int);
extern int count;
static inline int one(void) { return abs(-1); }
#define SAY(n) fprintf(stdout, "%d\n", n)
C
    echo 'int count; int twice(int n) { return 2 * n; }' >lab/help.c
    only '"scanf", "isdigit", "printf", "setjmp", "assert"' '"build": {"provided": ["help.h", "help.c"]}'
    judged <<'C'
#include <errno.h>
#include <setjmp.h>
#include "help.h"
struct big { char bytes[100000]; } first, second;
static int strlen2(const char *s) { return *s ? 1 + strlen2(s + 1) : 0; }
int main(void) {
    char text[9000] = "";
    jmp_buf place;
    int n, (*by_pointer)(int) = twice;
    __int128 wide = count + 7;
    errno = setjmp(place);
    first = second;
    assert(scanf("%d", &n) == 1 && !isdigit(*text) && stdin && wide / (wide - 6));
    if (__builtin_popcount(n) > 30) printf("many\n");
    SAY(by_pointer(n) * one() + strlen2(text));
}
C
    keeps_all
}

@test "assembly holds a result under only-calls" {
    only '"puts"'
    judged <<<'int main(void) { __asm__("nop"); puts("42"); }'
    is_held 'the code has assembly'
    judged <<<'#define JOIN(a, b) a##b
               int main(void) { JOIN(__as, m__)("nop"); puts("42"); }'
    is_held 'the code has assembly'
}

@test "no-unset-reads names a variable in a register and a block, also in an exam" {
    with_unset_rule
    judged <<'C'
static int twice(int n) {
    int total;
    for (int i = 0; i < n; i++) total += 2;
    return total;
}
int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); }
C
    holds '.deductions[0] | .rule == "no-unset-reads" and
        .message == "total, which is declared at main.c:2, is read before it is set"'
    cat >main.c <<<'int main(void) {
        int *a = malloc(8); printf("%d\n", a[1] + 42); free(a); }'
    judge_to_file lab main.c --exam
    holds '.score == 70'
    judge_to_file lab main.c
    breaks no-unset-reads 'memory that is allocated at main.c:2 is read before it is set'
}

@test "no-unset-reads tries every case, and keeps a hidden one's line from the student" {
    local i
    for i in 2 3 4 5 6 7 8 9; do
        echo "$i" >lab/tests/$i.in
        echo 42 >lab/tests/$i.out
    done
    with_unset_rule '"show": "verdicts"'
    judged <<<'int main(void) { int n, *a = realloc(0, 8); scanf("%d", &n);
                                printf("%d\n", 42 + (n == 8 ? *a : 0)); }'
    breaks no-unset-reads 'a result depends on memory that was never set'
    holds '.deductions[0].case | endswith("8")'
    "$JUDGE" run lab main.c --no-explain --format gradescope >report.json || true
    holds '.tests[-1].output == "it is broken on a case that is not shown"'
}

@test "no-unset-reads takes nothing for padding, addresses or chance" {
    with_unset_rule
    judged <<'C'
struct pair { char tag; long number; };
int main(void) {
    struct pair a, *b = malloc(1 << 20);
    a.tag = 1, a.number = 42;
    *b = a;
    printf("%ld\n", b->number);
}
C
    keeps_all
    judged <<<'int main(int argc, char **argv) { int n; printf("%p %p %p\n", &n, *argv, malloc(1)); }'
    holds '.verdict == "WA" and (has("deductions") | not)'
    judged <<<'#include <time.h>
        int main(void) { struct timespec t; clock_gettime(CLOCK_REALTIME, &t); printf("%ld\n", t.tv_nsec); }'
    holds '.verdict == "WA" and (has("deductions") | not)'
    printf 'A\0\0\0\1\0\0\0' >lab/tests/1.out
    judged <<<'int main(void) { struct { char tag; int n; } *r = malloc(8);
                                r->tag = 65, r->n = 1; fwrite(r, 8, 1, stdout); }'
    holds '.score == 100 and (has("held") | not) and any(.review[]; contains("padding"))'
}

@test "no-leaks names the line of a file that is never closed" {
    with_rules '{"rule": "no-leaks", "penalty": 30}' '"allow": ["files"]'
    judged <<'C'
int main(void) {
    FILE *open = fopen("a", "w"), *closed = fopen("b", "w");
    open = freopen("c", "w", open);
    fdopen(0, "r");
    fclose(closed);
    puts("42");
}
C
    breaks no-leaks 'the file that is opened at main.c:2 is never closed; the file that is opened at main.c:4 is never closed'
    judged <<'C'
int main(void) {
    FILE *file = fopen("a", "w");
    fputs("x", file);
    fclose(freopen("a", "r", file));
    freopen("a", "r", stdin);
    freopen("absent", "r", fopen("a", "r"));
    fopen("absent", "r");
    puts("42");
}
C
    keeps_all
}

@test "style shows the change, and neither a comment nor a config of the student's turns it off" {
    with_style
    tidy | sed 's/$/\r/' >main.c
    judge_to_file lab main.c --no-explain
    keeps_all
    mkdir work
    echo 'DisableFormat: true' | tee work/.clang-format >work/_clang-format
    { echo '// clang-format off' && echo '#include "own.h"' && tidy; } >work/main.c
    printf '/* clang-format off */\nint  x; // <b>\n' >work/own.h
    echo 'int  unused;' >work/unused.h
    judge_to_file lab work --no-explain
    holds '.score == 70 and (.deductions[0] | .message == "clang-format would change own.h, first at line 2"
        and (.diff | contains(" /* clang-format off */\n-int  x; // <b>\n+int x; // <b>\n")))'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    run -1 "$JUDGE" run lab work --no-explain --format text
    [[ $output == *'| +int x; // <b>'* ]]
    mkdir class
    cp -r work class/ann
    "$JUDGE" grade lab class --out results --no-explain
    grep -rqF --include='*.html' '+int x; // &lt;b&gt;' results
}

@test "style bounds its diff" {
    with_style
    { tidy && seq -f 'int  v%.0f;' 2000; } >main.c
    judge_to_file lab main.c --no-explain
    holds '.deductions[0].diff | endswith("…\n") and (split("\n") | length) < 90'
}

@test "style blames a bad config on the teacher, and a missing tool on the host" {
    with_style
    tidy >main.c
    mkdir bin
    find /usr/bin -maxdepth 1 ! -name 'clang-format*' ! -type d -exec ln -st bin {} +
    local status=0
    PATH=$PWD/bin "$JUDGE" run lab main.c >report.json 2>errors.txt || status=$?
    [ "$status" -eq 3 ]
    grep -F 'install the package clang-format' errors.txt
    echo 'IndentWidht: 4' >lab/style.yaml
    refuses 2 "IndentWidht" run lab main.c
    run -1 "$JUDGE" verify lab
    [[ $output == *IndentWidht* ]]
}

@test "the example's config goes into its handout, and a change to it judges stored work again" {
    "$JUDGE" new example --kind rules
    "$JUDGE" verify example >report.json
    "$JUDGE" handout example --out handout
    judge_to_file handout example/submissions/wrong_answer/longest-word.c --no-explain
    holds '[.deductions[].rule] | sort == ["no-leaks", "no-unset-reads", "only-calls", "style"]'
    mkdir class
    cp example/submissions/accepted/longest.c class/ann.c
    "$JUDGE" grade example class --out results --no-explain
    grep -F ',100' results/grades.csv
    echo 'UseTab: Always' >>example/style.yaml
    echo 'TabWidth: 4' >>example/style.yaml
    "$JUDGE" grade example class --out results --no-explain
    grep -F ',90' results/grades.csv
}

# bats test_tags=slow
@test "only-calls counts the C++ templates that the student names" {
    only '"printf"'
    judged main.cpp <<'C'
#include <algorithm>
#include <cstdio>
int main() { int a[] = {42, 50}; std::sort(a, a + 2); std::printf("%d\n", *a); }
C
    holds '[.deductions[].message] == ["sort is not allowed, and is used at main.cpp:3"]'
}

@test "junk costs a class with many calls no more time than zeros do" {
    "$JUDGE" new shelf --kind class
    jq '.rules = [{rule: "no-unset-reads", penalty: 30}] | .calls = [1, 20000]
        | .groups = [{name: "many", points: 100, cases: [{name: "long", length: 20000}]}]' \
        "$ROOT/examples/problems/class/problem.json" >shelf/problem.json
    judge_to_file shelf shelf/reference.c --no-explain
    keeps_all
}

@test "a call that a student's macro puts into a driver is the student's" {
    printf '%s\n' '#include <stdio.h>' '#include <string.h>' '#include "mine.c"' \
        'int main(void) { printf("%d\n", 40 + (int)length("ab")); }' >lab/driver.c
    local build='"build": {"provided": ["driver.c"], "files": ["mine.c"]}'
    only '' "$build"
    judged mine.c <<<$'#define INNER strlen\n#define length(s) INNER(s)'
    breaks only-calls 'strlen is not allowed, and is used at mine.c:1'
    judged mine.c <<<$'#define UNUSED printf("")\n#define length(s) (sizeof s - 1)'
    keeps_all
    with_rules '{"rule": "no-calls", "names": ["strlen"], "penalty": 30}' "$build"
    judged mine.c <<<'#define length strlen'
    breaks no-calls strlen
    judged mine.c <<<'#define length(s) str##len(s)'
    is_held 'a macro hides something'
    with_rules '{"rule": "no-calls", "names": ["strlen"], "penalty": 30}' "${build%\}}"', "flags": ["-std=c11"]}'
    local definition
    for definition in $' ??/\n    strlen' $' \\ \n    strlen' "(s) (0 ??' strlen(s))"; do
        judged mine.c <<<"#define length$definition"
        breaks no-calls strlen
    done
    with_rules '{"rule": "no-leaks", "penalty": 30}' "$build"
    judged mine.c <<<'#define length(s) strlen(strdup(s))'
    is_held 'not known whose line'
}

@test "a macro of the student's that the driver never sees lends it nothing" {
    printf '%s\n' '#include <stdio.h>' '#define SHOW(n) printf("%d\n", n)' 'int answer(void);' \
        'int main(void) { SHOW(answer()); }' >lab/driver.c
    only '' '"build": {"provided": ["driver.c"], "files": ["mine.c"]}'
    judged mine.c <<<$'#define SHOW(n) printf("%d", n)\nint answer(void) { return 42; }'
    keeps_all
}

@test "no-unset-reads sees through an attribute, register, and a variable that is set from itself" {
    with_unset_rule
    for start in 'int s = s' 'int s __attribute__((uninitialized))' '__attribute__((unused)) register int s'; do
        judged <<<"int main(void) { $start; for (int i = 0; i < 42; i++) s++; printf(\"%d\\n\", s); }"
        holds '.deductions[0].message | startswith("s, which is declared")'
    done
    judged <<<'int main(void) { int *p = malloc(sizeof *p), s = sizeof s; *p = 38 + s; printf("%d\n", *p); }'
    keeps_all
}

@test "no-memory-errors names the driver's line that meets an unset pointer" {
    printf '%s\n' '#include <stdio.h>' 'struct node { struct node *next; } *make(void);' \
        'int main(void) { struct node *n = make()->next; puts(n && n->next ? "no" : "42"); }' >lab/driver.c
    with_rules '{"rule": "no-memory-errors", "penalty": 30}' '"build": {"provided": ["driver.c"]}'
    judged <<<$'#include <stdlib.h>\nvoid *make(void) { return malloc(8); }'
    breaks no-memory-errors 'in the provided driver.c:3, where a pointer that was never set'
}

@test "no-leaks counts the lines from readline" {
    with_rules '{"rule": "no-leaks", "penalty": 30}' '"prompts": "ignore", "build": {"libraries": ["readline"]}'
    local start=$'char *readline(const char *);\nint main(void) { char *line = readline(""); printf("%d\\n", 2 * atoi(line));'
    judged <<<"$start }"
    breaks no-leaks 'allocated at main.c:2'
    judged <<<"$start free(line); }"
    keeps_all
}
