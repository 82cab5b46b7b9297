#!/usr/bin/env bats
# Memory that a program never set reads as zero, and a result that depends on it is told.
load helpers
load finding_helpers

# lucky TEXT PROBLEM FILE [OPTION]... <SOURCE: it is accepted, and both readers are told TEXT.
lucky() {
    cat >"$3"
    judge_to_file "${@:2}"
    # shellcheck disable=SC2016 # the variable is jq's
    holds --arg text "$1" '.score == 100 and (.notes[0], .review[0] | contains($text))'
}

@test "a string with no terminator passes with each compiler, and its line is named" {
    add_case 1 'abc\n' 'abc\n'
    for compiler in gcc clang; do
        # shellcheck disable=SC2016 # the backquotes are the message's
        lucky 'Line 3: A character of `copy`' tests echo.c --compiler "$compiler" <<'END'
#include <stdio.h>
int main(void) {
    char copy[3000];
    int used = 0;
    for (int c; (c = getchar()) != '\n';) copy[used++] = c;
    for (int i = used; i < 3000; i++) if (copy[i]) return 1;
    puts(copy);
}
END
    done
    judge_to_file tests echo.c --no-explain
    holds '.review[0] | contains("result on tests/1 depends")'
    judge_to_file tests echo.c --exam
    holds '.notes == [] and (.review | length) == 1'
    mkdir class && cp echo.c class/ada.c
    "$JUDGE" grade tests class --out out | jq -e '.review[0].id == "ada" and .accepted == 1'
}

@test "junk is not blamed when a run that is slow anyway is out of time" {
    # The junk stands in for the load that tips a slow run over its limit.
    cat >slow.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    volatile char *block = malloc(8);
    long ms;
    scanf("%ld", &ms);
    for (clock_t end = clock() + (*block ? 105 : ms) * 1000; clock() < end;) {}
    puts("done");
}
END
    for answer in 'done\n' 'other\n'; do
        add_case 1 '0\n' "$answer"
        judge_to_file tests slow.c --time-limit 100
        holds '.review[0] | test("before it has a value")'
        add_case 1 '65\n' "$answer"
        judge_to_file tests slow.c --time-limit 100
        holds '.verdict != "TLE" and (tostring | test("before it has a value|never set") | not)'
    done
}

@test "a hang on unset memory is named although some work comes first" {
    add_case 1 '100\n' 'done\n'
    causes unset-memory tests hang.c --time-limit 500 <<'END'
#include <stdio.h>
#include <time.h>
__attribute__((noinline)) void scribble(void) {
    volatile long litter[64];
    for (int i = 0; i < 64; i++) litter[i] = 1000;
}
__attribute__((noinline)) void count(void) {
    volatile long steps[8]; // here
    while (steps[3] != 21) steps[3]++;
}
int main(void) {
    long ms;
    scanf("%ld", &ms);
    for (clock_t end = clock() + ms * 1000; clock() < end;) {}
    scribble();
    count();
    puts("done");
}
END
}

@test "a function's table is zeros although the driver ran before it" {
    for file in table.c table.cpp; do
        lucky 'seen' "$TWICE" "$file" <<'END'
int twice(int n) {
    volatile int seen[600];
    for (int i = 0; i < 600; i++) n += seen[i];
    return 2 * n;
}
END
    done
}

@test "a very large table, a reused block and a total in a register are all noticed" {
    add_case 1 '5\n' '5\n'
    lucky 'table' tests table.c <<'END'
#include <stdio.h>
int main(void) {
    int n, table[1000][1000];
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) table[0][i] = table[0][i - 1] + 1;
    printf("%d\n", table[0][n]);
}
END
    lucky 'malloc' tests block.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    volatile int *first = malloc(40);
    scanf("%d", &first[7]);
    int n = first[7];
    free((void *)first);
    volatile int *second = malloc(40);
    printf("%d\n", n + second[7] + second[0]);
}
END
    lucky 'sum' tests sum.c <<'END'
#include <stdio.h>
int main(void) {
    int sum, n;
    while (scanf("%d", &n) == 1) sum += n;
    printf("%d\n", sum);
}
END
}

