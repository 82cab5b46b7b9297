#!/usr/bin/env bats
# The mistakes that belong to C and C++ rather than to a problem, and --review.
# shellcheck disable=SC2016 # backquotes and jq's variables

load helpers

TWICE=$FIXTURES/twice

# add_case NAME INPUT ANSWER: for the text problem in ./tests
add_case() {
    mkdir -p tests
    printf '%b' "$2" >"tests/$1.in"
    printf '%b' "$3" >"tests/$1.out"
}

# causes KIND PROBLEM FILE [OPTION]... <SOURCE: the cause is on the line that is marked "// here".
causes() {
    cat >"$3"
    judge_to_file "${@:2}"
    holds --arg kind "$1" --argjson line "$(grep -n '// here' "$3" | cut -d: -f1)" \
        '.explanation.findings[0] | .is_cause and .kind == $kind and .line == $line'
}

says() {
    holds --arg text "$1" '.explanation.findings[0].message | contains($text)'
}

@test "an unset variable is named, among others that are set in time" {
    causes unset-memory "$TWICE" a.c <<'EOF'
int twice(int n) {
    int i, seen[3], *unused;
    int step, product; // here
    for (i = 0, step = 2; i < 2; i++)
        product *= i ? n : step;
    return product;
}
EOF
    says '`product` is used before it has a value'
    holds '.explanation | .hint == .findings[0].message and (.mistake | contains("before it had"))'
    matches_schema "$FIXTURES/releases/0.1.0/report.schema.json" report.json
    matches_schema "$ROOT/docs/report.schema.json" report.json
}

@test "formats that do not fit their arguments" {
    causes missing-address "$TWICE" a.c <<'EOF'
int main(void) {
    int n = 0;
    scanf("%d", n); // here
    printf("%d\n", 2 * n);
}
EOF
    says '`scanf` needs `&n`'
    run -1 "$JUDGE" run "$TWICE" a.c --format text
    [[ $output == *'Line 3: `scanf` needs'* && $output != *'leads nowhere'* ]]
    plain_build_only
    causes scanf-format "$TWICE" a.c <<'EOF'
int main(void) {
    double n;
    scanf("%f", &n); // here
    printf("%.0f\n", 2 * n);
}
EOF
    says '`%lf`'
    causes printf-format "$TWICE" a.c <<'EOF'
int main(void) {
    int n;
    scanf("%d", &n); printf("%d\n", 2.0 * n); // here
}
EOF
}

@test "slips of one character" {
    plain_build_only
    causes assignment-in-condition "$TWICE" a.c <<'EOF'
int twice(int n) {
    if (n = 0) // here
        return 0;
    return 2 * n;
}
EOF
    causes empty-body "$TWICE" a.c <<'EOF'
int twice(int n) {
    int sum = 0, i;
    for (i = 0; i < n; i++); // here
        sum += 2;
    return sum;
}
EOF
    causes chained-comparison "$TWICE" a.c <<'EOF'
int twice(int n) {
    return -5 < n < 2 - n * n ? 0 : 500 < n < 5 + n - n ? -1 : 2 * n; // here
}
EOF
}

@test "sizes, strings and addresses" {
    plain_build_only
    causes allocation-size "$TWICE" a.c <<'EOF'
int twice(int n) {
    int *a = malloc(1001); // here
    int *b = calloc(1001, sizeof *b);
    for (int i = 0; i <= 1000; i++)
        a[i] = i;
    return a[n] + n + b[n];
}
EOF
    causes local-address "$TWICE" a.c <<'EOF'
static int *pair(int n) {
    int both[2] = {n, n};
    return both; // here
}
int twice(int n) { return pair(n)[0] + pair(n)[1]; }
EOF
    add_case 1 'yes\n' '1\n'
    add_case 2 'no\n' '0\n'
    causes string-comparison tests a.c <<'EOF'
int main(void) {
    char word[9], wanted[] = "yes";
    scanf("%8s", word);
    printf("%d\n", (word == wanted)); // here
}
EOF
    causes missing-terminator tests a.c <<'EOF'
int main(void) {
    char *word = memset(malloc(24), getchar(), 24);
    printf("%d\n", strlen(word) == 24 && *word == 'y'); // here
}
EOF
    causes unset-memory tests a.c <<'EOF'
int main(void) {
    char *word; // here
    word[0] = getchar();
    printf("%d\n", *(volatile char *)word == 'y');
}
EOF
    echo 'int count(int a[]) { return sizeof a / sizeof *a; }
          int twice(int n) { int a[4] = {0}; return count(a) / 2 * n; }' >a.c
    judge_to_file "$TWICE" a.c
    holds '.explanation.findings[0] | .is_cause and .kind == "sizeof-pointer" and .line == 1'
}

