#!/usr/bin/env bats
# Checker programs, which a package calls output validators.
load helpers
load package_helpers

@test "a custom validator decides, and its judge message reaches no student" {
    package p 'validation: custom' 'validator_flags: 7'
    add_case p secret/1 '1 2' 3
    mkdir -p p/output_validators/any
    echo 'enum { ACCEPT = 42, REJECT = 43 };' >p/output_validators/any/codes.h
    cat >p/output_validators/any/main.c <<'END'
#include "codes.h"
static FILE *feedback(const char *folder, const char *name) {
    char path[200];
    sprintf(path, "%s%s", folder, name);
    return fopen(path, "w");
}
int main(int count, char **words) {
    int a, answer, got;
    fscanf(fopen(words[1], "r"), "%d", &a);
    fscanf(fopen(words[2], "r"), "%d", &answer);
    scanf("%d", &got);
    if (got == a + answer + atoi(words[4]))
        return ACCEPT;
    fprintf(feedback(words[3], "judgemessage.txt"), "the secret\nis 11\n");
    fprintf(feedback(words[3], "teammessage.txt"), "aim higher\n");
    fprintf(stderr, "the secret is 11\n");
    if (got == 1)
        abort();
    return got ? REJECT : 0;
}
END
    for number in 0 1 3 11; do echo "print($number)" >"$number.py"; done
    judge_to_file p 11.py
    holds '.verdict == "AC"'
    judge_to_file p 3.py
    holds '.verdict == "WA" and (.message | endswith("aim higher")) and
           .cases[0].judge_message == "the secret is 11"'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    for option in --exam --format={text,gradescope,junit,tap}; do
        judge_to_file p 3.py "$option"
        [ "$status" -eq 1 ]
        run ! grep 'secret is' report.json
    done
    for broken in 0.py 1.py; do
        judge_to_file p "$broken"
        [ "$status" -eq 3 ]
        holds '.verdict == "JE" and .score == null and (del(.judge_message) | tostring | contains("secret is") | not) and
               .judge_message == "on case secret/1, its standard error ends: the secret is 11"'
    done

    mkdir -p class/ada class/bo
    cp 3.py class/ada
    cp 11.py class/bo
    cp 0.py class/cy.py
    run -3 "$JUDGE" grade p class --out results
    grep -q 'error ends: the secret' results/results.jsonl
    grep -q 'secret is 11' results/results.jsonl
    grep -rq 'aim higher' results/feedback
    run ! grep -r 'secret is' results/feedback
}

@test "a validator is confined, and may be a folder of Python" {
    package p 'problem_format_version: 2025-09'
    add_case p secret/1 '' ''
    echo private >private.txt
    mkdir p/output_validator
    echo "PATH = '$PWD/private.txt'" >p/output_validator/place.py
    cat >p/output_validator/__main__.py <<'END'
import sys
from place import PATH
try:
    open(PATH).read()
except OSError:
    sys.exit(42)
sys.exit(43)
END
    echo pass >nothing.py
    run python3 -B p/output_validator
    [ "$status" -eq 43 ]
    judge_to_file p nothing.py
    holds '.verdict == "AC"'
}

@test "a validator may be a Python module, and has its data files" {
    package p 'problem_format_version: 2025-09'
    add_case p secret/1 '' ''
    mkdir p/output_validator
    echo 'RIGHT = 42' >p/output_validator/__init__.py
    echo 3 >p/output_validator/words.txt
    echo 'import os; WORDS = open(os.path.join(os.path.dirname(__file__), "words.txt")).read()' >p/output_validator/rules.py
    printf '%s\n' 'import sys' 'from . import RIGHT' 'from .rules import WORDS' \
        'sys.exit(RIGHT if sys.stdin.read() == WORDS == open("words.txt").read() else 43)' >p/output_validator/__main__.py
    for pair in 3:AC 4:WA; do
        echo "print(${pair%:*})" >answer.py
        judge_to_file p answer.py --no-explain
        holds ".verdict == \"${pair#*:}\""
    done
}

# earns FIRST SECOND FILTER: for a program that prints these on the two cases of ./p.
earns() {
    echo "print(['$1', '$2'][int(input())])" >answer.py
    judge_to_file p answer.py --no-explain
    holds "$3"
}

two_cases() {
    mkdir -p p/tests
    for i in 0 1; do echo "$i" | tee "p/tests/$i.in" >"p/tests/$i.ans"; done
}

