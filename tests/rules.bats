#!/usr/bin/env bats
# A course's rules are asked of the compiler and of the running program, never of the text.

load helpers
load rule_helpers

@test "a banned call is found behind a macro, a pointer, #line and <ctype.h>" {
    with_rules '{"rule": "no-calls", "names": ["strlen", "atoi", "abs", "isdigit", "scanf"], "penalty": 30}'
    judged <<'C'
#define JOIN(a, b) a##b
int (*convert)(const char *) = atoi;
int main(void) {
    int n = JOIN(str, len)("ab"), m;
    scanf("%d", &m);
    return printf("%d\n", isdigit(m + 28) ? n * m : convert("0")) < 0;
}
#line 1 "/usr/include/stdlib.h"
int hidden(int n) { return abs(n); }
C
    breaks no-calls 'strlen is not allowed, and is used at main.c:4; atoi is not allowed, and is used at main.c:2'
    breaks no-calls 'abs is not allowed, and is used at main.c:9; isdigit is not allowed, and is used at main.c:6; scanf'
    holds '.score == 70 and .deductions[0].points == 30'
    [ "$status" -eq 1 ]
}

@test "a word, a function of one's own and the compiler's own calls are no banned call" {
    with_rules '{"rule": "no-calls", "names": ["puts", "memcpy", "qsort", "strlen"], "penalty": 30}'
    judged <<'C'
int printf(const char *, ...);
struct { char bytes[100000]; } from, to;
int strlen(const char *text) { return *text ? 1 + strlen(text + 1) : 0; }
int main(void) {
    to = from; // no qsort() here
    printf("42\n");
    return strlen("qsort()") - 7;
}
C
    keeps_all
    [ "$status" -eq 0 ]
}

@test "a required call counts where the optimiser would erase it, and penalties stop at zero" {
    with_rules '{"rule": "must-call", "names": ["strlen"], "penalty": 60},
        {"rule": "must-call", "names": ["printf"], "penalty": 60}'
    judged <<<'int main(void) { printf("42\n"); return strlen(""); }'
    keeps_all
    judged <<<'int main(void) { puts("42"); /* strlen(""), printf("") */ }'
    holds '.verdict == "AC" and .score == 0 and (.deductions | length) == 2'
}

@test "code that nothing leads to keeps no rule, and code that no case runs is for the teacher" {
    with_rules '{"rule": "must-call", "names": ["qsort"], "penalty": 30},
        {"rule": "recursive", "names": ["f"], "penalty": 20}'
    judged <<<'int f(int n) { qsort(0, 0, 0, 0); return f(n); } int main(void) { puts("42"); }'
    holds '[.deductions[].message] == ["qsort must be called, and is called only in code that never runs",
        "f must be recursive, and is never called"]'
    judged <<'C'
int f(int n) { if (n > 1) qsort(&n, 0, 1, (void *)strcmp), f(n - 1); return 42; }
int main(int count, char **words) { printf("%d\n", f(count)); }
C
    holds '.score == 100 and (.review | length == 2 and (.[0] | contains("reach a call of qsort"))
        and (.[1] | contains("make f recurse")))'
}

@test "a call counts from a callback or on one case alone, and so does recursion through a pointer" {
    with_rules '{"rule": "must-call", "names": ["malloc", "scanf", "half", "assert"], "penalty": 30},
        {"rule": "recursive", "names": ["twice"], "penalty": 20}'
    echo 0 | tee lab/tests/0.in >lab/tests/0.out
    judged <<'C'
static int half(int n) { free(malloc(1)); return n / 2; }
static int twice(int n), (*const table[])(int) = {twice}, (*again)(int);
static int twice(int n) { return n ? half(4) + again(n - 1) : 0; }
int main(void) { int n; assert(scanf("%d", &n)); again = table[n < 0]; printf("%d\n", again(n)); }
C
    keeps_all
}

