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

# bats test_tags=slow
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

# bats test_tags=plain
@test "in any class, Common mistakes, Failures and the figures equal the table" {
    local kinds=("" leak realloc "leak realloc" size "size realloc" "size leak" typo) seed i
    mkdir one
    echo 3 >one/1.in
    echo 6 >one/1.out
    printf '{"problems": [{"problem": "%s", "points": 10}, {"problem": "one", "files": ["one.c"]}]}' \
        "$STACK" >lab.json
    for seed in 1 2; do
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

@test "five alike files are one cluster, and leave room for the next" {
    local name
    for name in a b c d e; do
        stack in/$name/stack.c
        echo "// $name" >>in/$name/stack.c
    done
    # Among equals, the shorter programs come later.
    program in/x/stack.c "x * x / 2 + (x > 3 ? x % 7 : -x) - (x & 1) * (x | 4) + !x"
    put in/x/stack.c in/y/stack.c
    grade "$STACK" in
    page_has out/index.html "100% alike a, b, c and 2 more"
    page_has out/index.html "100% alike x and y"
    same "$(grep -c '% alike' out/index.html)" 2
    grep -F '<a href="work/e.html" dir="auto">e</a>' out/index.html
}

@test "the table has the marks, and To do the rows that are left to fill in" {
    put "$RIGHT" in/{ada,bo}/a.c
    printf '{"problems": [{"problem": "%s"}], "marks": [{"name": "style", "points": 20}]}' "$ONE" >lab.json
    adjust ada,style,15,,,,
    grade lab.json in
    counts_agree
    page_has out/index.html "ada Files 45/50 30 Accepted identical 15/20"
    page_has out/index.html "bo Files Awaits marks 30 Accepted identical –/20"
    sed -n '/<pre class="block"/,/<\/pre>/p' out/index.html | grep ^bo,style,
    holds '.figures["Files held"] == 0'
}

@test "each link leads somewhere, and a file that To do offers is one click away" {
    stack in/ada/stack.c
    stack in/ada/v2/stack.c size
    stack known/stack.c
    put known/stack.c in/s{0..10}/stack.c
    grade "$STACK" in --against known
    page_has out/index.html "Read stack.c · v2/stack.c · all their files"
    page_has out/index.html "Like earlier or known work"
    page_has out/index.html "100% like known/stack.c: ada, s0, s1 and 9 more"
    page_has out/index.html "s9 100%"
    local page anchor count=0
    while IFS='#' read -r page anchor; do
        grep -q "${anchor:+id=\"$anchor\"}" "out/${page:-index.html}"
        [[ $page != work/* || -z $anchor ]] || count=$((count + 1))
    done < <(grep -oP ' href="\K[^"]*' out/index.html)
    same $count 2
}
