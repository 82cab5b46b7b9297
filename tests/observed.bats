#!/usr/bin/env bats
# What a run of the traced build shows, and what a program printed before it broke down.
# shellcheck disable=SC2016 # backquotes and jq's variables

load helpers
load finding_helpers

@test "a read that goes on after the end of the input is named, in a flood and in a crash" {
    add_case 1 'abc' 'abc\n'
    causes endless-read tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int c = 0;
    while (c != '.') {
        c = getchar(); // here
        printf("%c%60s", c, "");
    }
}
EOF
    says 'after the input has ended, and the loop on line 4'
    holds '.verdict == "OLE" and (.explanation.got_text | startswith("a  "))'
    causes endless-read tests a.c <<'EOF'
#include <stdio.h>
char line[80];
int main(void) {
    int n = 0;
    while ((line[n] = getchar()) != '.') // here
        n++;
    puts(line);
}
EOF
    holds '.verdict == "RTE"'
}

@test "a scanf that does not fit is told from one that meets the end" {
    add_case 1 '3,4\n' '7\n'
    causes endless-read tests a.c --time-limit 100 <<'EOF'
#include <stdio.h>
int main(void) {
    int n, sum = 0;
    while (scanf("%d", &n) != EOF) // here
        sum ^= n;
    printf("%d\n", sum);
}
EOF
    says 'does not fit its format'
    causes failed-read tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int a = 0, b = 0;
    scanf("%d %d", &a, &b); // here
    printf("%d\n", a + b);
}
EOF
    says 'nothing in `b`, because what came next'
    causes failed-read tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int a, b, c;
    scanf("%d,%d", &a, &b);
    scanf("%d", &c); // here
    printf("%d\n", c ? 7 : a);
}
EOF
    says 'nothing in `c`, because the input had ended'
}

@test "a read that fails on a passed case too is no cause" {
    add_case 1 '2 x\n' '4\n'
    add_case 2 '3 x\n' '9\n'
    cat >a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int n = 0, more = 0;
    scanf("%d %d", &n, &more);
    printf("%d\n", 2 * n + more);
}
EOF
    judge_to_file tests a.c
    holds '.verdict == "WA" and all(.explanation.findings[]?; .kind != "failed-read")'
}

@test "the loop that does not end is named, and neither the one in it nor the one round it" {
    add_case 1 '5\n' '15\n'
    echo '{"tests": "tests", "build": {"flags": ["-ansi", "-pedantic", "-Wall", "-Werror"]}}' >problem.json
    causes unfinished-loop . a.c --time-limit 100 <<'EOF'
#include <stdio.h>
static void descend(int n) { if (n) descend(n - 1); }
long atol(int n) { return n; }
int main(void) {
    int n = 0, round, i, unread, done = 0;
    if (scanf("%d", &n) != 1) return 1;
    printf("started\n");
    for (round = 0; round < 2; round++)
        while (done < n) /* // here */
            for (i = 0; i < atol(n); i++) if (i) do descend(i); while (0); else scanf("%d", &unread);
    return 0;
}
EOF
    says 'never ends: nothing in it changes a variable of its condition `done < n`'
    holds '.explanation.got_text == "started\n"'
}

@test "a flood's loop is the one at the output limit, whenever the program is stopped" {
    add_case 1 '5\n' '15\n'
    causes unfinished-loop tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    for (int i = 0; i < 1000; i++) // here
        printf("%8500d", i);
}
EOF
    causes unfinished-loop tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int n = 0;
    scanf("%d", &n);
    for (int i = 0; i < 3000; i++) fprintf(stderr, "%3000d", i);
    for (int i = 0; i < 200000; i++) printf("step %d\n", i);
    while (n) puts("x"); // here
}
EOF
    holds '.verdict == "OLE"'
}

@test "a loop that is only slow is not called endless" {
    add_case 1 '90000000000\n' '1\n'
    causes unfinished-loop tests a.c --time-limit 100 <<'EOF'
#include <stdio.h>
int main(void) {
    long n = 0, count = 0;
    scanf("%ld", &n);
    for (long i = 1; i <= n; i++) // here
        count += n % i == 0;
    printf("%ld\n", count);
}
EOF
    says 'Either it never ends, or it does too much work'
}

@test "a recursion that does not finish is named" {
    add_case 1 '90\n' '1\n'
    causes unfinished-loop tests a.c --time-limit 100 <<'EOF'
#include <stdio.h>
unsigned ways(int n) {
    return n < 2 ? 1 : ways(n - 1) + ways(n - 2); // here
}
int main(void) {
    int n = 0;
    scanf("%d", &n);
    printf("%u\n", ways(n));
}
EOF
    says 'kept calling itself'
}

@test "a bad status has the line that gave it, whether or not the output is right" {
    add_case 1 '4\n' '8\n'
    for factor in 2 3; do
        causes exit-status tests a.c <<EOF
#include <stdio.h>
static void show(int n) { printf("%d\n", $factor * n); }
int main(void) {
    int n = 0;
    scanf("%d", &n);
    if (n > 9)
        return n;
    show(n);
    return n; // here
}
EOF
    done
    says 'whether the program should get here'
}

