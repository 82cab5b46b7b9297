#!/usr/bin/env bats
# The pages of `judge grade`, in a real browser. One class is graded, and one run of Chromium writes
# down what fixtures/pages/probe.html sees of it.
# shellcheck disable=SC2016 # the dollars are jq's

load helpers

HOSTILE='<img src=x onerror="alert(1)">&amp;'

hand_in() {
    mkdir -p "class/$1"
    cp "$2" "class/$1/$3"
}

# The shipped problems with few cases and one known mistake, which makes them quick to prepare.
make_problems() {
    local id
    ln -s "$ROOT/reference" .
    for id in 64 174; do
        mkdir -p "problems/$id/submissions/wrong_answer"
        jq 'del(.generator) | .groups = [{name: "small", points: 100,
            cases: [.groups[].cases[] | select(.input)]}]' "$ROOT/problems/$id/problem.json" \
            >"problems/$id/problem.json"
    done
    cp "$ROOT/problems/174/submissions/wrong_answer/greedy-ties-down.c" \
        problems/174/submissions/wrong_answer/
}

make_class() {
    local dungeon=$ROOT/problems/174/submissions sums=$ROOT/problems/64/submissions
    hand_in ada "$ROOT/reference/174.c" 174.c
    hand_in ada "$sums/run_time_error/assumes-two-rows.c" 64.c
    hand_in bo "$dungeon/wrong_answer/greedy-ties-down.c" 174.c
    hand_in cy "$dungeon/wrong_answer/greedy-ties-down.c" 174.c
    hand_in Zoë "$ROOT/reference/64.c" 64.c
    printf 'int minPathSum(int **grid, int m, int *n) {\n    return undeclared;\n}\n' >class/cy/64.c
    hand_in "$HOSTILE" "$FIXTURES/pages/hostile.c" '174 <img src=x>.c'
}

# A second class, for what the class page says of late and ambiguous work and of like names.
make_late_class() {
    local one=$FIXTURES/class/1 name
    mkdir late
    for name in holm_LATE_11_1_a.c holm_12_2_a.c moss_13_3_a.c; do cp "$one/partly.c" "late/$name"; done
    cp "$one/right.c" late/moss_13_4_b.c
    cp "$FIXTURES/class/2/right.c" late/moss_13_5_c.c
    printf '%s\n' id,name '11,Søren Holm' '12,Søren Holm' '13,Bo Moss' "14,Hal O'Brien" \
        '15,Lateef Slater' '16,李小明' >roster.csv
    "$JUDGE" grade "$one" "$FIXTURES/class/2" late --roster roster.csv --no-explain --out second >/dev/null
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make_problems
    make_class
    "$JUDGE" grade problems/{64,174} class --out results >/dev/null
    make_late_class
    cp "$FIXTURES/pages/probe.html" .
    local browser flags=()
    browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome)
    ((EUID != 0)) || flags+=(--no-sandbox)
    timeout 120 "$browser" "${flags[@]}" --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --user-data-dir="$PWD/profile" --allow-file-access-from-files --virtual-time-budget=60000 \
        --dump-dom "file://$PWD/probe.html" >dom.html
    sed -n 's/^SEEN //p' dom.html | base64 -d >report.json
    touch errors.txt
    holds 'has("feedback")'
    [ -s report.json ]
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "the table sorts both ways, with the ungraded last" {
    holds '.byName[1:] == ["ada", "bo", "cy", "Zoë"]'
    holds '.ascending[-2:] == ["ada", "Zoë"] and .descending[0] == "ada" and .descending[-1] == "Zoë"'
}

@test "the search takes several words, and ignores case and accents" {
    holds '.found | .ZOE == ["Zoë"] and .["greedily bo"] == ["bo"] and .nobody == []
        and (.[""] | length) == 5'
}

@test "common mistakes and identical files name their students" {
    holds 'any(.mistakes[]; . == ["2 students chose each step greedily", "bo", "cy"])'
    holds '.twins == [["2 students handed in the same file", "bo", "cy"]]'
}

