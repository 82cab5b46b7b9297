#!/usr/bin/env bats
# What a checker program's failure, and a package's derived limit, mean for a run.
load helpers
load package_helpers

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

@test "--input has the time limit that the cases have" {
    plain_build_only
    package p 'name: Slow'
    rm p/.timelimit
    add_case p secret/1 '1 2' 3
    mkdir -p p/submissions/accepted
    # The limit is five times as long as this takes, in whole seconds.
    program p/submissions/accepted/a.c 'while (clock() < 250000); printf("%d", a + b);'
    program endless.c 'for (;;);'
    judge_to_file p endless.c --input p/data/secret/1.in
    holds '.message | contains("limit of 2000 ms")'
}
