#!/usr/bin/env bats
# The line that printed a wrong byte is named where the difference is one of format, and only there.
# shellcheck disable=SC2016 # backquotes and jq's variables

load helpers
load finding_helpers

# program STATEMENT...: a main that reads n, and has one statement to a line.
program() {
    printf '%s\n' '#include <stdio.h>' 'int main(void) {' 'int n, i, j; scanf("%d", &n);' "$@" '}'
}

# slips KIND TEXT STATEMENT...
slips() {
    program "${@:3}" | causes "$1" tests a.c
    says "$2"
}

names_no_line() {
    program "$@" >a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and (.explanation | has("findings") | not)'
}

@test "a slip in a sentence is named with its line and its kind" {
    add_case 1 '3\n' 'Half of 3 is 1.50.\n'
    add_case 2 '8\n' 'Half of 8 is 4.00.\n'
    slips output-format 'decimals' 'printf("Half of %d is ", n);' 'printf("%f.\n", n / 2.0); // here'
    slips wording 'letter case (capital or small) differs, and a punctuation mark is missing' \
        'printf("half of %d is %.2f\n", n, n / 2.0); // here'
    slips wording 'a label or a word is missing' 'printf("%d is %.2f.\n", n, n / 2.0); // here'
    slips output-format 'a space is missing' 'printf("Half of %d", n);' \
        'printf("is %.2f.\n", n / 2.0); // here'
    holds '.explanation.hint | contains("Something else") | not'
    slips wording 'is not the expected one. Something else' \
        'printf("Half of %d equals %.2f.\n", n, n / 3.0); // here'
    slips wording 'a number that is not expected' \
        'printf("%d Half of %d is %.2f.\n", 7, n, n / 2.0); // here'
    slips output-format '`/n` is printed' 'printf("Half of %d is %.2f./n", n, n / 2.0); // here'
    slips output-format 'decimals. Something else' 'printf("Half of %d is %f.\n", n, n / 3.0); // here'
    slips output-format 'dividing two integers' 'printf("Half of %d is %d.\n", n, n / 2); // here'
    names_no_line 'printf("Half of %d is %.2f.\n", n, n / 3.0);'
}

@test "separators and debug prints are told from items too many or too few" {
    add_case 1 '3\n' '1, 2, 3\n'
    add_case 2 '5\n' '1, 2, 3, 4, 5\n'
    slips wording 'punctuation mark is missing' 'for (i = 1; i <= n; i++)' 'printf("%d", i); // here'
    slips wording 'punctuation mark too many' 'for (i = 1; i <= n; i++)' 'printf("%d, ", i); // here'
    slips prompt 'Without it, the program would pass 2 of 2' 'printf("%d", n > 0); // here' \
        'for (i = 1; i < n; i++) printf("%d, ", i);' 'printf("%d\n", n);'
    slips wording 'where none is expected' 'for (i = 1; i <= n; i++)' 'printf("%d\n", i); // here'
    names_no_line 'for (i = 0; i < n; i++) printf("%d, ", i);' 'printf("%d\n", n);'
    names_no_line 'for (i = 2; i < n; i++) printf("%d, ", i);' 'printf("%d\n", n);'
}

@test "a call that prints a part of other answers is no debug print" {
    local n
    for n in 1 4 7; do
        add_case $n "$n\n" "$(seq $n | sed 's/[36]/Hop/')\n"
    done
    program 'for (i = 0; i <= n; i++)' 'if (i % 3) printf("%d\n", i);' 'else puts("Hop");' >a.c
    judge_to_file tests a.c
    holds '.verdict == "WA" and all(.explanation.findings[]?; .is_cause | not)'
}

@test "a wrong branch and a pattern's wrong bound are no slips of format" {
    add_case 1 '2\n' 'An even number\n'
    add_case 2 '3\n' 'An odd number\n'
    names_no_line 'puts(n % 2 ? "An even number" : "An odd number");'
    slips second-answer 'another one as well' 'if (n % 2 == 0) puts("An even number");' \
        'puts("An odd number"); // here'
    slips second-answer 'this `if` lets line 6' 'if (n % 2 == 0) puts("An even number");' \
        'if (n > 0) // here' 'puts("An odd number");'
    slips second-answer 'this line prints' 'if (n > 0) {' 'if (n % 2 == 0) puts("An even number");' \
        'puts("An odd number"); // here' '}'
    slips second-answer 'more than once' 'while (n--)' 'puts("An even number"); // here'
    slips output-format 'letter case' 'const char *odd = "odd",' '*even = "Even"; // here' \
        'printf("An %s number\n", n % 2 ? odd : even);'
    add_case 1 '2\n' ' *\n**\n'
    add_case 2 '3\n' '  *\n **\n***\n'
    local stars='for (j = 0; j < i; j++) putchar(42); puts(""); }'
    names_no_line 'for (i = 1; i <= n; i++) { for (j = i; j <= n; j++) printf(" ");' "$stars"
    names_no_line 'for (i = 1; i <= n; i++) { for (j = i + 1; j < n; j++) printf(" ");' "$stars"
}

@test "a slip is found in a long output, and late in one" {
    add_case 1 '900\n' "$(seq -s ' ' 100001 100900)\nLast: 900\n"
    slips output-format 'a space is missing' 'for (i = 1; i <= n; i++)' \
        'printf("%d", 100000 + i); // here' 'printf("\nLast: %d\n", n);'
    holds '.explanation.hint | contains("Something else") | not'
    slips output-format 'letter case' \
        'for (i = 1; i <= n; i++) printf("%d ", 100000 + i);' 'printf("\nlast: %d\n", n); // here'
}

