#!/usr/bin/env bats
# The mistakes that belong to C and C++ rather than to a problem.
# shellcheck disable=SC2016 # backquotes and jq's variables

load helpers
load finding_helpers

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

# bats test_tags=plain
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

# bats test_tags=plain
@test "slips of one character" {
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

@test "a right allocation is not blamed for an overrun" {
    add_case 1 '3\n' '3\n'
    cat >over.c <<'EOF'
int main(void) {
    int n, bytes;
    scanf("%d", &n);
    bytes = n * sizeof n;
    volatile int *other = malloc(bytes);
    volatile int *items = malloc(n * 4);
    other[0] = n;
    items[n] = n;
    printf("%d\n", items[n]);
}
EOF
    judge_to_file tests over.c --review
    holds '.review | length == 1 and (.[0] | contains("heap-buffer-overflow"))'
    sed -i 's/n \* 4/n/' over.c
    judge_to_file tests over.c --review
    holds '[.review[] | select(contains("counts bytes")) | .[:6]] == ["Line 6"]'
}

# bats test_tags=plain
@test "sizes, strings and addresses" {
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
    return (length + 1) * (n + 7) * sign(n);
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

# bats test_tags=plain
@test "a wrong answer is not taken for a slip of wording" {
    add_case 1 '1\n' 'It is decreasing\n'
    add_case 2 '2\n' 'It is increasing\n'
    echo 'int main(void) { puts("It is increasing"); }' >a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and [.explanation.findings[].kind] == ["missing-answer"]'
    causes wording tests a.c <<'EOF'
int main(void) { puts("It is decresing"); } // here
EOF
    add_case 1 'Hi!\n' 'Cleaned: Hi\n'
    echo 'int main(void) { char word[9]; scanf("%8s", word); printf("Cleaned: %s", word); }' >a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and (.explanation | has("findings") | not)'
}

# bats test_tags=plain
@test "code that did not run is not blamed, and nor is one line of several" {
    add_case 1 '1\n' '2\n'
    causes exit-status tests a.c <<'EOF'
int main(void) { if (getchar() < 0) return 1;
    puts("2"); return 1; } // here
EOF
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

# bats test_tags=plain
@test "white space at the end of a scanf format stalls a dialogue" {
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

# bats test_tags=slow
@test "C++ gets findings too" {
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
