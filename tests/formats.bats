#!/usr/bin/env bats
# JUnit, TAP and Gradescope, each read by a parser of its own, and the Gradescope autograder.

# bats file_tags=plain
load helpers

TWICE=$FIXTURES/twice

# in_all_formats STATUS ARGUMENT...: writes report.xml, report.tap and report.json.
in_all_formats() {
    local wanted=$1 pair status
    shift
    for pair in junit:xml tap:tap gradescope:json; do
        status=0
        "$JUDGE" run "$@" --format "${pair%:*}" >"report.${pair#*:}" 2>errors.txt || status=$?
        [ "$status" -eq "$wanted" ]
    done
}

xml_holds() {
    [ "$(xmllint --xpath "boolean($1)" report.xml)" = true ] || { cat report.xml && false; }
}

# proves STATUS TEXT: prove reads report.tap without a parse error, and says TEXT.
proves() {
    run "-$1" prove --norc --exec cat report.tap
    [[ $output == *"$2"* && $output != *"Parse errors"* ]]
}

@test "an accepted solution passes in every format" {
    in_all_formats 0 "$TWICE" "$TWICE/reference.c"
    xml_holds 'count(//testcase) = 3 and not(//testcase/*) and //property[@name="score"]/@value = 100'
    proves 0 "Tests=3"
    holds '.score == 100 and ([.tests[].score] | add) == 100 and all(.tests[]; .status == "passed")'
}

