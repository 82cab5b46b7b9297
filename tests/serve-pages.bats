#!/usr/bin/env bats
# The student's pages of `judge serve`.

load helpers
load serve_helpers

# make_lab DUE
make_lab() {
    mkdir -p twice/tests/sample
    echo '{"title": "Twice", "languages": ["c", "python"], "tests": "tests"}' >twice/problem.json
    echo 'Print a number that is *twice* as large.' >twice/statement.md
    echo 21 >twice/tests/sample/1.in
    echo 42 >twice/tests/sample/1.out
    echo 500 >twice/tests/big.in
    echo 1000 >twice/tests/big.out
    jq -n --arg due "$1" '{title: "Lab", due: $due, timezone: "Asia/Kolkata", seed: 5,
        late: {percent: 10, per: "day", max: 25}, problems: [{problem: "twice", points: 50}]}' >lab.json
}

# bats test_tags=slow
@test "a student's whole path, in a browser" {
    make_lab 2999-01-01
    printf 'id,name\nada,Ada <img src=x onerror=alert(1)>\nbob,Bob\n' >roster.csv
    start_class lab.json
    no_proxy='*' /usr/bin/python3 "$ROOT/tests/tools/student_path.py" \
        "$URL/s/$(token_of ada)" "$URL/s/$(token_of bob)" 3>&-
}

# home_has TOKEN TEXT
home_has() {
    answers 200 '' "/s/$1" && grep -qF "$2" body
}

@test "the clock follows the assignment's zone, and the host's once that is taken out" {
    make_lab 2999-01-01
    TZ=America/Lima start_class lab.json
    home_has "$(token_of ada)" 'Kolkata, UTC+05:30'
    jq 'del(.timezone)' lab.json >new.json
    mv new.json lab.json
    wait_until home_has "$(token_of ada)" '(UTC−05:00)'
}

@test "a hand-in within the grace is on time for the server and the grade, and marks come on top" {
    make_lab 2999-01-01
    jq '.due = (now - 300 | todate) | .late.grace_minutes = 60 | .marks = [{name: "style", points: 20}]' \
        lab.json >new.json
    mv new.json lab.json
    echo 'print(2 * int(input()))' >twice.py
    start_class lab.json
    local ada
    ada=$(token_of ada)
    home_has "$ada" 'with 60 minutes of grace'
    home_has "$ada" 'up to 20 more points for style'
    answers 202 "$ada" /api/submissions -F problem=twice -F file=@twice.py -F days_late=0
    await_verdict "$ada" "$(jq -r .id body)"
    wait_until home_has "$ada" '<b>50</b>/50'
    mkdir results
    printf '%s\n' student,problem,score,comment,line ada,style,15,Terse,1 >results/adjustments.csv
    "$JUDGE" grade lab.json data --roster roster.csv --out results >/dev/null
    grep -F '"Ada Quill",65,70,graded,,' results/grades.csv
    grep '^<li value="1".*Terse' results/feedback/ada.html
}

@test "the score so far is what judge grade gives, and an attempt's page is its student's alone" {
    make_lab 2999-01-01
    cp -r twice again
    jq '.problems += [{problem: "again", points: 30}]' lab.json >early.json
    cp early.json lab.json
    echo 'print(2 * int(input()))' >twice.py
    start_class lab.json
    local ada id
    ada=$(token_of ada)
    await_verdict "$ada" "$(hand_in "$ada" again twice.py)"
    jq '.due = (now | todate)' early.json >lab.json
    wait_until home_has "$ada" ' ago<'
    answers 409 "$ada" /api/submissions -F problem=twice -F file=@twice.py -F days_late=0
    grep -F 'at most 45 of 50' body
    id=$(hand_in "$ada" twice twice.py)
    await_verdict "$ada" "$id"
    wait_until home_has "$ada" '<b>75</b>/80'
    home_has "$ada" 'earns 45, being late'
    "$JUDGE" grade lab.json data --roster roster.csv --out results >/dev/null
    grep -F '"Ada Quill",75,80,' results/grades.csv
    answers 200 '' "/s/$ada/attempts/$id"
    answers 404 '' "/s/$(token_of bob)/attempts/$id"
}
