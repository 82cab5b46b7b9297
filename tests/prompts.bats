#!/usr/bin/env bats
# "prompts" and "echo": a program runs as on a terminal, and never has to flush.

load helpers

# lab KEYS INPUT [ANSWER]: the texts may have the escapes of printf's %b.
lab() {
    rm -rf lab
    mkdir -p lab/tests
    echo "{\"tests\": \"tests\", \"languages\": [\"c\", \"c++\", \"python\"]${1:+, $1}}" >lab/problem.json
    printf %b "$2" >lab/tests/1.in
    [ $# -lt 3 ] || printf %b "$3" >lab/tests/1.out
}

# in_c FILE BODY
in_c() {
    printf '#include <%s.h>\n' stdio stdlib unistd >"$1"
    echo "int main(void) { int a = 0, b = 0; char line[99] = {0}; $2 }" >>"$1"
}

# gets VERDICT FILE [OPTION]...
gets() {
    judge_to_file lab "${@:2}" --no-explain
    holds ".verdict == \"$1\""
}

IGNORE='"prompts": "ignore"'
ECHO='"echo": true'
SUM='printf("A: "); scanf("%d", &a); printf("B: "); scanf("%d", &b); printf("%d\n", a + b);'

# adds_in_every_mode FILE [OPTION]...: the file prompts with "A: " and "B: ".
adds_in_every_mode() {
    lab "$IGNORE, \"compare\": \"exact\"" '3\n4\n' '7\n'
    gets AC "$@"
    lab "$ECHO, \"compare\": \"exact\"" '3\n4' 'A: 3\nB: 4\n7\n'
    gets AC "$@"
}

@test "prompts and echo work with each way of reading in C" {
    in_c scanf.c "$SUM"
    in_c mixed.c 'printf("A: "); a = atoi(fgets(line, 99, fopen("/dev/stdin", "r")));
        printf("B: "); b = getchar() - 48; printf("%d\n", a + b);'
    in_c read.c 'printf("A: "); read(0, line, 9); a = atoi(line);
        printf("B: "); read(dup(0), line, 9); printf("%d\n", a + atoi(line));'
    for file in scanf.c mixed.c read.c; do adds_in_every_mode $file; done
    adds_in_every_mode scanf.c --sanitize
    lab "" '3\n4\n' '7\n'
    gets WA scanf.c
}

@test "prompts and echo work in Python" {
    echo 'print(int(input("A: ")) + int(input("B: ")))' >input.py
    printf '%s\n' 'import sys' 'print("A: ", end="")' 'a = int(sys.stdin.readline())' \
        'sys.stdout.write("B: ")' 'print(a + int(sys.stdin.read()))' >streams.py
    adds_in_every_mode input.py
    adds_in_every_mode streams.py
}

# bats test_tags=slow
@test "prompts and echo work in C++, whether or not its streams are tied" {
    for start in '' 'std::ios::sync_with_stdio(false); std::cin.tie(nullptr);'; do
        printf '%s\n' '#include <iostream>' "int main() { $start int a, b;" \
            'std::cout << "A: "; std::cin >> a; std::cout << "B: "; std::cin >> b;' \
            'std::cout << a + b << "\n"; }' >sum.cpp
        adds_in_every_mode sum.cpp
    done
}

@test "readline does not echo a line of its own" {
    printf '%s\n' '#include <stdio.h>' '#include <readline/readline.h>' \
        'int main(void) { printf("[%s]\n", readline("> ")); }' >a.c
    lab "$IGNORE"', "build": {"libraries": ["readline"]}' 'kite\n' '[kite]\n'
    gets AC a.c
    lab "$ECHO"', "build": {"libraries": ["readline"]}' 'kite\n' '> kite\n[kite]\n'
    gets AC a.c
}

@test "a program may prompt again, and whole lines are still judged" {
    in_c a.c 'do { printf("Height? "); scanf("%d", &a); if (a < 1) puts("No"); } while (a < 1);
        printf("%d\n", a);'
    lab "$IGNORE" '-1\n0\n2\n' 'No\nNo\n2\n'
    gets AC a.c
    lab "$IGNORE" '-1\n0\n2\n' '2\n'
    judge_to_file lab a.c
    holds '.verdict == "WA" and .explanation.got_text == "No\nNo\n2\n"'
    holds '.explanation.hint | contains("left out only if")'
}

@test "with both keys, a copied dialogue takes any prompts, but only the right answer" {
    in_c right.c 'while (printf("Next %d ", b), scanf("%d", &a) == 1) printf("Sum %d\n", b += a);
        puts("Bye");'
    in_c wrong.c 'while (printf("> "), scanf("%d", &a) == 1) printf("Sum %d\n", a); puts("Bye");'
    in_c silent.c 'while (scanf("%d", &a) == 1); puts("Bye");'
    for answer in 'n: 3\nSum 3\nn: 4\nSum 7\nn: Bye\n' '3\nSum 3\n4\nSum 7\nBye\n'; do
        lab "$IGNORE, $ECHO" '3\n4\n' "$answer"
        gets AC right.c
        gets WA wrong.c
        gets WA silent.c
    done
    # A line that is looked for is never taken for a prompt and its echo.
    lab "$IGNORE, $ECHO, \"compare\": \"contains\"" '3\n' 'Sum 3\n'
    gets AC right.c
    gets WA silent.c
}

@test "an unfinished line at the end of the input may be the answer or a prompt" {
    in_c answer.c 'scanf("%d", &a); printf("%d", 2 * a); getchar(); getchar();'
    in_c prompt.c 'scanf("%d", &a); printf("%d\nPress Enter", 2 * a); getchar(); getchar();'
    in_c wrong.c 'scanf("%d", &a); printf("%d", 3 * a); getchar(); getchar();'
    lab "$IGNORE" '4\n' '8\n'
    gets AC answer.c
    gets AC prompt.c
    judge_to_file lab wrong.c
    holds '.verdict == "WA" and (.explanation | tostring | contains("12"))'
}

@test "an unfinished line cannot offer two answers" {
    in_c both.c 'for (; a < 3; a++) printf(a < 2 ? "NO" : "YES"), read(0, line, 99);'
    lab "$IGNORE" '8\n' 'NO\n'
    gets WA both.c
    in_c prefix.c 'read(0, line, 99); printf("not "); read(0, line, 99); puts("prime");'
    in_c honest.c 'while (printf("Number "), scanf("%d", &a) == 1) b = a; puts(b == 7 ? "prime" : "not prime");'
    lab "$IGNORE" '7\n' 'prime\n'
    touch lab/tests/2.in
    echo 'not prime' >lab/tests/2.out
    gets AC honest.c
    holds '.held == null'
    echo 8 >lab/tests/2.in
    judge_to_file lab prefix.c --no-explain
    holds '.held | contains("unfinished line")'
    mkdir -p lab/submissions/accepted
    cp prefix.c lab/submissions/accepted
    run "$JUDGE" verify lab
    [ "$status" -eq 1 ]
    [[ $output == *"prefix.c would be held"* ]]
}

@test "the repeats of a case must all pass under one reading of an unfinished line" {
    # A coin picks the reading that a run needs. Fifty agree less than once in 10^14 tries.
    in_c coin.c 'getentropy(&a, 1); scanf("%d", &b); printf(a % 2 ? "not " : "pr");
        getchar(); getchar(); puts(a % 2 ? "prime" : "ime");'
    lab "$IGNORE" '7\n' 'prime\n'
    gets AC coin.c
    holds '.held == null'
    lab "$IGNORE, \"repeat\": 50" '7\n' 'prime\n'
    judge_to_file lab coin.c --no-explain
    holds '.held | contains("unfinished line")'
}

@test "one prompt and an unfinished answer are right on an empty input too" {
    in_c list.c 'printf("Numbers: "); while (scanf("%d", &a) == 1) printf("%d -> ", a); puts("NULL");'
    lab "$IGNORE" '1 2\n' '1 -> 2 -> NULL\n'
    touch lab/tests/2.in
    echo NULL >lab/tests/2.out
    gets AC list.c
    holds '.held == null'
    in_c row.c 'printf("Numbers: "); while (scanf("%d", &a) == 1) printf("%d ", a); puts("\nDone");'
    echo -e '1 2\nDone' >lab/tests/1.out
    echo -e '\nDone' >lab/tests/2.out
    gets AC row.c
    holds '.held == null'
}

@test "a newline that ends the last prompt is no blank line" {
    local loop='while (printf("n: "), scanf("%d", &a) == 1) b += a;'
    in_c tidy.c "$loop"' printf("\nSum %d\n", b);'
    in_c plain.c "$loop"' printf("Sum %d\n", b);'
    in_c blank.c 'while (scanf("%d", &a) == 1) b += a; printf("\nSum %d\n", b);'
    for answer in 'n: 3\nn: Sum 3\n' 'n: 3\nn: \nSum 3\n'; do
        lab "$IGNORE, $ECHO" '3\n' "$answer"
        gets AC tidy.c
        gets AC plain.c
    done
    lab "$IGNORE" '3\n' '\nSum 3\n'
    gets AC tidy.c
    gets AC blank.c
    gets WA plain.c
    lab "$IGNORE, \"reference\": \"plain.c\"" '3\n'
    cp plain.c lab
    touch lab/tests/2.in
    gets AC tidy.c
    holds '.held == null'
    gets WA blank.c
}

@test "an answer that was taken for a prompt is pointed out" {
    in_c a.c 'while (scanf("%d", &a) == 1) printf("%d", 2 * a);'
    lab "$IGNORE" '4\n5\n' '8\n10\n'
    judge_to_file lab a.c
    holds '.verdict == "WA" and (.explanation.hint | contains("taken for a prompt"))'
}

@test "a prompt may go to standard error" {
    in_c a.c 'fputs("A: ", stderr); scanf("%d", &a); fputs("bad\n", stderr); printf("%d\n", a);'
    lab "$ECHO" '3\n' 'A: 3\n3\n'
    gets AC a.c
    lab "$IGNORE" '3\n' '3\n'
    echo bad >lab/tests/1.err
    gets AC a.c
    in_c end.c 'while (fputs("A: ", stderr), scanf("%d", &a) == 1) printf("%d:", a); fputs("bad\n", stderr);'
    echo 3: >lab/tests/1.out
    gets AC end.c
    echo good >lab/tests/1.err
    gets WA end.c
}

@test "reading a file is no ask for input" {
    in_c a.c 'FILE *file = fopen("n", "w+"); printf("Sum "); fgetc(file); puts("is");
        printf("A: "); scanf("%d", &a); printf("%d\n", a);'
    lab "$IGNORE, \"allow\": [\"files\"]" '3\n' 'Sum is\n3\n'
    gets AC a.c
}

@test "a reference gives answers without its prompts" {
    in_c other.c 'while (scanf("%d", &a) == 1) b += a; printf("%d\n", b);'
    in_c silent.c ''
    lab "$IGNORE, \"reference\": \"reference.c\"" '3\n4\n'
    in_c lab/reference.c 'while (printf("Number %d", a), scanf("%d", &a) == 1) b += a;
        printf("%d", b); clearerr(stdin); getchar();'
    gets AC other.c
    gets WA silent.c
}

@test "a long line and many lines arrive whole" {
    in_c a.c 'while (getchar() != EOF) a++; printf("%d\n", a);'
    lab "$IGNORE" ''
    { printf '%0100000d\n' 0 && seq 5000; } >lab/tests/1.in
    wc -c <lab/tests/1.in >lab/tests/1.out
    gets AC a.c
}

# bats test_tags=slow
@test "the cost of the asks is not the program's, but its own time is" {
    in_c quick.c 'while (printf("n: "), scanf("%d", &a) == 1) printf("%d\n", a);'
    in_c endless.c 'scanf("%d", &a); for (volatile int i = 0;; i = 1);'
    lab "$IGNORE, \"limits\": {\"time_ms\": 100}" '1\n' '1\n'
    gets TLE endless.c
    seq 30000 | tee lab/tests/1.in >lab/tests/1.out
    gets AC quick.c
}

@test "with either key, an interactor sees a prompt that was not flushed" {
    in_c a.c 'printf("n: "); scanf("%d", &a); printf("%d\n", 2 * a);'
    for key in "$IGNORE" "$ECHO"; do
        lab "$key, \"interactor\": \"talk.py\"" '2\n'
        printf '%s\n' 'import sys' 'prompt = sys.stdin.read(3)' 'print(2, flush=True)' \
            'sys.exit(42 if prompt + input() == "n: 4" else 43)' >lab/talk.py
        gets AC a.c
    done
}

@test "the keys are refused where they cannot work" {
    in_c a.c "$SUM"
    lab '"prompts": "keep"' '3\n4\n' '7\n'
    refuses 2 prompts run lab a.c
    lab "$ECHO" '3\n4\n' '7\n'
    refuses 2 '"echo"' export lab --out package
    cp -r "$ROOT/examples/problems/array" declared
    jq '.echo = true' "$ROOT/examples/problems/array/problem.json" >declared/problem.json
    refuses 2 'echo: only a problem with "tests"' run declared a.c
}

@test "a forbidden pipe is called a pipe" {
    in_c a.c 'int ends[2]; pipe(ends);'
    lab "" '' 'ok\n'
    judge_to_file lab a.c
    holds '.verdict == "SV" and (tostring | contains("make a pipe") and (contains("another pro") | not))'
}

@test "the example with prompts verifies, and its handout keeps the key" {
    "$JUDGE" new stairs --kind prompts
    "$JUDGE" verify stairs
    "$JUDGE" handout stairs --out handout
    "$JUDGE" run handout stairs/submissions/accepted/own-prompt.c
}

@test "a result that ends like a line of input is not taken for a prompt" {
    in_c silent.c 'while (scanf("%d", &a) == 1);'
    in_c sly.c 'while (printf("> "), scanf("%d", &a) == 1);'
    in_c right.c 'printf("> "); scanf("%d", &a); printf("> "); scanf("%d", &a); printf("Largest: %d\n", a);'
    lab "$IGNORE, $ECHO" '1\n7\n7\n' 'How many? 1\nNumber: 7\nLargest: 7\n'
    gets WA silent.c
    gets WA sly.c
    gets AC right.c
    in_c quit.c 'printf("> "); scanf("%d", &a); puts("Hello"); printf("> "); scanf("%d", &a);'
    lab "$IGNORE, $ECHO" '1\n0\n' 'Number: 1\nHello\nType 0 to quit: 0\n'
    gets AC quit.c
    lab "$IGNORE, $ECHO" '1\n0\n' 'Number 1: 1\nNumber 2: 0\n'
    gets AC sly.c
}

@test "a seek on the input fails, and one on a file does not" {
    in_c a.c 'FILE *file = fopen("n", "w+"); fputs("5", file); rewind(file); scanf("%d", &a);
        rewind(stdin); scanf("%d", &b); printf("%d %c\n", a + b, getc(file));'
    lab "$IGNORE, \"allow\": [\"files\"]" '1\n2\n' '3 5\n'
    gets AC a.c
}

@test "a program that asks for more input than there is sees its dialogue, if the case is shown" {
    in_c a.c 'do printf("Height: "); while (scanf("%d", &a) == 1); abort();'
    lab "$IGNORE" '31337\n' '#\n'
    judge_to_file lab a.c
    holds '(.message | contains("asked for more input than the case has"))
        and .explanation.got_text == "Height: 31337\nHeight: "'
    lab "$IGNORE, \"show\": \"verdicts\"" '31337\n' '#\n'
    judge_to_file lab a.c --audience student
    holds '.verdict == "RTE" and (tostring | test("31337|more input") | not)'
}