@test "testlib's partial credit gives a case that share of its points" {
    two_cases
    echo '{"tests": "tests", "languages": ["python"], "checker": {"source": "check.c", "protocol": "testlib"}}' >p/problem.json
    cat >p/testlib.h <<'END'
#ifndef PC_BASE_EXIT_CODE
#define PC_BASE_EXIT_CODE 0
#endif
#define _pc(n) (fprintf(stderr, "partially correct (%d) secret\n", n), PC_BASE_EXIT_CODE + n)
#define quitp(x) (fprintf(stderr, "points %g secret\n", x), 7)
END
    cat >p/check.c <<'END'
#include "testlib.h"
int main(int count, char **words) {
    char how;
    double x;
    fscanf(fopen(words[2], "r"), "%c %lf", &how, &x);
    return how == 'c' ? _pc((int)x) : how == 'p' ? quitp(x) : (int)x;
}
END
    earns 'c 0' 'p 0' '.verdict == "WA" and .score == 0'
    earns 'c 100' 'p 1' '.verdict == "AC" and .score == 100'
    earns 'c 2' 'p 0.5' '.verdict == "AC" and .score == 26 and any(.notes[]; contains("part of the points"))'
    [ "$status" -eq 1 ]
    judge_to_file p answer.py --exam
    run ! grep secret report.json
    for wrong in 'c 101' 'c 206' 'p 2' 'x 7' 'x 100'; do
        earns "$wrong" 'x 0' '.verdict == "JE"'
    done
    jq '.groups = [{name: "tests", points: 10, scoring: "all"}]' p/problem.json >edited.json
    mv edited.json p/problem.json
    earns 'c 80' 'p 0.5' '.score == 5'
    refuses 2 'by quitp' export p --out out
}

@test "an interactor's partial credit waits for the program, and no checker gives it back" {
    two_cases
    echo '{"tests": "tests", "languages": ["python"], "checker": "yes.py",
           "interactor": {"source": "talk.py", "protocol": "testlib"}}' >p/problem.json
    echo 'raise SystemExit(42)' >p/yes.py
    echo 'import sys; print("points 0.25", file=sys.stderr); sys.exit(7)' >p/talk.py
    echo 'import sys, time; sys.stdin.read(); time.sleep(0.1)' >late.py
    judge_to_file p late.py
    holds '.verdict == "AC" and .score == 25'
}

@test "score_multiplier.txt gives a case that share of its points, and score.txt needs a package" {
    two_cases
    echo '{"tests": "tests", "languages": ["python"], "checker": "check.py"}' >p/problem.json
    cat >p/check.py <<'END'
import sys
how, number = input().split()
with open(sys.argv[3] + ("score.txt" if how == "points" else "score_multiplier.txt"), "w") as file:
    file.write(number)
sys.exit(43 if how == "wrong" else 42)
END
    earns 'share 0.5' 'share 1' '.verdict == "AC" and .score == 75'
    earns 'share 0.5' 'wrong 1' '.verdict == "WA" and .score == 25'
    earns 'share 1.5' 'share 1' '.verdict == "JE"'
    earns 'points 0' 'share 1' '.verdict == "JE" and (.message | contains("score.txt"))'
    refuses 2 'by score_multiplier.txt' export p --out out
}

@test "a validator that problem.yaml does not ask for is used, refused or warned of" {
    package p 'difficulty: 5'
    add_case p secret/1 '' 1
    mkdir p/output_validators
    echo 'import sys; sys.exit(42 if sys.argv[4:] == ["a=b", "c"] else 43)' >p/output_validators/any.py
    echo 'descripton: easy' >p/data/testdata.yaml
    echo 'print(2)' >two.py
    judge_to_file p two.py --no-explain
    holds '.verdict == "WA" and (.review[0] | contains("output_validators/ is not used"))'
    "$JUDGE" verify p >report.json
    holds '.passed and (.warnings | length == 3 and (.[0] | contains("is not used"))
           and (.[1] | contains("\"difficulty\"")) and (.[2] | contains("mean \"description\"")))'
    rm p/problem.yaml
    refuses 2 'a checker or an interactor' run p two.py
    printf '%s\n' "special_compare='any'" 'special_compare_args = "a=b c"' >p/domjudge-problem.ini
    judge_to_file p two.py
    holds '.verdict == "AC"'
    echo 'special_run=any' >>p/domjudge-problem.ini
    refuses 2 'special_run names "any"' run p two.py
}

@test "a checker that breaks on a case after the group's first failure changes nothing" {
    testlib_problem p
    echo 35 >p/tests/2.in
    echo 3 >p/tests/2.ans
    jq '.groups = [{name: "tests", points: 100, scoring: "all"}]' p/problem.json >edited.json
    mv edited.json p/problem.json
    # The first case is slowly wrong, so that a second job reaches the one that breaks the checker.
    printf 'import time\nif input() == "12":\n    time.sleep(0.4)\n    print(5)\nelse:\n    print(-1)\n' >a.py
    judge_to_file p a.py --jobs 2 --no-explain
    holds '.verdict == "WA"'
    judge_to_file p a.py --jobs 2 --no-explain --all
    holds '.verdict == "JE"'
}