@test "every rejection fails in every format" {
    local name file verdict options
    for name in wa-extra-token rte-null tle-loop mle-heap ole-flood sv-system ce-syntax; do
        file=$FIXTURES/verdicts/$name.c verdict=${name%%-*}
        read -ra options <<<"$(sed -n 's|^// options: ||p' "$file")"
        in_all_formats 1 "$TWICE" "$file" --no-explain "${options[@]}"
        xml_holds "//failure[@type='${verdict^^}'] and not(//error)"
        proves 1 "Result: FAIL"
        grep -qx "  verdict: ${verdict^^}" report.tap
        holds ".score == 0 and .extra_data.verdict == \"${verdict^^}\"
            and all(.tests[]; .status == \"failed\")"
    done
}

@test "a judge error is no grade and no failure of the student's" {
    XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/absent in_all_formats 3 "$TWICE" "$TWICE/reference.c"
    xml_holds '//error[@type="JE"] and not(//failure) and not(//property[@name="score"])'
    run ! prove --norc --exec cat report.tap
    [[ $output == *"Further testing stopped"*"Judge error"* ]]
    holds '(has("score") or has("tests") | not) and (.output | contains("no grade"))'
}

@test "the counts add up, and the hint comes through" {
    cp -R "$TWICE" many
    chmod -R u+w many
    jq '.groups[0].cases[0].count = 3' "$TWICE/problem.json" >many/problem.json
    echo 'int main(void) { puts("42"); int n; scanf("%d", &n); if (n != 21) puts("?"); }' >42.c
    in_all_formats 1 many 42.c
    xml_holds '//testsuite[@tests = count(testcase) and @failures = count(*/failure)
        and @skipped = count(*/skipped) and @skipped = 2] and contains((//failure)[1], "Hint:")'
    proves 1 "skipped subtests"
    grep -q '^# Hint:' report.tap
    holds '(.tests[0].output | contains("Hint:")) and ([.tests[].max_score] | add) == 100
        and .tests[1].status == "passed"'
}

@test "an exam gives nothing away in any format" {
    in_all_formats 1 "$TWICE" "$FIXTURES/verdicts/wa-extra-token.c" --exam
    [ "$(grep -l 'wrong answer' report.* | wc -l)" -eq 3 ]
    run -1 grep -E 'expected|42 0|Hint|n = ' report.xml report.tap report.json
}

@test "a student's text stays text" {
    local name=$'<b>"&\nok 98\n.c'
    cp "$FIXTURES/pages/hostile.c" "$name"
    in_all_formats 1 "$TWICE" "$name"
    xml_holds 'not(//img | //b) and contains(//system-out, "</pre><img src=x>]]>")'
    proves 1 "Tests: 3 Failed: 2"
    holds '[., .tests[]] | all(.output_format == "text")'
    holds '.tests[0].output | contains("<img src=x>") and (contains("\u001b") | not)'
}

# Lays out what Gradescope would, with the judge under test in place of the one setup.sh builds.
deploy() {
    export AUTOGRADER="$PWD/auto grader"
    rm -rf "$AUTOGRADER"
    local problems=()
    while [[ $# -gt 0 && $1 != -* ]]; do problems+=("$1") && shift; done
    "$ROOT/scripts/gradescope-zip" "${problems[@]}" autograder.zip "$@"
    mkdir -p "$AUTOGRADER"/{submission,results,judge/bin}
    unzip -q autograder.zip -d "$AUTOGRADER/source"
    ln -s "$JUDGE" "$AUTOGRADER/judge/bin/judge"
    mkdir -p "$XDG_CACHE_HOME"
    ln -s "$XDG_CACHE_HOME" "$AUTOGRADER/cache"
    ln -sf "$AUTOGRADER/results/results.json" report.json
    ln -sfn "$AUTOGRADER/submission" submission
}

autograde() {
    "$AUTOGRADER/source/run_autograder" 2>errors.txt
}

@test "the autograder stands alone, and passes its options on" {
    deploy 174 --exam
    [ -x "$AUTOGRADER/source/setup.sh" ]
    # The Makefile only complains if it misses a folder whose files it builds in.
    make -n -C "$AUTOGRADER/source/judge" install >/dev/null 2>complaints
    [ ! -s complaints ]
    cp "$ROOT/problems/174/submissions/wrong_answer/zero-border.c" submission/
    autograde
    holds '.extra_data.verdict == "WA" and (tostring | contains("expected") | not)'
}

@test "the autograder gives each unit test its points" {
    deploy "$ROOT/examples/problems/unit" --no-explain
    cp "$ROOT"/examples/problems/unit/submissions/wrong_answer/*/clock.c submission/
    autograde
    holds '.score == 80 and [.tests[1:][].score] == [20, 20, 20, 0, 20]'
}

@test "the autograder judges the files that belong together, or asks again" {
    deploy "$TWICE"
    autograde
    holds '.score == 0 and (.output | contains("there is no source file"))'

    mkdir -p submission/{__MACOSX,"my lab"}
    touch submission/{__MACOSX/a.c,._a.c,report.pdf}
    echo '#define TWO 2' >"submission/my lab/two.h"
    printf '#include "two.h"\nint scale(int, int);\nint twice(int n) { return scale(TWO, n); }\n' \
        >"submission/my lab/-a.c"
    echo 'int scale(int a, int b) { return a * b; }' >"submission/my lab/util.c"
    autograde
    holds '.score == 100'

    truncate -s 2M "submission/my lab/-a.c"
    autograde
    holds '.score == 0 and (.output | startswith("Nothing was judged") and contains("-a.c"))'
}

@test "--file picks the solution, and a failing host leaves no grade" {
    deploy "$TWICE" --file twice.c
    touch submission/scratch.c
    cp "$TWICE/reference.c" submission/twice.c
    autograde
    holds '.score == 100'
    install -D "$TWICE/reference.c" 'submission/"old"/twice.c'
    autograde
    holds '.score == 0 and (.output | contains("(\"old\"/twice.c, twice.c)"))'
    rm -r 'submission/"old"'
    rm "$AUTOGRADER/cache"
    TMPDIR=$PWD/absent run -3 autograde
    [ -z "$(ls "$AUTOGRADER/results")" ]
}

@test "one autograder adds up several problems, and one that is missing costs only its own points" {
    mkdir again
    echo 1 >again/1.in
    echo one >again/1.out
    deploy "$TWICE" again --no-explain
    mkdir submission/again
    cp "$TWICE/reference.c" submission/twice.c
    autograde
    holds '.score == 100 and (.output | contains("again: Nothing was judged"))'
    printf '#include <stdio.h>\nint main(void) { puts("one"); }\n' >submission/again/again.c
    autograde
    holds '.score == 200 and ([.tests[].score] | add) == 200
        and ([.tests[].name] | contains(["twice: all", "again: tests"]))'
}

@test "each autograder draws a seed of its own, unless it is given one" {
    local first
    deploy "$TWICE"
    first=$(grep -oE "'--seed' '[0-9]{4,}'" "$AUTOGRADER/source/settings")
    deploy "$TWICE"
    run -1 grep -F -- "$first" "$AUTOGRADER/source/settings"
    deploy "$TWICE" --seed=7
    grep -qx "options=('--seed=7')" "$AUTOGRADER/source/settings"
    "$JUDGE" run "$TWICE" "$TWICE/reference.c" --format gradescope 2>&1 >/dev/null | grep -q 'default seed'
}

@test "a held result has no score in any format, and the autograder's total has none" {
    mkdir again
    echo 1 >again/1.in
    printf 'caf\xe9\n' >again/1.out
    echo 'int main(void) { puts("café"); }' >again.c
    in_all_formats 1 again again.c --no-explain
    xml_holds 'not(//property[@name="score"])'
    holds '(has("score") or has("tests") | not) and (.output | contains("no grade until"))'
    deploy "$TWICE" again --no-explain
    cp "$TWICE/reference.c" submission/twice.c
    cp again.c submission/
    autograde
    holds '(has("score") or has("tests") | not) and (.output | contains("again: This has no grade"))'
    cp -R again more
    deploy again more --no-explain
    cp again.c submission/again.c
    cp again.c submission/more.c
    autograde
    holds '(has("score") | not) and (.output | contains("more: This has no grade"))'
}

@test "without Landlock the autograder grades only if --weak-sandbox was chosen" {
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o deny
    local without_landlock=(./deny landlock_create_ruleset 38 --)
    deploy "$TWICE"
    cp "$TWICE/reference.c" submission/
    run -3 "${without_landlock[@]}" "$AUTOGRADER/source/run_autograder"
    [[ $output == *--weak-sandbox* && ! -e report.json ]]

    deploy "$TWICE" --weak-sandbox
    cp "$TWICE/reference.c" submission/
    "${without_landlock[@]}" "$AUTOGRADER/source/run_autograder"
    holds '.score == 100 and (.tests[0].output | contains("Weak sandbox"))'
}

@test "gradescope-zip names a slip and writes nothing" {
    local script=$ROOT/scripts/gradescope-zip
    run -2 "$script" absent out.zip
    [[ $output == *"absent is not a problem"* ]]
    run -2 "$script" "$TWICE" out.zip --exma
    [[ $output == *"did you mean --exam"* ]]
    mkdir lone
    cp "$TWICE/problem.json" lone/
    run -2 "$script" lone out.zip
    [[ $output == *"cannot read lone/reference.c"* ]]
    run -2 "$script" "$TWICE" "$TWICE" out.zip
    [[ $output == *"two problems would both judge twice"* && ! -e out.zip ]]
}
