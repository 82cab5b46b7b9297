#!/usr/bin/env bats
# The teacher's pages of `judge serve`.
load helpers
load serve_helpers

# The problem's second case has a wrong answer, so right work fails it.
start_lab() {
    mkdir p
    echo 1 | tee p/one.in >p/one.out
    echo 2 >p/two.in
    echo 3 >p/two.out
    printf '%s\n' '#include <stdio.h>' 'int main(void) { putchar(getchar()); puts(""); }' >right.c
    printf '%s\n' '#include <stdio.h>' 'int main(void) { puts(getchar() & 1 ? "1" : "3"); }' >fitted.c
    echo '{"problems": [{"problem": "p"}], "due": "2001-01-01", "late": {"percent": 10}}' >lab.json
    printf '%s\n' id,name ada,Ada bea,Bea cy,Cy 'd é?#1,<b>Dee</b>' >roster.csv
    start_class lab.json
}

judged() {
    local id
    id=$(hand_in "$(token_of "$1")" p "$2")
    await_verdict "$(token_of "$1")" "$id"
}

# open PATH: the page goes to page.html, and its words to page.txt.
open() {
    answers 200 '' "$1" && mv body page.html
    sed 's/<[^>]*>/ /g' page.html | tr -s ' ' >page.txt
}

class_page_says() {
    open "/s/$TEACHER" && grep -E "$1" page.txt
}

@test "failures are counted by students, with their case, until the test is mended" {
    start_lab
    judged ada right.c
    judged ada right.c
    judged bea right.c
    judged cy right.c
    judged cy right.c
    judged cy fitted.c
    open "/s/$TEACHER"
    cat page.txt
    grep -E '^ 2 students .* on .*two 1 more met it earlier' page.txt
    grep '3 handed in · 1 with full marks' page.txt
    grep -E '^ Ada ada 45 / 100 5 off for lateness 50 Wrong answer [0-9]+ days late Hand-in 2, ' page.txt
    grep -F '&lt;b&gt;Dee&lt;/b&gt; d é?#1 Nothing yet' page.txt
    [ "$(grep -cE '^ (Nothing yet 1|Late 3|Hand-ins 6|In the queue 0) $' page.txt)" -eq 4 ]

    echo 2 >p/two.out
    wait_until class_page_says '3 handed in · 2 with full marks'
    wait_until class_page_says '^ 1 student .* on .*two $'
}

@test "the teacher is told of a hand-in with no score, and of a change that did not load" {
    start_lab
    printf 'PK\3\4 cut short' >work.zip
    judged ada work.zip
    open "/s/$TEACHER"
    grep -A3 'Needs a look' page.txt | grep 'Ada ada'
    run -1 grep 'did not load' page.txt
    echo '{"tests": ".", "colour": 1}' >p/problem.json
    wait_until class_page_says 'did not load'
    grep colour page.txt
}

@test "a student's page leads to each hand-in, and gives them a new link" {
    start_lab
    judged ada right.c
    judged ada fitted.c
    open "/s/$TEACHER/students/ada"
    local old attempts link
    old=$(token_of ada)
    grep "value=\"$URL/s/$old\"" page.html
    [ "$(grep -c Counts page.txt)" -eq 1 ]
    mapfile -t attempts < <(grep -o '/s/[^"]*/attempts/[^"]*' page.html)
    open "${attempts[1]}"
    grep putchar page.txt

    answers 200 "$TEACHER" /api/links/ada -X POST
    link=$(jq -r .link body)
    [ "$link" = "$URL/s/$(token_of ada)" ]
    answers 401 "$old" /api/problems
    open "${link#"$URL"}"
    grep Accepted page.txt
    answers 404 "$TEACHER" /api/links/absent -X POST

    open "/s/$TEACHER"
    open "$(grep -o '/s/[^"]*/students/d[^"]*' page.html)"
    grep -F '&lt;b&gt;Dee' page.txt
}
