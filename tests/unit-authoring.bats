#!/usr/bin/env bats
# The author's tools and the report's formats, on a problem of unit tests.

load helpers

RIGHT=p/submissions/accepted/remainders
WRONG=p/submissions/wrong_answer/negative-remainder

# example [JQ_FILTER]
example() {
    "$JUDGE" new p --kind unit >/dev/null
    jq "${1:-.}" p/problem.json >edited.json
    mv edited.json p/problem.json
}

@test "verify tries the mutants, and fails when a right solution fails a test" {
    example
    echo 'int clock_add(int time, int minutes) { return 0; }' >"$WRONG/clock.c"
    echo 'int clock_add(int time, int minutes) { return time + minutes; }' >"$RIGHT/clock.c"
    run -1 "$JUDGE" verify p
    [[ $output == *'gets WA, not AC'*test_afternoon_hour* ]]
    printf '%s\n' '#include <assert.h>' 'int clock_add(int, int);' \
        'void test_nothing_added(void) { assert(clock_add(7, 0) == 7); }' >p/t.c
    echo '{"unit": {"sources": ["t.c"]}}' >p/problem.json
    "$JUDGE" verify p >report.json
    holds '.skipped == [] and any(.mutants.not_told_apart[]; .from == "+" and .to == "-")'
    rm -r p/submissions
    "$JUDGE" verify p >report.json
    holds '.skipped[0].reason | contains("no solution")'
}

@test "a handout has only the public files of tests" {
    example
    "$JUDGE" handout p --out h >report.json
    holds 'any(.notes[]; contains("leaves out the hidden tests in test_edges.c"))'
    run ! grep -r 'test_wraps\|test_edges\|1440' h
    [ "$(grep '#include' h/clock.c)" = '#include "clock.h"' ]
    judge_to_file h h --no-explain
    holds '[.cases[].verdict] == ["WA", "WA"]'
}

@test "a handout whose public tests need a hidden runner is refused" {
    mkdir -p p/sample
    printf '%s\n' '#include <check.h>' 'START_TEST(test_one) { ck_assert(1); } END_TEST' \
        'void add(TCase *tests) { tcase_add_test(tests, test_one); }' >p/sample/a.c
    printf '%s\n' '#include <check.h>' 'void add(TCase *);' 'int main(void) { return 0; }' >p/main.c
    echo '{"unit": {"sources": ["sample/a.c", "main.c"]}}' >p/problem.json
    refuses 2 'does not work without its hidden files' handout p --out h
}

@test "verify fails when the tests notice no mutant" {
    example '.unit = {sources: ["t.c"]}'
    printf '%s\n' '#include <assert.h>' 'void test_sum(void) { assert(1 + 1 == 2); }' >p/t.c
    run -1 "$JUDGE" verify p
    [[ $output == *'the cases notice none of'* ]]
}

@test "a handout with no public test checks only the build" {
    example '.unit.sources = ["test_edges.c"]'
    "$JUDGE" handout p --out h >report.json
    holds 'any(.notes[]; contains("checks only that the code builds"))'
    run ! grep -r 'test_wraps\|1440' h
    judge_to_file h "$WRONG"
    holds '[.cases[] | .name, .verdict] == ["unit/test_only_that_it_builds", "AC"]'
}

@test "under show all, a handout grades as the problem does" {
    example '.show = "all" | .unit.points = {"test_wraps_backwards": 35}'
    "$JUDGE" handout p --out h
    judge_to_file h "$WRONG" --no-explain
    holds '.score == 65'
}

@test "Gradescope and JUnit have each test with its points" {
    example '.show = "verdicts" | .unit.points = {"test_wraps_*": 25}'
    judge_to_file p "$WRONG" --no-explain --format gradescope
    holds '.score == 75 and [.tests[1:][] | .score] == [16.67, 16.66, 25, 0, 16.67]'
    holds '.tests[4] | .name == "unit/test_wraps_backwards" and .max_score == 25 and .status == "failed"'
    run ! grep 1439 report.json
    run -1 "$JUDGE" run p "$WRONG" --no-explain --format junit
    grep 'test_wraps_backwards.*"score" value="0".*"max_score" value="25".*<failure' <<<"$output"
    echo 'not C' >clock.c
    judge_to_file p clock.c --format gradescope
    holds '.tests[1:] | length == 5 and all(.score == 0) and (map(.max_score) | add | round) == 100'
}

@test "a changed test is graded again, and export is refused" {
    example
    mkdir class
    cp -r "$WRONG" class/ann
    "$JUDGE" grade p class --out results --seed 1
    grep ',80,WA' results/grades.csv
    sed -i '/clock_add(0, -1)\|-3 \* 1440/d' p/test_edges.c
    "$JUDGE" grade p class --out results --seed 1
    grep ',100,AC' results/grades.csv
    refuses 2 'has unit tests' export p --out package
}