@test "an integer division is blamed only if it is what loses the fraction" {
    add_case 1 '3 4\n' '3.5\n'
    add_case 2 '2 4\n' '3.0\n'
    causes integer-division tests a.c <<'EOF'
int main(void) {
    int a, b;
    scanf("%d%d", &a, &b);
    double mean = (a + b) / 2; // here
    printf("%.1f\n", mean);
}
EOF
    sed -i 's/(a + b)/(a - b)/' a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and (.explanation | has("findings") or has("hint") | not)'
}

@test "idioms that look like mistakes are not blamed for another bug" {
    cat >a.c <<'EOF'
static int sign(int n) { if (n > 0) return 1; else if (n <= 0) return 0; }
int twice(int n) {
    char text[] = "ab", *at = text, c;
    int length, late;
    for (length = 0; text[length]; length++);
    while (c = *at++) late = c;
    do { length += 0; } while (0);
    { int *block = malloc(8); *block = late; free(block); }
    return (length + 1) * n * sign(n);
}
EOF
    judge_to_file "$TWICE" a.c
    holds '.verdict == "WA" and (.explanation | has("findings") or has("hint") or has("fault") | not)'
}

@test "a right answer that is delivered wrongly" {
    causes prints-answer "$TWICE" a.c <<'EOF'
int twice(int n) {
    printf("%d\n", 2 * n); // here
    return -1;
}
EOF
    causes exit-status "$TWICE" a.c <<'EOF'
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", 2 * n);
    if (n >= 0)
        return 1; // here
    exit(2);
}
void unused(void) { exit(EXIT_FAILURE); }
EOF
    add_case 1 '1\n' 'It is odd.\n'
    add_case 2 '2\n' 'It is even.\n'
    add_case 3 '-1\n' 'It is odd.\n'
    causes prompt tests a.c <<'EOF'
int main(void) {
    int n;
    puts("Enter a number"); // here
    for (int i = 0; i < 1;) {
        printf("Number %d: ", ++i);
        scanf("%d", &n);
    }
    printf(n % 2 == 1 ? "It is odd.\n" : "It is even.\n");
}
EOF
    says 'would pass 2 of 3 cases'
    holds '.score == 0'
    causes wording tests a.c <<'EOF'
int main(void) {
    puts("It is odd"); // here
}
EOF
    echo 'int main(void) { puts("It is not odd."); }' >a.c
    judge_to_file tests a.c
    holds '.explanation | has("findings") | not'
}

@test "a wrong answer is not taken for a slip of wording" {
    add_case 1 '1\n' 'It is decreasing\n'
    add_case 2 '2\n' 'It is increasing\n'
    echo 'int main(void) { puts("It is increasing"); }' >a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and (.explanation | has("findings") | not)'
    plain_build_only
    causes wording tests a.c <<'EOF'
int main(void) { puts("It is decresing"); } // here
EOF
    add_case 1 'Hi!\n' 'Cleaned: Hi\n'
    echo 'int main(void) { char word[9]; scanf("%8s", word); printf("Cleaned: %s", word); }' >a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and (.explanation | has("findings") | not)'
}

@test "code that did not run is not blamed, and nor is one line of several" {
    add_case 1 '1\n' '2\n'
    echo 'int main(void) { if (getchar() < 0) return 1; puts("2"); return 1; }' >a.c
    judge_to_file tests a.c
    holds '.explanation.findings[0] | .is_cause and .kind == "exit-status" and (has("line") | not)'
    plain_build_only
    cat >a.c <<'EOF'
int large(int n) { volatile int table[6000][6000]; return table[n][n] = n; }
int main(void) {
    int *volatile nowhere = 0;
    return getchar() < 0 ? large(1) : *nowhere;
}
EOF
    judge_to_file tests a.c
    holds '.explanation | .fault.line == 4 and (has("findings") | not)'
}

@test "harmless faults are warnings beside another bug" {
    add_case 1 '3\n' '6\n'
    cat >a.c <<'EOF'
int main(void) {
    long long n = getchar() - '0', *first = &n;
    volatile int seed = (int)n * 2000000011;
    n += sizeof first / sizeof *first;
    printf("%d\n", n);
}
EOF
    judge_to_file tests a.c
    holds '.explanation | .fault.is_incidental and (has("hint") | not) and
        (.findings | map(.kind) == ["sizeof-pointer", "printf-format"])'
    plain_build_only
    cat >a.c <<'EOF'
int main(void) {
    int n = getchar() - '0', billion = getchar() * 100000000;
    printf("%d\n", (int)(n * 2000000000 / billion));
}
EOF
    judge_to_file tests a.c
    holds '.explanation.fault | .line == 3 and (.is_incidental | not)'
}