@test "what was printed before a crash is shown, as far as the case is" {
    add_case 1 'MARKER\n' 'done\n'
    cat >a.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    char word[20] = "";
    scanf("%19s", word);
    printf("read %s\n", word);
    abort();
}
EOF
    judge_to_file tests a.c
    holds '.verdict == "RTE" and .explanation.got_text == "read MARKER\n"'
    for format in text html; do
        run -1 "$JUDGE" run tests a.c --audience student --format $format
        [[ $output == *'read MARKER'* ]]
    done
    judge_to_file tests a.c --input tests/1.in
    holds '.verdict == "RTE" and .output == "read MARKER\n"'
    echo '{"tests": "tests", "show": "verdicts"}' >problem.json
    run -1 "$JUDGE" run . a.c --audience student
    [[ $output != *MARKER* ]]
}

@test "what a function, or a Python program, printed before it broke down is shown" {
    echo 'int twice(int n) { puts("given"); abort(); }' >a.c
    judge_to_file "$TWICE" a.c
    holds '.explanation | .debug_output == "given\n" and .got_text == null'
    echo 'int main(void) { puts("given"); abort(); }' >a.c
    judge_to_file "$TWICE" a.c
    holds '.explanation.debug_output == "given\n"'
    add_case 1 '1\n' '2\n'
    printf 'print("started")\nwhile True: pass\n' >a.py
    echo '{"tests": "tests", "languages": ["python"]}' >problem.json
    judge_to_file . a.py --time-limit 500
    holds '.verdict == "TLE" and .explanation.got_text == "started\n"'
}

@test "a function's loop is observed beside its answers" {
    causes unfinished-loop "$TWICE" a.c --time-limit 100 <<'EOF'
int twice(int n) {
    volatile int left = 1;
    while (left) // here
        left |= n;
    return 2 * n;
}
EOF
}

@test "notes that the program forged name no line" {
    add_case 1 '1\n' '2\n'
    cat >a.c <<'EOF'
#include <string.h>
#include <unistd.h>
static char junk[120000];
int main(void) {
    memset(junk, 0xff, sizeof junk);
    write(1, "2\n", 2);
    return pwrite(3, junk, sizeof junk, 24) > 0;
}
EOF
    judge_to_file tests a.c
    holds '.explanation.findings[0] | .kind == "exit-status" and .line == null'
}

@test "a scanf that stores all that its format asks for has not failed" {
    add_case 1 '3 4% x\n' '7\n'
    cat >a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int a = 0, b = 0, length = 0;
    scanf("%d%n", &a, &length);
    scanf("%d%% %*c", &b, &length);
    printf("%d\n", a * b);
}
EOF
    judge_to_file tests a.c
    holds '.verdict == "WA" and all(.explanation.findings[]?; .kind != "failed-read")'
}

@test "an unset number that is printed, or prevents printing, is the cause, but a counter is not" {
    add_case 1 '2\n' '#\n#\n'
    causes unset-memory tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int height = 0, top; // here
    scanf("%d", &height);
    if (height > 7) top = 7;
    for (int row = top % 7; row; row /= 2) puts("#");
}
EOF
    causes unset-memory tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int height = 0, half; // here
    scanf("%d", &height);
    if (height > 7) half = height / 8;
    printf("%d\n", half / 2);
}
EOF
    causes never-prints tests a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int height = 0, rows;
    scanf("%d", &height);
    while (height-- > 9) rows = rows + 1;
    if (rows % 2 == 0 && rows || rows > 1 || rows < 0) puts("#"); // here
}
EOF
}

# bats test_tags=slow
@test "a cin that goes on after the end of the input is named" {
    add_case 1 '3 4\n' '7\n'
    causes endless-read tests a.cpp --time-limit 100 <<'EOF'
#include <iostream>
int main() {
    unsigned n = 1, sum = 0;
    while (n != 0) {
        std::cin >> n; // here
        sum += n;
    }
    std::cout << sum << "\n";
}
EOF
    says 'This `cin` goes on reading after the input has ended'
}

@test "a condition that is always true is named, and not the read that it keeps going" {
    add_case 1 'abc\nd\n' '3\n'
    local condition
    for condition in "(c = getchar()) != 10 || c != EOF" "((c = getchar()) != 10) || (c != EOF)" \
        "(c = getchar()) == 'a' || 'b' || 'c'"; do
        causes always-true tests a.c --time-limit 100 <<EOF
#include <stdio.h>
int main(void) {
    unsigned c, n = 0;
    while ($condition) // here
        n++;
    printf("%u\\n", n);
}
EOF
    done
    echo 'int twice(int n) { return n != 1 || n != 2 && n < 0 || n % 2 != 0 || n != 4 || n == 5 || 0; }' >a.c
    judge_to_file "$TWICE" a.c
    holds '.verdict == "WA" and all(.explanation.findings[]?; .kind != "always-true")'
}

@test "a crash that only the sanitizer's junk brings about is not why an answer is wrong" {
    add_case 1 '3\n' '9\n'
    cat >a.c <<'EOF'
#include <stdio.h>
int store[9];
int main(void) {
    int *cells = store;
    volatile int next;
    scanf("%d", cells + next++);
    printf("%d\n", 2 * store[0]);
}
EOF
    judge_to_file tests a.c
    holds '.verdict == "WA" and (.explanation.fault | .line == 6 and .is_incidental)'
    says 'does not start as 0'
}