# bats test_tags=slow
@test "cout's prompts and slips are named too" {
    add_case 1 '4\n' 'Twice 4 is 8\n'
    causes prompt tests a.cpp <<'EOF'
int main() {
    int n;
    cout << "Your number?" << endl; // here
    cin >> n;
    cout << "Twice " << n
         << " is" << 2 * n << endl;
}
EOF
    holds '.explanation.findings[1] | .line == 6 and (.message | contains("a space is missing"))'
}

@test "a prompt and a missing newline are both named, and no hidden case is quoted" {
    add_case 1 '7031\n' 'Zebra 14062\n'
    echo '{"tests": "tests", "compare": "exact", "show": "verdicts"}' >problem.json
    program 'printf("Number to double: "); // here' 'printf("Zebra %d", 2 * n);' |
        causes prompt . a.c --audience student
    holds '.explanation.findings[1] | .line == 5 and (.message | contains("newline"))'
    holds 'tostring | test("7031|14062") | not'
}

@test "a line that is looked for, or that follows a prompt, has its slip named" {
    add_case 1 '4\n' 'Twice: 8\n'
    for keys in '"compare": "contains"' '"prompts": "ignore"' '"echo": true'; do
        [[ $keys != *echo* ]] || add_case 1 '4\n' 'Your number? 4\nTwice: 8\n'
        echo "{\"tests\": \"tests\", $keys}" >problem.json
        causes wording . a.c <<'EOF'
int main(void) {
    int n;
    printf("Your number? ");
    scanf("%d", &n);
    printf("Twice; %d\n", 2 * n); // here
}
EOF
    done
}

@test "a printing that was never reached is named, but a hidden answer does not choose it" {
    add_case 1 '2\n' 'even\n'
    slips never-prints 'never reached this line' 'if (n < 3) return 0;' 'if (n) puts("even"); // here'
    slips never-prints 'never reached this line' 'if (n) { if (n < 3) return 0;' \
        'puts("even"); } // here'
    slips never-prints 'from the printing on line 7' 'if (n > 0)' \
        'for (i = 2; i < n; i++) // here' 'if (n % i == 0)' 'puts("even");'
    if command -v clang >/dev/null; then
        judge_to_file tests a.c --compiler clang
        holds '.explanation.findings[0].line == 5'
    fi
    slips never-prints 'from the printing on line 6' 'if (n % 2) puts("odd");' \
        'else if (n > 2) // here' 'puts("even");'
    echo '{"tests": "tests", "show": "verdicts"}' >problem.json
    judge_to_file . a.c --audience student
    holds '.explanation.findings[0] | .kind == "never-prints" and (has("line") | not)'
    names_no_line 'char word[9] = {0};' 'printf("%s", word);'
}

@test "beside a printing that was never reached, a line to look at is named" {
    local n
    for n in 2 3 4 5 6; do
        add_case $n "$n\n" "$(seq $n -1 1)\n"
    done
    slips never-prints 'this condition' 'i = -n;' 'while (i > 0) // here' 'printf("%d\n", i--);'
    holds '.explanation.findings[1] | .kind == "small-edit" and .line == 4 and has("source")'
    # One line is quoted once.
    slips never-prints 'this condition' 'i = -n; while (i > 0) // here' 'printf("%d\n", i--);'
    holds '.explanation.findings | map([.line, has("source")]) == [[4, true], [4, false]]'
}

@test "an answer that no line can print is named, unless it is hidden or may be worked out" {
    add_case 1 '2\n' 'Even\n'
    add_case 2 '3\n' 'Odd\n'
    names_no_line 'printf("%s\n", n % 2 ? "Even" : "Odd");'
    names_no_line 'if (n % 2) puts("Even"); else puts("Odd");'
    slips missing-answer 'A branch' 'if (n % 2) // here' 'puts("Odd");'
    slips missing-answer 'no line of the program can print' 'if (n % 2) puts("Odd");' \
        'else puts("Odd"); // here'
    echo '{"tests": "tests", "show": "verdicts"}' >problem.json
    judge_to_file . a.c --audience student
    holds 'tostring | contains("no line of") | not'
}

@test "numbers that run together are named even where they are wrong" {
    add_case 1 '4\n' '47\n55\n56\n3\n'
    slips output-format 'run together' 'for (i = 1; i <= n; i++)' 'printf("%d", 102 * i); // here'
    names_no_line 'for (i = 1; i <= n; i++) printf("%d\n", 102 * i);'
}

@test "a string that was shortened and not ended is not taken for a prompt" {
    add_case 1 '1 x_y_z\n' 'xyz\n'
    slips missing-terminator 'goes on with old ones' 'char s[9]; scanf("%8s", s);' \
        'for (i = j = 0; s[i]; i++) if (s[i] != 95) s[j++] = s[i];' 'puts(s); // here'
}

@test "a headline shows a tab as \\t, and names the item that a list in any order lacks" {
    add_case 1 '1\n' 'a\tb\n'
    program 'puts("a b");' >a.c
    run -1 "$JUDGE" run tests a.c --format text --no-explain
    [[ $output == *'expected "a\tb"'* ]]
    mkdir p
    echo '{"title": "T", "function": "upto", "params": [{"name": "n", "type": "int", "values": [20, 21]}],
           "returns": "int[]", "reference": "r.py", "compare": {"order": "any"},
           "languages": ["python"], "samples": [{"input": {"n": 20}}]}' |
        jq '.samples[0].output = [range(20)]' >p/problem.json
    echo 'def upto(n): return list(range(n))' >p/r.py
    echo 'def upto(n): return [i for i in range(n) if i != 7][::-1]' >a.py
    judge_to_file p a.py --no-explain
    holds '.message | endswith(": 7 is missing")'
}
