#!/usr/bin/env bats
# What a run shows: faults, exhausted limits, and what --review finds in accepted work.
# shellcheck disable=SC2016 # backquotes and jq's variables

load helpers
load finding_helpers

# bats test_tags=plain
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
    cat >a.c <<'EOF'
int main(void) {
    int n = getchar() - '0', billion = getchar() * 100000000;
    printf("%d\n", (int)(n * 2000000000 / billion));
}
EOF
    judge_to_file tests a.c
    holds '.explanation.fault | .line == 3 and (.is_incidental | not)
        and (.detail | startswith("3 * 2000000000 cannot"))'
}

# bats test_tags=plain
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
    causes memory "$TWICE" a.c --memory-limit 32 <<'EOF'
char small[2000000];
volatile char large[40 << 20]; // here
int twice(int n) {
    for (size_t i = 0; i < sizeof large; i += 1000)
        large[i] = small[n];
    return 2 * n;
}
EOF
    causes memory "$TWICE" a.c --memory-limit 32 <<'EOF'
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

# bats test_tags=plain
@test "an overrun is blamed for a wrong answer only if the answer depends on it" {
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

# bats test_tags=plain
@test "a hang shows its input, a large input can be had whole, and one input has the page" {
    echo 'int twice(int n) { for (volatile int i = 0; n > 2; i++); return 2 * n; }' >a.c
    judge_to_file "$TWICE" a.c --time-limit 50
    holds '.verdict == "TLE" and (.explanation | .input.n > 2 and .expected == 2 * .input.n)'
    matches_schema "$FIXTURES/releases/0.1.0/report.schema.json" report.json
    echo 'int twice(int n) { return 3 * n; }' >a.c
    run -1 "$JUDGE" run "$TWICE" a.c --format text
    [[ $output == *'expected 2, got 3'* && $output != *'expected 42'* ]]
    judge_to_file "$ROOT/problems/64" "$ROOT/problems/64/submissions/wrong_answer/short.c"
    holds '.explanation | (.whole_input | fromjson | .grid | flatten | length > 64) and .description'
}

# bats test_tags=plain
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