@test "the part that realloc adds to a block is noticed, however large or small" {
    add_case 1 '5\n' '5\n'
    for count in 2 100 5000; do
        lucky 'never set' tests grown.c <<END
int main(void) {
    int n, *sums = realloc(calloc(1, sizeof n), $count * sizeof n);
    while (scanf("%d", &n) == 1) sums[$count - 1] += n;
    printf("%d\n", sums[$count - 1]);
}
END
    done
}

@test "points for some cases are listed too, and so is a failure that unset memory causes" {
    add_case 1 '1\n' '0\n'
    add_case 2 '2\n' '9\n'
    echo 'int main(void) { volatile int a[9]; printf("%d", a[4]); }' >partly.c
    judge_to_file tests partly.c --no-explain
    holds '.score == 50 and (.review[0] | contains("result on tests/1 depends"))'
    rm tests/1.*
    echo 'int main(void) {
        volatile int product;
        printf("%d", product * 9); }' >partly.c
    judge_to_file tests partly.c
    holds '.score == 0 and (.review[0] | contains("before it has a value"))'
}

@test "a failure that zeros bring about is told and listed, explained or not" {
    add_case 1 '40\n' '39\n'
    causes unset-memory tests early.c <<'END'
#include <stdio.h>
int main(void) {
    int n, a[n]; // here
    scanf("%d", &n);
    for (int i = 0; i < n; i++) ((volatile int *)a)[i] = i;
    printf("%d\n", a[n - 1]);
}
END
    holds '.review[0] | contains("gives this array its size")'
    judge_to_file tests early.c --no-explain
    holds '.notes[0], .review[0] | contains("gives this array its size")'
    echo 'int main(void) { volatile int flag; puts(flag ? "39" : "no"); }' >flag.c
    judge_to_file tests flag.c --no-explain
    holds '.verdict == "WA" and (.notes[0], .review[0] | contains("result on tests/1 depends"))'
}

@test "a program that sets its memory, or leaves blocks untouched, is told nothing" {
    add_case 1 '5\n' '5\n'
    cat >sound.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int n, spare[100];
    volatile char *huge = malloc(600 << 20);
    scanf("%d", &n);
    huge[n] = spare[n] = n;
    printf("%d\n", huge[n] * spare[n] / n);
}
END
    cat >buffers.c <<'END'
int main(void) {
    for (int i = 0; i < 5000; i++) *(volatile char *)malloc(10000) = 1;
    puts("5");
}
END
    cat >churn.c <<'END'
int main(void) {
    for (int i = 0; i < 100000; i++) {
        volatile char *block = malloc(1 << 20);
        *block = 1;
        free((void *)block);
    }
    puts("5");
}
END
    for file in sound.c buffers.c churn.c; do
        judge_to_file tests "$file" --memory-limit 32
        holds '.verdict == "AC" and .notes == [] and (has("review") | not)'
    done
}

@test "what the C library leaves on the stack is the same on every run" {
    add_case 1 '5\n' 'never\n'
    cat >leftovers.c <<'END'
#include <stdio.h>
__attribute__((noinline)) static unsigned leftovers(void) {
    volatile unsigned words[2000];
    unsigned sum = 0;
    for (int i = 0; i < 2000; i++) sum += words[i];
    return sum;
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%u\n", leftovers());
}
END
    setarch -R true || skip "this host randomises addresses"
    for _ in 1 2 3; do "$JUDGE" run tests leftovers.c --no-explain | jq -r .message; done >messages
    grep -q 'got "[1-9]' messages
    [ "$(sort -u messages | wc -l)" -eq 1 ]
}

@test "a teacher may have the compiler clear every local" {
    gcc -ftrivial-auto-var-init=zero -E - </dev/null >/dev/null || skip "this gcc is older than 12"
    add_case 1 '5\n' '0\n'
    echo '{"tests": "tests", "build": {"flags": ["-ftrivial-auto-var-init=zero"]}}' >problem.json
    cat >late.c <<'END'
#include <stdio.h>
__attribute__((noinline)) static int unset(int set) { volatile int a[9]; if (set) a[4] = 7; return a[4]; }
int main(void) { unset(1); printf("%d\n", unset(0)); }
END
    judge_to_file . late.c
    holds '.verdict == "AC"'
}
