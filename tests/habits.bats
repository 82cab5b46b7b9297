#!/usr/bin/env bats
# Real solutions are not tidy. Each file in fixtures/habits is a correct solution with one habit,
# and the number that starts its name is its problem.

# bats file_tags=plain
load helpers

# Judges a habit file and leaves the report in report.json.
judge_habit() {
    local file=$FIXTURES/habits/$1 name=${1##*/}
    shift
    "$JUDGE" run "$ROOT/problems/${name%%-*}" "$file" "$@" >report.json || true
}

# Every habit file of problem $1 is accepted, as a program exactly when its name ends in -program.
check_habits() {
    local file form got failures=0
    for file in "$FIXTURES/habits/$1"-*.c; do
        form=function
        [[ $file != *-program.c ]] || form=program
        judge_habit "${file##*/}" --no-explain
        got=$(jq -r '"\(.verdict) \(.form) \(.score)"' report.json)
        if [[ $got != "AC $form 100" ]]; then
            echo "${file##*/}: expected AC $form 100, got $got"
            jq -r '.message, .compile.log' report.json
            failures=$((failures + 1))
        fi
    done
    ((failures == 0))
}

@test "every habit in a solution to 64 is accepted unchanged" {
    check_habits 64
}

# bats test_tags=slow
@test "every habit in a solution to 174 is accepted unchanged" {
    check_habits 174
}

@test "a void main is accepted with a note" {
    judge_habit 64-void-main-program.c
    jq -e '.verdict == "AC" and any(.notes[]; contains("void main"))' report.json
}

@test "a local header that was not handed in is a compile error that names it" {
    judge_habit rejected/64-missing-header.c
    jq -e '.verdict == "CE" and (.message | contains("my_utils.h"))' report.json
}

@test "two versions of the function are a compile error that says so" {
    judge_habit rejected/174-two-versions.c
    jq -e '.verdict == "CE" and (.message | test("twice|two |more than once"))' report.json
    jq -e '.message | contains("calculateMinimumHP")' report.json
}

@test "Visual Studio's own headers are at hand, whether or not stdafx.h was handed in" {
    mkdir tests Sum
    echo '1 2' >tests/1.in
    echo 3 >tests/1.out
    cat >Sum/Sum.c <<'EOF'
#include "stdafx.h"
int _tmain(int argc, _TCHAR *argv[]) {
    int a, b;
    scanf(_T("%d %d"), &a, &b);
    printf("%d\n", a + b + EXTRA);
}
EOF
    echo '#include "stdafx.h"' >Sum/stdafx.c
    printf '#include "targetver.h"\n#include <tchar.h>\n#define EXTRA 0\n' >Sum/stdafx.h
    echo '#include <SDKDDKVer.h>' >Sum/targetver.h
    judge_to_file tests Sum --no-explain
    holds '.verdict == "AC"'
    sed 's/ + EXTRA//' Sum/Sum.c >alone.c
    judge_to_file tests alone.c --no-explain
    holds '.verdict == "AC"'
}

# bats test_tags=slow
@test "a static function in C++ counts only if it is compiled, though the library has its name" {
    mkdir abs
    jq '.function = "abs" | .samples[0].output = 21' "$FIXTURES/twice/problem.json" >abs/problem.json
    echo 'int abs(int n) { return n; }' >abs/reference.c
    printf '#ifdef LOCAL\nstatic int abs(int n) { return n; }\n#endif\n' >disabled.cpp
    judge_to_file abs disabled.cpp --no-explain
    holds '.verdict == "CE"'
    echo 'static long abs(unsigned long n) { return ::abs((int)n) + 1; }' >wider.cpp
    judge_to_file abs wider.cpp --no-explain
    holds '.verdict == "WA"'
}