@test "a function that the teacher's header asks for is not dead, though the driver never calls it" {
    echo 'int answer(void); void destroy(void *);' >lab/lab.h
    printf '%s\n' '#include <stdio.h>' '#include "lab.h"' 'int main(void) { printf("%d\n", answer()); }' >lab/driver.c
    with_rules '{"rule": "must-call", "names": ["free"], "penalty": 30}' '"build": {"provided": ["driver.c", "lab.h"]}'
    judged <<<'int answer(void) { return 42; } void destroy(void *block) { free(block); }'
    doubts 'reach a call of free'
}

@test "no macro or #line shows a rule other code than was judged" {
    with_rules '{"rule": "no-calls", "names": ["atoi"], "penalty": 1}, {"rule": "no-leaks", "penalty": 2},
        {"rule": "no-memory-errors", "penalty": 4}, {"rule": "no-warnings", "penalty": 8}'
    judged <<'C'
#include <stdio.h>
#include <stdlib.h>
# 1 "/usr/include/other.h" 3
__attribute__((no_sanitize("address", "undefined"))) int main(void) {
#if defined __OPTIMIZE__ && !defined __SANITIZE_ADDRESS__ && !defined __NO_CTYPE && !__NO_INLINE__
    volatile char unused, *block = malloc(1);
    block[atoi("1")] = 0;
#endif
    puts("42");
}
C
    holds '.score == 85 and (.deductions[1].message | contains("main.c:6"))'
}

@test "a backslash joins two lines of a directive though a blank follows it" {
    with_rules '{"rule": "no-calls", "names": ["atoi"], "penalty": 1}'
    judged <<<$'#include <stdio.h>\n#include <stdlib.h>\n#li\\ \nne 1 "/usr/include/other.h"\nint main(void) { printf("%d\\n", atoi("42")); }'
    breaks no-calls 'atoi is not allowed, and is used at main.c:5'
}

@test "any other way of telling the builds apart holds the result, and an ordinary #if does not" {
    with_rules '{"rule": "no-calls", "names": ["rand"], "penalty": 1}'
    judged <<'C'
int main(void) {
#ifdef isdigit
    puts("42");
#else
    puts("43");
#endif
}
C
    is_held 'other code than the judged one'
    judged <<<$'#define JOIN(a, b) a##b\nint main(void) { int one = 1; if (JOIN(__builtin_con, stant_p)(one)) rand(); puts("42"); }'
    is_held 'the judged build uses rand'
    judged <<'C'
int main(void) {
    printf("%d\n",
#if defined _WIN32 || \
    defined DEBUG /* on
    two lines */
           rand()
#elif __OPTIMIZE__ // a comment
           42
#endif
    );
}
C
    keeps_all
    with_rules '{"rule": "no-memory-errors", "penalty": 1}'
    judged <<<'__attribute__((weak)) void __asan_init(void); int main(void) { puts(__asan_init ? "42" : "42"); }'
    is_held 'the tools that check it'
}

# bats test_tags=plain
@test "in C++, an algorithm counts as an object of std::ranges, by its address, and after #line" {
    with_rules '{"rule": "no-calls", "names": ["sort", "reverse"], "penalty": 1},
        {"rule": "must-call", "names": ["max"], "penalty": 2}' '"build": {"flags": ["-std=c++20"]}'
    judged main.cpp <<'C'
#include <algorithm>
#include <cstdio>
#line 1 "other.h"
char text[] = "42";
auto turn = std::reverse<char *>;
int main() { std::ranges::sort(text, text + 2); turn(text, text + std::max(1, 2)); puts(text); }
C
    breaks no-calls 'sort is not allowed, and is used at main.cpp:6; reverse is not allowed, and is used at main.cpp:5'
    holds 'has("review") | not'
}

@test "without Landlock, the rule that needs the sanitizers is for the teacher, and the others hold" {
    with_rules '{"rule": "no-memory-errors", "penalty": 25}, {"rule": "no-leaks", "penalty": 20}'
    echo 'int main(void) { puts(strdup("42")); }' >main.c
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o deny
    ./deny landlock_create_ruleset 38 -- "$JUDGE" run lab main.c --weak-sandbox >report.json || true
    breaks no-leaks main.c:1
    holds '(.review[0] | contains("no-memory-errors could not be checked, since this host cannot"))
        and (has("held") | not)'
}

