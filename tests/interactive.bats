#!/usr/bin/env bats
# Interactive problems, and the checker programs of a problem.json.
load helpers
load package_helpers

# The interactor says a number and wants its double. A 0 makes it fail, and a 1 makes it slow.
doubling_package() {
    package p 'validation: custom interactive'
    echo 0.2 >p/.timelimit
    add_case p sample/1 '21 hidden-word' ''
    mkdir p/output_validators
    cat >p/output_validators/talk.c <<'END'
#include <time.h>
int main(int count, char **words) {
    int n, got;
    fscanf(fopen(words[1], "r"), "%d", &n);
    printf("%d\n", n);
    fflush(stdout);
    while (scanf("%d", &got) == 1) {
        if (got != 1)
            return got == 0 ? 0 : got == 2 * n ? 42 : 43;
        nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
        while (clock() < CLOCKS_PER_SEC / 2)
            ;
        puts("1");
        fflush(stdout);
    }
    return 43;
}
END
    mkdir p/data/secret
    cp p/data/sample/* p/data/secret
}

# gets VERDICT STATEMENTS [OPTION]...
gets() {
    printf '#define SAY(x) (printf("%%d\\n", x), fflush(stdout))\nint main(void) { int n; scanf("%%d", &n); %s }\n' "$2" >talker.c
    judge_to_file p talker.c --jobs 1 "${@:3}"
    holds ".verdict == \"$1\""
}

# bats test_tags=plain
@test "an interactive run gets its verdict in the format's order" {
    doubling_package
    gets AC 'SAY(2 * n);'
    gets WA 'SAY(5); for (;;);' --no-explain
    gets WA 'SAY(5); abort();' --no-explain
    gets WA 'return 0;' --no-explain
    gets WA 'fclose(stdout); scanf("%d", &n);' --no-explain
    gets RTE 'abort();' --no-explain
    gets RTE 'SAY(2 * n); return 1;' --no-explain
    gets TLE 'SAY(2 * n); for (;;);' --no-explain
    gets JE 'SAY(0); abort();'
    [ "$status" -eq 3 ]
}

# bats test_tags=plain
@test "a slow interactor costs the solution no time" {
    doubling_package
    rm -r p/data/sample
    gets AC 'int reply; SAY(1); scanf("%d", &reply); SAY(2 * n);'
}

@test "a wrong run shows the dialogue and never the input, and a forgotten flush is named" {
    doubling_package
    gets WA 'SAY(n + 1);'
    holds '.explanation.dialogue == "< 21\n> 22\n" and (tostring | contains("hidden-word") | not)'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    judge_to_file p talker.c --format text
    grep -q '> 22' report.json
    judge_to_file p talker.c --exam
    holds 'tostring | contains("> 22") | not'
    gets TLE 'printf("%d\n", 2 * n); scanf("%d", &n);'
    holds '(.message | contains("flush") and contains("newline") and contains("scanf")) and
           (.explanation.hint | contains("fflush(stdout)"))'
}

@test "problem.json takes a checker in testlib's convention" {
    testlib_problem p
    for pair in 4:AC 5:WA '"x"':WA -1:JE; do
        echo "print(${pair%:*})" >answer.py
        judge_to_file p answer.py --no-explain
        holds ".verdict == \"${pair#*:}\" and (.message | contains(\"jury\") | not)"
    done
    echo 'broken' >>p/check.c
    refuses 2 'check.c does not compile' run p answer.py
}

@test "a testlib interactor leaves a file for the checker" {
    testlib_problem p
    echo 'import sys; print(open(sys.argv[1]).read(), end="", flush=True); open(sys.argv[2], "w").write(input())' >p/talk.py
    jq '.interactor = {source: "talk.py", protocol: "testlib"}' p/problem.json >edited.json
    mv edited.json p/problem.json
    for pair in 2:AC 1:WA; do
        echo "print(int(input()) // 3 + ${pair%:*})" >answer.py
        judge_to_file p answer.py --no-explain
        holds ".verdict == \"${pair#*:}\""
    done
}

@test "problem.json takes an interactor whose cases have no answers" {
    doubling_package
    mkdir -p own/tests
    echo 21 >own/tests/1.in
    cp p/output_validators/talk.c own
    echo '{"tests": "tests", "interactor": "talk.c", "languages": ["python"]}' >own/problem.json
    echo 'print(2 * int(input()))' >double.py
    judge_to_file own double.py
    holds '.verdict == "AC"'
}

@test "a checker program judges what a declared problem prints, and its failures shrink" {
    mkdir p
    cat >p/problem.json <<'END'
{"title": "Any larger", "params": [{"name": "n", "type": "int", "values": [1, 1000]}],
 "returns": "text", "reference": "reference.c", "checker": "check.c",
 "samples": [{"input": {"n": 1}, "output": "2\n"}],
 "groups": [{"name": "some", "points": 100, "cases": [{"name": "big", "input": {"n": 900}}]}]}
END
    program p/reference.c 'printf("%d\n", a + 1);'
    echo 'int main(int c, char **w) { int n, got; fscanf(fopen(w[1], "r"), "%d", &n);
          return scanf("%d", &got) == 1 && got > n ? 42 : 43; }' >p/check.c
    program twice.c 'printf("%d\n", 2 * a + 1);'
    program fixed.c 'puts("50");'
    judge_to_file p twice.c
    holds '.verdict == "AC"'
    judge_to_file p fixed.c
    holds '.verdict == "WA" and .explanation.input.n == 50'
}

# bats test_tags=plain
@test "what a failing checker wrote reaches neither an exam nor Gradescope" {
    testlib_problem p
    echo 'print(-1)' >answer.py
    for option in --exam --format=gradescope; do
        "$JUDGE" run p answer.py "$option" >report.json 2>&1 || true
        grep -q 'exit status 3' report.json
        run ! grep 'the jury has' report.json
    done
}