@test "white space at the end of a scanf format stalls a dialogue" {
    plain_build_only
    mkdir -p p/data/secret p/output_validators
    echo 'validation: custom interactive' >p/problem.yaml
    touch p/data/secret/1.in p/data/secret/1.ans
    echo 'int main(void) { int n = 0; puts("21"); fflush(stdout); scanf("%d", &n); return 42 + (n != 42); }' \
        >p/output_validators/talk.c
    causes scanf-format p a.c --time-limit 200 <<'EOF'
int main(void) {
    int n;
    scanf("%d\n", &n); // here
    printf("%d\n", 2 * n);
}
EOF
}

@test "C++ gets findings too" {
    plain_build_only
    causes missing-return "$TWICE" a.cpp --time-limit 100 <<'EOF'
int n;
int load() {
    cin >> n;
} // here
int main() {
    string unused;
    load();
    cout << 2 * n;
}
EOF
    says '`load` returns no value'
}

@test "what took the stack or the memory, and what was blocked" {
    causes large-local "$TWICE" a.c <<'EOF'
int twice(int n) {
    volatile int table[6000][6000]; // here
    table[n][n] = 2 * n;
    return table[n][n];
}
EOF
    holds '.explanation.fault | .line == 2 and (.detail | contains("recursion") | not)'
    causes blocked-call "$TWICE" a.c <<'EOF'
void unused(void) { system("cls"); }
int twice(int n) {
#if defined(LOCAL) || !defined ONLINE_JUDGE
    system("cls");
#else
    system("pause"); // here
#endif
    return 2 * n;
}
EOF
    run -1 "$JUDGE" run "$TWICE" a.c --format text --no-explain
    [[ $output == 'Operation not available (SV)'* ]]
    plain_build_only
    causes memory "$TWICE" a.c --memory-limit 16 <<'EOF'
char small[2000000];
volatile char large[40 << 20]; // here
int twice(int n) {
    for (size_t i = 0; i < sizeof large; i += 1000)
        large[i] = small[n];
    return 2 * n;
}
EOF
    causes memory "$TWICE" a.c --memory-limit 16 <<'EOF'
char *volatile kept;
int twice(int n) {
    kept = calloc(1, 9 << 20);
    free(kept);
    for (int i = 0; i < 40; i++) {
        kept = calloc(1, 1 << 20); // here
        memset(kept, 1, 1 << 20);
    }
    return 2 * n;
}
EOF
}

@test "the fault is the one that caused the failure, in the file that has it" {
    printf '%s\n' 'int pick(int n);' 'int twice(int n) { return pick(n); }' >main.c
    cat >pick.c <<'EOF'
int pick(int n) {
    int bits = 31, lowest = 1 << bits, table[2] = {lowest};
    return ((volatile int *)table)[0] + table[n + 100000000];
}
EOF
    judge_to_file "$TWICE" main.c pick.c
    holds '.explanation.fault | .kind == "index-out-of-bounds" and .file == "pick.c" and .line == 3'
}

@test "an overrun is blamed for a wrong answer only if the answer depends on it" {
    plain_build_only
    add_case 1 'abc\n' '3\n'
    cat >a.c <<'EOF'
int main(void) {
    char *word = malloc(3);
    scanf("%s", word);
    printf("%d\n", (int)strlen(word) + 1);
}
EOF
    judge_to_file tests a.c
    holds '.explanation | .fault.is_incidental and (has("hint") | not) and
        (.findings[0] | .kind == "missing-terminator" and (.is_cause | not))'
    cat >a.c <<'EOF'
int main(void) {
    volatile int *ones = calloc(3, sizeof *ones), sum = 0;
    for (int i = 1; i <= 3; i++)
        sum += i < 3 ? 1 : ones[i] > 0;
    printf("%d\n", sum);
}
EOF
    judge_to_file tests a.c
    holds '.explanation.fault | .line == 4 and (.is_incidental | not)'
}

@test "findings are made under a teacher's strict flags, and give away no hidden case" {
    add_case 1 '7031\n' '14062\n'
    echo '{"title": "T", "tests": "tests", "show": "verdicts",
           "build": {"flags": ["-ansi", "-pedantic", "-Wall", "-Wextra", "-Werror"]}}' >problem.json
    cat >a.c <<'EOF'