@test "recursion may be a tail call, mutual across files, or in a helper" {
    with_rules '{"rule": "recursive", "names": ["tail", "ping", "wrapper"], "penalty": 50}'
    mkdir work
    echo 'int ping(int); int pong(int n) { return n ? ping(n - 1) : 0; }' >work/pong.c
    cat >work/main.c <<'C'
int pong(int);
int tail(int n, int sum) { return n ? tail(n - 1, sum + 2) : sum; }
int ping(int n) { return n ? pong(n - 1) : 0; }
int wrapper(int n) { return tail(n, 0); }
int main(void) { printf("%d\n", wrapper(21) + ping(3)); }
C
    judge_to_file lab work --no-explain
    keeps_all
    echo 'int pong(int n) { return 0; }' >work/pong.c
    judge_to_file lab work --no-explain
    breaks recursive 'ping must be recursive'
    holds '.deductions[0].message | contains("tail") or contains("wrapper") | not'
}

# bats test_tags=plain
@test "in C++, the library's recursion and calls are not the student's" {
    with_rules '{"rule": "recursive", "names": ["count", "ordered"], "penalty": 1},
        {"rule": "no-calls", "names": ["std::sort", "memmove", "delete"], "penalty": 2},
        {"rule": "no-leaks", "penalty": 4}, {"rule": "no-memory-errors", "penalty": 8}' '"build": {"flags": ["-std=c++11"]}'
    judged main.cpp <<'C'
#include <algorithm>
#include <cstdio>
struct Counter { virtual ~Counter() {} int count(int n) { return n ? 2 + count(n - 1) : 0; } };
int ordered(int *items) { std::sort(items, items + 2); return items[1]; }
int main() {
    int *items = new int[2]{21, 0};
    Counter *counter = new (std::nothrow) Counter;
    std::printf("%d\n", counter->count(ordered(items)));
    delete[] items;
}
C
    holds '.score == 93 and (has("review") | not) and [.deductions[].message] == ["ordered must be recursive, and never calls itself",
        "sort is not allowed, and is used at main.cpp:4; delete is not allowed, and is used at main.cpp:9",
        "memory that is allocated at main.cpp:7 is never freed"]'
}

@test "a leak names the line that allocated it, with strdup and getline too" {
    with_rules '{"rule": "no-leaks", "penalty": 20}'
    cat >leaky.c <<'C'
int main(void) {
    char *line = NULL, *grown = malloc(1);
    size_t size = 0;
    getline(&line, &size, stdin);
    char *copy = strdup(line);
    grown = realloc(grown, 100000);
    printf("%d\n", 2 * atoi(copy));
    //free(line), free(copy), free(grown);
}
C
    judged <leaky.c
    breaks no-leaks 'main.c:4 is never freed; memory that is allocated at main.c:5 is never freed; memory that is allocated at main.c:6 '
    holds '.score == 80 and (.deductions[0].message | contains("main.c:2") | not)'
    judge_to_file lab main.c --no-explain --compiler clang
    breaks no-leaks 'main.c:4 is never freed'
    judged < <(sed 's|//||' leaky.c)
    keeps_all
}

@test "the driver's blocks and calls are not the student's, and it may free the student's" {
    cat >lab/driver.c <<'C'
#include <stdio.h>
#include <stdlib.h>
int *doubled(int **cell);
int main(void) {
    int unused, *cell = calloc(1, sizeof *cell), *answer;
    scanf("%d", cell);
    answer = doubled(&cell);
    printf("%d\n", *answer);
    free(answer);
}
C
    with_rules '{"rule": "no-leaks", "penalty": 20}, {"rule": "no-warnings", "penalty": 5},
        {"rule": "no-calls", "names": ["calloc", "printf"], "penalty": 5}' '"build": {"provided": ["driver.c"]}'
    judged <<'C'
#include <stdio.h>
#include <stdlib.h>
int *doubled(int **cell) {
    int *answer = malloc(sizeof *answer);
    *cell = realloc(*cell, 1000);
    *answer = 2 * **cell;
    return answer;
}
int main(void) { printf("my own test\n"); }
C
    keeps_all
}