@test "the page starts with what to do, and the line that settles it" {
    holds '.second | .firstSection == "todo" and .todo[:2] == [
        ["Bo Moss 13, problem 1", "several files fit: a.c, b.c Read a.c · b.c · all their files",
            "13,1,,,,a.c, or 13,1,,,,b.c,"],
        ["Hal O\u0027Brien 14", "nothing was handed in", "14,,0,,,,"]]'
}

@test "every failing student is in a group, named or not, and the largest comes first" {
    holds '[.failures[][1:]] == [["ada"], ["cy"], ["bo", "cy"], [.byName[0]]]
        or [.failures[][1:]] == [["cy"], ["ada"], ["bo", "cy"], [.byName[0]]]'
}

@test "late work counts once, an ambiguous student has no total, and namesakes have their ids" {
    holds '.second | (.figures | index("Late students 1")) and .lateTags == 1
        and .totals["13"] == "No grade" and .grouped == ["Søren Holm 11", "Søren Holm 12"]'
}

@test "the search finds the starts of words, any apostrophe, and late work alone for late" {
    holds '.second.found == {late: ["11"], latee: ["15"], later: [], "O\u2019Brien": ["14"], "o\u0027b": ["14"],
        obrien: ["14"], brien: ["14"], "6": ["16"], "明": ["16"], files: ["13"]}'
}

@test "soren finds Søren, and Back finds the order, the search and the open groups as they were" {
    holds '.second.beforeBack.ids == ["11", "12"]'
    holds '.second | .afterBack == .beforeBack and .beforeBack.query == "soren"
        and .beforeBack.sorted == ["Total descending"] and (.beforeBack.open | length) == 1'
}

@test "on paper every group has its names but only an opened one its cases, and the table has headings and fits" {
    holds '.printed == {closed: 0, insides: 1, headings: ["Student", "Total", "Minimum Path Sum", "Dungeon Game"],
        buttons: 0, overflows: false}'
}

@test "a missing file is not a zero" {
    holds '.rows["Zoë"] == ["100/200 1 missing", "100 Accepted", "– Missing"]'
    holds '.summaries[1] == "Mean 25 · median 0 · 4 graded"'
    holds '.rates == ["samples 0 points 75% (3)", "small 100 points 25% (1)"]'
    holds '.feedback["Zoë"].text | contains("Missing No grade")'
}

@test "the pages need no script, load nothing and fit a phone" {
    holds '.plain | (.shown | length) == 5 and .controls == 0'
    holds 'all(.index, .plain, .feedback[]; .foreign == 0 and (.overflows | not))'
    holds '.index.scripts == 1 and all(.feedback[]; .scripts == 0)'
}

@test "feedback marks the faulty line and the compile error" {
    local line
    line=$(grep -nF 'row[1][0] +=' class/ada/64.c | cut -d: -f1)
    holds ".feedback | .ada.marked == [$line] and .cy.marked == [2] and .bo.marked == []"
}

@test "feedback draws the path of the counterexample, and gives the hint" {
    holds --slurpfile rows results/results.jsonl '.feedback.bo as $page
        | first($rows[] | select(.student.id == "bo" and .problem == "174")).explanation
        | $page.steps == [.path[] + [true]] and (.hint | inside($page.text))'
}

@test "feedback holds nothing of other students" {
    holds '.feedback.bo.text | test("\\b(bo)\\b") and (test("\\b(ada|cy|Zoë|identical)\\b") | not)'
}

@test "a hostile name, source and output stay text" {
    holds --arg name "$HOSTILE" --rawfile source "$FIXTURES/pages/hostile.c" '.feedback[$name]
        | .title == "Feedback for \($name)" and .source == $source and .foreign == 0
        and (.text | contains("</pre><img src=x>]]>") and contains("\\x1b[31m")
            and contains("<img/src=x>") and contains("174 <img src=x>.c"))'
}

@test "the same results give the same pages" {
    cp -R results before
    "$JUDGE" grade problems/{64,174} class --out results >/dev/null
    local page
    while read -r page; do cmp "before/$page" "results/$page"; done < <(
        find before -name '*.html' -printf '%P\n')
}
