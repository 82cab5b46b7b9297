#!/usr/bin/env bats
# Compile errors in plain words, at the line to mend, and with no advice about flags.
# shellcheck disable=SC2016 # backquotes

# bats file_tags=plain
load helpers

# Makes the problem p, with these flags.
problem() {
    mkdir -p p/tests
    echo 1 >p/tests/1.in
    echo 1 >p/tests/1.out
    jq -n '{tests: "tests"} + if $ARGS.positional == [] then {}
        else {build: {flags: $ARGS.positional}} end' --args -- "$@" >p/problem.json
}

# Judges a main with this body, which starts on line 4.
judge_body() {
    printf '#include <stdio.h>\nint main(void) {\n    int n = 1;\n%b\n    return n - 1;\n}\n' "$1" >a.c
    "$JUDGE" run p a.c "${@:2}" >report.json || true
}

# Each line of the input is "KIND:LINE[ KIND:LINE]|BODY", and those are all the findings.
check_bodies() {
    local wanted body got failures=0
    while IFS='|' read -r wanted body; do
        judge_body "$body" --audience student "$@" </dev/null
        got=$(jq -r '[.explanation.findings[]? | "\(.kind):\(.line)"] | join(" ")' report.json)
        if [[ $got != "$wanted" ]] || grep -E -e '-W|-std|-f[a-z]{4}|cc1' report.json; then
            echo "$body: expected $wanted, got $got"
            jq -r .compile.log report.json
            failures=$((failures + 1))
        fi
    done
    ((failures == 0))
}