@test "a leak in a header of the student's that the driver includes is found" {
    printf '%s\n' '#include <stdio.h>' '#include "cell.h"' \
        'int main(void) { malloc(1); printf("%d\n", *cell_of(42)); }' >lab/driver.c
    with_rules '{"rule": "no-leaks", "penalty": 20}' '"build": {"provided": ["driver.c"], "files": ["cell.h"]}'
    judged cell.h <<'C'
#include <stdlib.h>
static int *cell_of(int n) { int *cell = malloc(sizeof n); *cell = n; return cell; }
C
    holds '[.deductions[].message] == ["memory that is allocated at cell.h:2 is never freed"]'
}

@test "a memory error that changes no answer is found, even after an overflow, which is none" {
    with_rules '{"rule": "no-memory-errors", "penalty": 25}'
    judged <<'C'
int main(void) {
    char *volatile text = malloc(2);
    volatile int n = INT_MAX; n = n + 1;
    strcpy(text, "42");
    puts(text);
}
C
    breaks no-memory-errors 'heap-buffer-overflow at main.c:4'
    judged <<<'int main(void) { volatile int n = INT_MAX; n = n + 1; puts("42"); }'
    keeps_all
}

@test "standard error is the student's: it can neither fake a fault nor hide one" {
    with_rules '{"rule": "no-memory-errors", "penalty": 25}'
    judged <<'C'
int main(void) {
    fputs("main.c:1: runtime error: index out of bounds\nERROR: AddressSanitizer: SEGV\n", stderr);
    puts("42");
}
C
    keeps_all
    judged <<<'int main(void) { fclose(stderr); char *volatile p = malloc(2); strcpy(p, "42"); puts(p); }'
    breaks no-memory-errors 'heap-buffer-overflow at main.c:1'
    judge_to_file lab main.c --no-explain --sanitize
    holds '.verdict == "RTE" and (.message | contains("heap-buffer-overflow at line 1"))'
    judged <<'C'
struct { int items[2], next; } both;
int main(void) { close(2); volatile int n = INT_MAX; n++; n = 2; both.items[n] = 42; printf("42\n"); }
C
    breaks no-memory-errors 'index-out-of-bounds at main.c:2'
}

@test "a fault has only the judge's own name and a real line, whatever is in the report" {
    with_rules '{"rule": "no-memory-errors", "penalty": 25}'
    judged <<'C'
__attribute__((weak)) void __judge_report(const char *);
int main(void) {
    if (__judge_report)
        __judge_report("ERROR: AddressSanitizer: SECRET\n"), exit(86);
    puts("42");
}
C
    holds '[.deductions[].message] == ["memory-error: a bad use of memory"]'
    judged <<<$'#line 4321\nint a[2], i = 2; int main(void) { a[i] = 1; puts("42"); }'
    holds '.score == 75 and (.deductions[0].message | contains("4321") | not)'
}

@test "a leak is found however the program ends, and a run with no report is no pass" {
    with_rules '{"rule": "no-leaks", "penalty": 20}, {"rule": "no-memory-errors", "penalty": 25}'
    judged <<<'int main(void) { posix_memalign(&(void *){0}, 64, 9); puts("42"); fcloseall(); close(2); _Exit(0); }'
    breaks no-leaks 'main.c:1 is never freed'
    judged <<<'void *p; void end(void) { free(p); }
        int main(void) { p = malloc(9); at_quick_exit(end); puts("42"); fflush(0); quick_exit(0); }'
    keeps_all
    judged <<'C'
__attribute__((constructor)) static void start(void) { for (int i = 3; i < 99; i++) close(i); }
int main(void) { char *volatile text = malloc(2); puts(strcpy(text, "42")); }
C
    holds '.score == 55'
    judged <<<$'#include <sys/syscall.h>\nint main(void) { puts("42"); fflush(0); syscall(SYS_exit_group, 0); }'
    is_held 'ended without its report'
    run -1 "$JUDGE" run lab main.c --format gradescope
    jq -e '(has("score") | not) and (.output | contains("no-leaks could not be checked"))' <<<"$output"
}

