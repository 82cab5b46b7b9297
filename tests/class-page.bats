#!/usr/bin/env bats
# What the class report counts and lists. pages.bats has what needs a browser.

load helpers
load fixtures/class/helpers

STACK=$ROOT/examples/problems/stack

# stack FILE FAULT...: the example's right answer, with those faults.
stack() {
    local file=$1 fault script=
    local -A edits=(
        [leak]='/free(top);/d'
        [realloc]='s/malloc(/realloc(NULL, /'
        [size]='/size--/d'
        [overrun]='s/stack->size++;/static int seen[4]; seen[++stack->size << 26] = item;/'
        [typo]='s/return true/return ture/')
    for fault in "${@:2}"; do script+="${edits[$fault]};"; done
    mkdir -p "$(dirname "$file")"
    sed "$script" "$STACK/submissions/accepted/linked/stack.c" >"$file"
}

# The page's lists agree with its table, and are left in report.json.
counts_agree() {
    touch errors.txt
    /usr/bin/python3 "$FIXTURES/pages/counts.py" out >report.json
}

@test "Common mistakes counts every broken rule and each crash's cause, and a group's title has all" {
    stack in/a/stack.c realloc
    stack in/b/stack.c realloc leak
    stack in/c/stack.c realloc leak
    stack in/d/stack.c realloc size
    stack in/e/stack.c realloc size leak
    for name in f g h; do stack in/$name/stack.c overrun; done
    "$JUDGE" grade "$STACK" in --out out >/dev/null
    counts_agree
    holds '.stack.mistakes | .["broke the rule no-calls"] == 5 and .["went outside an array"] == 3'
    holds '.stack.failures | any(startswith("3 students went outside an array"))
        and any(. == "2 students broke the rule no-calls and broke the rule no-leaks")'
}

@test "in any class, Common mistakes, Failures and the figures equal the table" {
    local kinds=("" leak realloc "leak realloc" size "size realloc" "size leak" typo) seed i
    mkdir one
    echo 3 >one/1.in
    echo 6 >one/1.out
    printf '{"problems": [{"problem": "%s", "points": 10}, {"problem": "one", "files": ["one.c"]}]}' \
        "$STACK" >lab.json
    for seed in 1 2 3; do
        RANDOM=$seed
        rm -rf in
        adjust
        for ((i = 0; i < 50; i++)); do
            # shellcheck disable=SC2086 # a word a fault
            stack in/s$i/stack.c ${kinds[RANDOM % ${#kinds[@]}]}
            # There are enough ways to be wrong for the list to fold.
            ((RANDOM % 5 == 0)) || program in/s$i/one.c $((RANDOM % 18))
            case $((RANDOM % 8)) in
            0) echo "s$i,stack,7,,,," ;;
            1) echo "s$i,one,,5,,," ;;
            2) echo "s$i,,50,,,," && rm in/s$i/stack.c && echo >in/s$i/stack.zip ;;
            3) echo "s$i,stack,3,,,," && rm in/s$i/stack.c && echo >in/s$i/stack.zip ;;
            esac >>out/adjustments.csv
        done
        grade lab.json in
        counts_agree
        holds '(.stack.mistakes | length) >= 2 and (.one.failures | length) >= 10'
    done
    grep -q '<details class="rest">' out/index.html
}

@test "a file that is settled is not held, and a grade by hand is in no pass rate" {
    put "$RIGHT" in/{ada,bo,cy,di}/a.c
    put "$PARTLY" in/{bo,cy,di}/b.c
    adjust bo,1,20,,,, cy,,20,,,,
    grade "$ONE" in
    counts_agree
    holds '.figures["Files held"] == 1'
    page_has out/index.html "of the 1 that the tests graded"
    run -1 grep -E '<b>[0-9]{1,2}%</b>' out/index.html
    page_has out/index.html "di problem 1 several files fit"
    page_has out/index.html "di,1,,,,a.c, or di,1,,,,b.c,"
}
