# What a student reads: the score's parts, the teacher's marks and comments, and large answers.
# shellcheck disable=SC2016 # the backquotes are the judge's
load helpers
load fixtures/class/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p lab/tests
    echo 21 >lab/tests/1.in
    echo 42 >lab/tests/1.out
    echo '{"title": "Lab", "tests": "tests"}' >lab/problem.json
}

# comment LINE...: like adjust, with the column for lines.
comment() {
    mkdir -p out
    printf '%s\n' student,problem,score,add,line,comment "$@" >out/adjustments.csv
}

# line_has PAGE NUMBER TEXT: the markup of that line of a listing has the text.
line_has() {
    grep "^<li value=\"$2\"" "$1" | tee /dev/stderr | grep -qF -- "$3"
}

# canvas_has TEXT: the feedback for Canvas has it, however its lines are wrapped.
canvas_has() {
    unzip -p out/feedback.zip | sed 's|^//||' >canvas.txt
    page_has canvas.txt "$1"
}

@test "tests, rules and the teacher's points add up on one scale, and the rule's line is marked" {
    echo '{"title": "Lab", "tests": "tests",
        "rules": [{"rule": "no-calls", "names": ["rand"], "penalty": 20}]}' >lab/problem.json
    echo '{"problems": [{"problem": "lab", "points": 10}]}' >lab3.json
    program in/quillada_11_901_a.c '2 * x + 0 * rand()'
    sed -i '1a #include <stdlib.h>' in/*.c
    adjust 11,lab,,0.5,,,
    grade lab3.json in
    local page=out/feedback/11.html
    page_has $page "8.5/10"
    page_has $page "−2 for the rule no-calls."
    page_has $page "The tests gave 10 of 10. After the rules, that is 8. Your teacher added 0.50 points."
    run -1 page_has $page 100
    line_has $page 3 "This breaks the rule no-calls."
    same "$(grep -c '^<li.*class="warned"' $page)" 1
    canvas_has "tests AC 10/10 -2 for no-calls:"
}

@test "a leak on a hidden case marks no line" {
    echo '{"title": "Lab", "tests": "tests", "rules": [{"rule": "no-leaks", "penalty": 20}]}' >lab/problem.json
    program in/ada.c '2 * x + !strdup("a")'
    sed -i '1a #include <string.h>' in/ada.c
    grade lab in --exam
    page_has out/feedback/ada.html "−20 for the rule no-leaks."
    run -1 page_has out/feedback/ada.html "This breaks the rule"
}

@test "a comment without points is the teacher's, and a problem without work is missing" {
    put "$RIGHT" in/ada/1.c
    adjust 'ada,1,,,,,Neat' 'ada,,,,,,See me'
    grade "$ONE" "$TWO" in
    page_has out/feedback/ada.html "30/40 with 1 problem missing Your teacher's comment: See me"
    page_has out/feedback/ada.html "comment: Neat"
    page_has out/feedback/ada.html "Missing No grade no file for this problem"
}

@test "work that has no grade says why" {
    program in/ada/a.c '2 * x'
    program in/ada/b.c 'x + x'
    program in/bo/a.c '2 * x'
    grade lab in
    page_has out/feedback/ada.html "Ambiguous No grade several files fit: a.c, b.c"
}

@test "a comment stands at its line, on the page and in Canvas's text" {
    program in/quillada_11_901_a.c '2 * x'
    { yes '' | head -n 2500 && echo 'int far;' && yes '' | head -n 9 && echo 'int farther;'; } >>in/quillada_11_901_a.c
    comment '11,lab,,,2,Check <scanf>' '11,lab,,-1,a.c:2503,"No
globals"'
    grade lab in
    local page=out/feedback/11.html
    line_has $page 2 'id="comment-lab-1"><b>Your teacher:</b> <bdi>Check &lt;scanf&gt;'
    line_has $page 2503 'id="comment-lab-2"'
    grep -qF '<a href="#comment-lab-1"><bdi>a.c:2</bdi>' $page
    page_has $page "Your teacher took off 1 point. a.c:2503 No globals"
    run -1 page_has $page farther
    canvas_has "comment on a.c:2: | int main(void) {"
    canvas_has "comment on a.c:2503: | int far; No globals"
    same "$(unzip -p out/feedback.zip | grep -vc '^//')" 0
}

@test "a comment on a file that was not judged quotes its line, and nothing more of it" {
    program in/ada/a.c '2 * x'
    program in/bo/a.c '2 * x'
    printf 'My lab\r\nIt <never> fails.\r\nThe end\r\n' >in/ada/README
    comment 'ada,lab,,,README:2,Are you sure?'
    grade lab in
    page_has out/feedback/ada.html "Your teacher's comment on README:2 Are you sure? It &lt;never&gt; fails."
    run -1 page_has out/feedback/ada.html "The end"
}

@test "marks are on the page, and there is no total until all are given" {
    echo '{"problems": [{"problem": "lab", "points": 70}],
        "marks": [{"name": "style", "points": 20}, {"name": "report", "points": 10}]}' >lab3.json
    program in/quillada_11_901_a.c '2 * x'
    comment '11,style,15,,,Long lines'
    grade lab3.json in
    local page=out/feedback/11.html
    page_has $page "No total yet"
    page_has $page "style marked by your teacher 15/20"
    page_has $page "Long lines"
    page_has $page "report marked by your teacher Not marked yet, out of 10"
    canvas_has ": no total yet"
    comment '11,style,15,,,Long lines' '11,report,0,,,' '11,style,,,a.c:2,Split this'
    grade lab3.json in
    page_has $page "85/100"
    page_has $page "report marked by your teacher 0/10"
    line_has $page 2 "Split this"
    canvas_has "style: 15 of 20."
    canvas_has "report: 0 of 10."
}

@test "a Moodle group's page has the marks of the whole group, and no member's" {
    echo '{"problems": [{"problem": "lab", "points": 80}], "marks": [{"name": "style", "points": 20}]}' >lab3.json
    program "in/Team A_1_assignsubmission_file/a.c" '2 * x'
    program "in/Team B_2_assignsubmission_file/a.c" 'x + x'
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade' >roster.csv
    printf 'Participant %s,,100\n' '13,Ada,Team A' '14,Bo,Team B' >>roster.csv
    comment 'Team A,style,18,,,Tidy' '14,style,5,,,Private'
    grade lab3.json in --roster roster.csv
    unzip -p out/feedback.zip 'Team A*' >a.html
    unzip -p out/feedback.zip 'Team B*' >b.html
    page_has a.html "Team A 98/100"
    page_has a.html "18/20 Your teacher's comment: Tidy"
    page_has b.html "Team B 80/80"
    run -1 grep -E 'Private|No total yet' b.html
}

@test "backquotes in a remark of the listing are set as code" {
    program in/ada.c '2 * x'
    sed -i 's/&x/x/' in/ada.c
    "$JUDGE" grade lab in --out out >/dev/null
    grep -q '^<li value="2".*<p>.*<code>' out/feedback/ada.html
    run -1 grep '^<li.*`' out/feedback/ada.html
}

# bats test_tags=slow
@test "large trees are drawn where they differ" {
    mkdir tree in
    jq '.samples = [{input: {root: [range(100) | if . == 0 then . else null, . end], key: 100},
        output: [range(101) | if . == 0 then . else null, . end]}] | .params[0].length = [100, 100]' \
        "$ROOT/examples/problems/tree/problem.json" >tree/problem.json
    cp "$ROOT/examples/problems/tree/reference.c" tree
    echo 'struct TreeNode *plantKey(struct TreeNode *root, int key) { return root; }' >in/ada.c
    "$JUDGE" grade tree in --out out >/dev/null
    local page=out/feedback/ada.html
    page_has $page "only the part where they first differ is drawn. The way to it from the root is: "
    same "$(grep -c '<g class="marked">' $page)" 2
    grep -q '<g class="marked">.*>NULL</text>' $page
    (($(grep -c '</text>' $page) <= 14))
}

# bats test_tags=slow
@test "a bound that only the most extreme input passes is recognised" {
    judge_to_file "$ROOT/problems/174" "$ROOT/problems/174/submissions/wrong_answer/low-ceiling.c"
    holds '.explanation.mistake == "searched up to too low a ceiling"'
    judge_to_file "$ROOT/problems/64" "$ROOT/problems/64/submissions/wrong_answer/small-infinity-start.c"
    holds '.explanation.mistake == "used too small an infinity"'
    # This fails the same one case, with an answer that no ceiling gives.
    sed 's/return low;/return low == ceiling ? 7 : low;/' \
        "$ROOT/problems/174/submissions/wrong_answer/low-ceiling.c" >other.c
    judge_to_file "$ROOT/problems/174" other.c
    holds '.verdict == "WA" and .explanation.mistake == null'
}

@test "the rounding of scaled groups does not add up" {
    local n
    for n in 1 2 3; do
        mkdir lab/tests/g$n
        cp lab/tests/1.* lab/tests/g$n
    done
    rm lab/tests/1.*
    jq -n '{title: "Lab", tests: "tests", groups: [("g1", "g2", "g3") | {name: ., points: 10}],
        rules: [{rule: "no-calls", names: ["printf"], penalty: 6}]}' >lab/problem.json
    echo '{"problems": [{"problem": "lab", "points": 10}]}' >lab3.json
    program in/ada.c '2 * x'
    grade lab3.json in
    page_has out/feedback/ada.html "The tests gave 10 of 10. After the rules, that is 8."
}