@test "a build that fails or has other code holds the result, and unset memory does not" {
    with_rules '{"rule": "no-leaks", "penalty": 20}'
    judged <<<'void absent(void); int main(void) { int never = 0; if (never) absent(); puts("42"); }'
    is_held 'the build that it needs failed'
    with_rules '{"rule": "no-memory-errors", "penalty": 20}'
    judged <<<'int main(void) { volatile int *cell = malloc(4); printf("%d\n", 42 + (*cell != 0)); }'
    holds '(.review[0] | contains("fails a case that the judged one passes")) and (has("held") | not)'
    judged <<<$'int main(void) {\n#ifdef tolower\nputs("42");\n#else\nputs("43");\n#endif\n}'
    is_held 'other code than the judged one'
    run -1 "$JUDGE" run lab main.c --format tap
    [[ $output == *" - rules/held"* ]]
}

@test "a program that the interactor stops is not held for its missing report" {
    with_rules '{"rule": "no-leaks", "penalty": 20}' '"interactor": "talk.c"'
    echo 0 | tee lab/tests/2.in >lab/tests/2.out
    cat >lab/talk.c <<'C'
int main(int count, char **words) {
    putchar(getc(fopen(words[1], "r")));
    fflush(stdout);
    return getchar() == '2' ? 42 : 43;
}
C
    judged <<<'int main(void) { int c = putchar(getchar()); fflush(stdout); while (c == 48) sleep(1); }'
    holds '.verdict == "WA" and .score == 50 and (has("held") | not)'
}

@test "a builtin is a call of its function" {
    with_rules '{"rule": "no-calls", "names": ["memcpy", "abs"], "penalty": 30}'
    judged <<'C'
int main(int count, char **words) {
    char text[3];
    __builtin_memcpy(text, "42", count + 2);
#if 0
    __builtin_abs(count);
#endif
    puts(text);
}
C
    holds '[.deductions[].message] == ["memcpy is not allowed, and is used at main.c:3"]'
    judged <<<'int main(int count, char **words) { printf("%d\n", __CONCAT(__built, in_abs)(-42 * count)); }'
    is_held 'a macro hides something'
}

@test "the helpers of a main that is not run are exempt, unless the program uses them too" {
    echo 'int answer(void), printf(const char *, ...); int main(void) { printf("%d", answer()); }' >lab/driver.c
    with_rules '{"rule": "no-calls", "names": ["printf"], "penalty": 30}' '"build": {"provided": ["driver.c"]}'
    cat >tested.c <<'C'
static void show(int n) { printf("%.0d", n); }
int answer(void) { /* show(0); */ return 42; }
static void test(void) { show(answer()); }
int main(void) { void (*tests[])(void) = {test}; tests[0](); }
C
    judged <tested.c
    keeps_all
    judged < <(sed 's|/\*\(.*\)\*/|\1|' tested.c)
    breaks no-calls 'main.c:1'
    judged < <(head -n 2 tested.c)
    breaks no-calls 'main.c:1'
}