#include <stdio.h>
int main(void) {
    int n, sums[2], i;
    scanf("%d", &n);
    for (i = 0; i < 2; i++)
        sums[i / 2] += n + 1;
    printf("%d\n", sums[0]);
    return 0;
}
EOF
    judge_to_file . a.c
    holds '.explanation.findings | .[0].kind == "unset-memory" and (tostring | test("7031|14062") | not)'
    judge_to_file . a.c --exam
    holds 'has("explanation") | not'
}

@test "a hang shows its input, a large input can be had whole, and one input has the page" {
    echo 'int twice(int n) { for (volatile int i = 0; n > 2; i++); return 2 * n; }' >a.c
    judge_to_file "$TWICE" a.c --time-limit 50
    holds '.verdict == "TLE" and (.explanation | .input.n > 2 and .expected == 2 * .input.n)'
    matches_schema "$FIXTURES/releases/0.1.0/report.schema.json" report.json
    echo 'int twice(int n) { return 3 * n; }' >a.c
    run -1 "$JUDGE" run "$TWICE" a.c --format text
    [[ $output == *'expected 2, got 3'* && $output != *'expected 42'* ]]
    plain_build_only
    judge_to_file "$ROOT/problems/64" "$ROOT/problems/64/submissions/wrong_answer/short.c"
    holds '.explanation | (.whole_input | fromjson | .grid | flatten | length > 64) and .description'
}

@test "--review finds what passed by luck, and moves no grade" {
    cat >a.c <<'EOF'
int twice(int n) {
    int *sums = malloc(2 * sizeof *sums);
    sums[1] = 2 * n;
    ((volatile int *)sums)[2] = 0;
    return n == 3 ? 7 : sums[1];
}
EOF
    judge_to_file "$TWICE" a.c
    holds '.score == 100 and .notes == [] and (has("review") | not)'
    judge_to_file "$TWICE" a.c --review
    [ "$status" -eq 0 ]
    holds '.score == 100 and .notes == .review and (.notes[0] | startswith("Line 4: heap-buffer-overflow"))
        and (.notes[1] | contains("{\"n\": 3}: expected 6, got 7"))'
    plain_build_only
    judge_to_file "$TWICE" a.c --review --exam
    holds '.notes == [] and (.review | length == 2 and (tostring | contains("expected") | not))'
    add_case 1 '4\n' '8\n'
    cat >a.c <<'EOF'
int main(void) {
    int n, *sums = malloc(4096 * sizeof *sums);
    scanf("%d", &n);
    printf("%d\n", sums[100 * n] + 2 * n);
}
EOF
    judge_to_file tests a.c --review
    holds '.verdict == "AC" and (.review | length == 1 and (.[0] | test("^Line 2: .*before it has a value")))'
    judge_to_file "$TWICE" "$TWICE/reference.c" --review
    holds '.notes == [] and (has("review") | not)'
}

@test "accepted work is told of a sure mistake that it got away with" {
    cat >a.c <<'EOF'
#ifndef __GUARD__
#define __GUARD__
#define DEBUG 0
int twice(int n) {
    const char *at = "a\n";
    while (*at++ != '\n');
    { n += 0; }
#if 0
#ifndef LOCAL
    if (n = 0) {
#endif
#elif DEBUG && \
    1
    if (n = 1) return 0;
#else
    if (n < 0); { n *= 2; }
#endif
#if __GNUC__ < 2
    if (n = 2) return 0;
#endif
    return n;
}
#endif
EOF
    judge_to_file "$TWICE" a.c
    holds '.verdict == "AC" and (.notes | length == 1 and (.[0] | startswith("Line 16: The `;` after `if")))'
}

@test "a student's page has the cause with its line, and the whole of a long input" {
    mkdir class
    add_case 1 "$(seq 3000)\nlast\n" '1\n'
    echo 'int main(void) { int n = 0; scanf("%d", n); printf("%d", 0 < n); }' >class/ada.c
    "$JUDGE" grade tests class --out results >/dev/null
    grep -qF '<code>scanf</code> needs <code>&amp;n</code>' results/feedback/ada.html
    grep -qF '<p><code>int main(void) { int n = 0;' results/feedback/ada.html
    grep -qx last results/feedback/ada.html
}

@test "an array whose size is never set is told from one that is wrongly empty" {
    causes result-size "$ROOT/examples/problems/pair" a.c <<'EOF'
int *twoGifts(int *prices, int pricesSize, int voucher, int *returnSize) { // here
    static int pair[] = {0, 1};
    return pair;
}
EOF
    sed -i 's/return pair/*returnSize = 0; &/' a.c
    judge_to_file "$ROOT/examples/problems/pair" a.c
    holds '.verdict == "WA" and (.explanation.findings // []) == []'
}
