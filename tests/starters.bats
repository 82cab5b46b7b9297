#!/usr/bin/env bats
# The files that `judge starter` prints.

load helpers

@test "a text problem's starter is a program that the strictest flags accept" {
    mkdir -p p/tests
    echo 1 >p/tests/1.in
    echo 2 >p/tests/1.ans
    jq -n '{title: "Ends a comment */ early", tests: "tests",
            build: {flags: ["-ansi", "-pedantic", "-Wall", "-Wextra", "-Werror"]}}' >p/problem.json
    "$JUDGE" starter p >starter.c
    judge_to_file p starter.c --no-explain
    holds '.verdict == "WA" and .form == "program"'
    refuses 2 "problem p does not take C++" starter p --language c++
    refuses 2 '--form function needs a problem that declares' starter p --form function
}