first_week() {
    check_bodies "$@" <<'END'
missing-semicolon:4|    n++\n\n    n--;
missing-semicolon:4|    int m = 2\n    /* a comment */\n    printf("%d", m);
unmatched-brace:4|    if (n) {\n        n++;\n    n--;
unmatched-brace:6|    if (n)\n        n++;\n    }
unmatched-parenthesis:4|    printf("%d", (n + 1);
unmatched-parenthesis:4|    n = (n + 1));
missing-comma:4|    scanf("%d" &n);
missing-semicolon:5|    return 0; }\nint f(int n)\nint g(int n) {
unmatched-brace:5|    return 0; }\nint f(int n)\n    n++;
else-with-condition:5|    if (n) puts("");\n    elseif (n < 0) { puts(""); }
else-without-if:4|    if (n) { n++; };\n    else n--;
unclosed-quote:4|    printf("%d, n);
for-syntax:4|    for (n = 0, n < 2, n++) puts("");
else-with-condition:5|    if (n) puts("");\n    else (n < 0) { puts(""); }
else-without-if:4|    if (n);\n    { puts(""); }\n    else puts("");
else-without-if:7|    if (n)\n        n++;\n        n++;\n    else puts("");
undeclared:4|    total = 1;\n    total++;
undeclared:5|    for (int k = 0; k < 2; k++) n++;\n    n = k;
undefined:4|    prinf("a");
argument-count:4|    putchar();
not-assignable:4|    n + 1 = 2;
assignment-in-condition:4|    if (n % 2 = 0) n++;
integer-needed:4|    n = 2.5 % n;
declared-twice:4 not-an-array:5|    int n = 2;\n    n[0] = 1;
define-syntax:4|#define N 10;\n    int a[N];
unmatched-brace:5|    return 0; }\nstruct point {\n    int x;\nint f(int n) {
unmatched-brace:4|    struct point {\n        int x;\n    n++;
missing-semicolon:5|    struct point {\n        int x\n        int y;\n    };\n    if (n) {
condition-syntax:4|    if (n > 0)\n        && (n < 2) n++;
condition-syntax:4|    while (n % 2) == 0 n++;
condition-syntax:4|    if (n > 0 and n < 2) n++;
used-before-declared:4|    half(n); return 0; }\ndouble half(int n) {
END
}

c90() {
    problem -ansi -pedantic -Wall -Wextra -Werror
    check_bodies "$@" <<'END'
declaration-in-for:4|    for (int k = 0; k < 2; k++) n++;\n    for (int k = 0; k < 2; k++) n++;
late-declaration:5|    n++;\n    int m = n;\n    n = m;
variable-length-array:4|    int a[n];\n    a[0] = 1;\n    n = a[0];
line-comment:4|    // a comment
missing-return:5|    return n; }\nint f(int n) { if (n) return 1; }\nint g(int n) {
for-syntax:4|    for (n; n < 2; n++) puts("");
for-syntax:4|    for (n = 0, n < 2, n++) puts("");
unused:4|    int m;
missing-include:4|    n = abs(n);
missing-include:4|    n = INT_MAX;
missing-address:4|    scanf("%d", n);
format:4|    printf("%f", n);
END
}

@test "a first week's errors are named once, at the line to mend" {
    problem
    first_week
}

@test "what C90 and -Werror refuse is named, and no flag is" {
    c90
}

@test "clang's wording is known too" {
    command -v clang >/dev/null || skip "clang is not installed"
    problem
    first_week --compiler clang
    c90 --compiler clang
}

@test "the words, the line and the compiler's own are in every format, and flags only in the teacher's JSON" {
    problem -ansi -Wall -Werror
    local format
    for format in text html junit tap gradescope; do
        judge_body '    int m;\n    for (int k = 0; k < 2; k++) n++;' --format "$format"
        grep -q 'uses the 1990' report.json
        grep -q 'loop initial declarations' report.json
        run ! grep -E -e '-W|-std=|cc1' report.json
    done
    run -1 "$JUDGE" run p a.c --input p/tests/1.in --format text
    [[ $output == *'loop initial declarations'* && ! $output =~ -W|-std= ]]
    local options
    for options in '' --exam '--input p/tests/1.in'; do
        # shellcheck disable=SC2086 # it holds several words, or none
        "$JUDGE" run p a.c $options >report.json || true
        jq -e '(.message | startswith("a.c:5: This problem"))
            and (.compile.log | contains("[-Werror=unused-variable]"))' report.json
    done
    "$JUDGE" run p a.c --exam --audience student >report.json || true
    jq -e '(.message | startswith("a.c:5: This problem")) and (has("explanation") | not)' report.json
    judge_body '    int m = 2\n    printf("%d", m);' --format html
    grep -q '<li value="4" class="faulty">.*has no <code>;</code> at its end' report.json
}

@test "a void main gets one piece of advice, and a misspelt definition is named, not its call" {
    problem -Wall -Werror
    printf 'void main(void) {\n    return 0;\n}\n' >a.c
    "$JUDGE" run p a.c >report.json || true
    jq -e '[.explanation.findings[].message | contains("Write `int main`")] == [true]' report.json
    printf 'int twice(int);\nint main(void) { return twice(0); }\n' >a.c
    printf '\n\nint twise(int n) { return 2 * n; }\n' >b.c
    "$JUDGE" run p a.c b.c >report.json || true
    jq -e '.explanation.findings[0] | .kind == "undefined" and .file == "b.c" and .line == 3' report.json
}

@test "the class report counts students by their compile error" {
    problem
    mkdir in
    printf 'int main(void) {\n    int a = 1\n    return a;\n}\n' >in/ann.c
    printf 'int main(void) {\n    return 0\n}\n' >in/bob.c
    "$JUDGE" grade p in --out results
    tr -d '\n' <results/index.html | sed 's/<[^>]*>//g' | grep -E '2 students +left out a semicolon'
}

@test "an error in the teacher's file gets no words about the student's lines" {
    problem
    echo '{"tests": "tests", "build": {"provided": ["main.c"], "files": ["a.c", "a.h"]}}' >p/problem.json
    printf '#include "a.h"\nint main(void) {\n    return twice(1) /* MARKER */ + absent;\n}\n' >p/main.c
    echo 'int twice(int);' >a.h
    printf '#include "a.h"\n\nint twice(int n) { return 2 * n; }\n' >a.c
    "$JUDGE" run p a.c a.h --audience student >report.json || true
    jq -e '.verdict == "CE" and (has("explanation") | not) and (tostring | contains("MARKER") | not)' report.json
}