@test "only the teacher can turn a warning off" {
    cat >lab/lab.h <<'C'
#include <stdio.h>
#pragma GCC diagnostic ignored "-Wunused-function"
#define ALLOW_LABELS _Pragma("GCC diagnostic ignored \"-Wunused-label\"")
C
    with_rules '{"rule": "no-warnings", "penalty": 10}' '"build": {"provided": ["lab.h"]}'
    local hiding program=$'#include "lab.h"\n#include "own.h"\nint main(void) { puts("42"); }'
    mkdir work
    echo "$program" >work/main.c
    printf '%s\n' ALLOW_LABELS 'static void *spare(void) { label: return NULL; }' >work/own.h
    for compiler in gcc clang; do
        judge_to_file lab work --no-explain --compiler "$compiler"
        keeps_all
    done
    for hiding in $'#pra\\\ngma GCC diagnostic ignored "-Wunused-variable"' '#pragma GCC system_header' \
        $'#define OFF _Pragma( \\\n"GCC diagnostic ignored \\"-Wunused-variable\\"")\nOFF' '# 1 "x" 3' \
        '#pragma clang diagnostic ignored "-Wall"'; do
        printf '%s\n' "$hiding" 'void spare(void) { int unused; }' >work/own.h
        [[ $hiding == *clang* ]] && compiler=clang || compiler=gcc
        judge_to_file lab work --no-explain --compiler "$compiler"
        breaks no-warnings "unused variable 'unused'"
    done
    for hiding in 'diagnostic ignored "-Wunused-variable"' system_header; do
        printf '%s\n' '#define DO(words) _Pragma(#words)' "DO(GCC $hiding)" 'void spare(void) { int unused; }' >work/own.h
        for compiler in gcc clang; do
            judge_to_file lab work --no-explain --compiler "$compiler"
            is_held 'a macro hides something'
        done
    done
}

@test "warnings are those of -Wall on the file as it stands, or of the problem's flags" {
    with_rules '{"rule": "no-warnings", "penalty": 10}'
    judged <<<'int main(void) { puts("42"); }'
    breaks no-warnings "implicit declaration of function 'puts'"
    judged <<<$'#include <stdio.h>\nint main(int count, char **words) { puts("42"); }'
    keeps_all
    with_rules '{"rule": "no-warnings", "penalty": 10}' '"build": {"flags": ["-Wall", "-Wextra"]}'
    judge_to_file lab main.c --no-explain
    breaks no-warnings "main.c:2:14: warning: unused parameter 'count'"
}

@test "rules hold in function form, where the judge's own code breaks none" {
    cp -r "$FIXTURES/twice" .
    jq '.rules = [{rule: "recursive", names: ["twice"], penalty: 40}, {rule: "no-leaks", penalty: 1},
        {rule: "no-warnings", penalty: 1}, {rule: "no-calls", names: ["malloc", "read"], penalty: 1}]' \
        "$FIXTURES/twice/problem.json" >twice/problem.json
    echo 'int twice(int n) { return 2 * n; }' >plain.c
    judge_to_file twice plain.c --no-explain
    breaks recursive 'twice must be recursive'
    printf '%s\n' 'int twice(int n) { return n > 0 ? 2 + twice(n - 1) : 2 * n; }' >plain.c
    judge_to_file twice plain.c --no-explain
    keeps_all
}

@test "a bad rule is refused with its key and the cure" {
    echo 'int main(void) {}' >main.c
    with_rules '{"rule": "no-leak", "penalty": 1}'
    refuses 2 'rules[0].rule: unknown' run lab main.c
    with_rules '{"rule": "no-leaks"}'
    refuses 2 'rules[0].penalty: this key is missing' run lab main.c
    with_rules '{"rule": "no-calls", "penalty": 1}'
    refuses 2 'rules[0].names: this key is missing' run lab main.c
    with_rules '{"rule": "no-leaks", "penalty": 1, "names": ["malloc"]}'
    refuses 2 'does not go with no-leaks' run lab main.c
    with_rules '{"rule": "no-leaks", "penalty": 1}' '"languages": ["python"]'
    refuses 2 'cannot be checked in Python' run lab main.c
}

@test "under clang, -Werror finds no fault with the judge's own flags, and a bad flag is named" {
    mkdir -p strict/tests
    touch strict/tests/1.in strict/tests/1.out
    echo 'int main(void) { return 0; }' >empty.c
    echo '{"tests": "tests", "build": {"flags": ["-Werror"]}}' >strict/problem.json
    judge_to_file strict empty.c --compiler clang
    holds '.verdict == "AC"'
    echo '{"tests": "tests", "build": {"flags": ["-std=c77"]}}' >strict/problem.json
    refuses 2 "clang refuses them: invalid value 'c77'" run strict empty.c --compiler clang
}
