#!/usr/bin/env bats
# The course that `judge serve` offers, and its queue.
load helpers
load serve_helpers

# A text problem, in which the answer is twice the input.
make_double() {
    mkdir -p double/tests/sample double/tests/secret
    echo '{"title": "Double", "tests": "tests"}' >double/problem.json
    echo 2 >double/tests/sample/1.in
    echo 4 >double/tests/sample/1.out
    echo 7654321 >double/tests/secret/1.in
    echo 15308642 >double/tests/secret/1.out
    program 'n * 2' >right.c
    program 4 >four.c
}

program() {
    printf '#include <stdio.h>\nint main(void) {\n    int n;\n    scanf("%%d", &n);\n'
    printf '    printf("%%d\\n", %s);\n}\n' "$1"
}

# The same as a declared problem. Its hidden case is the argument.
make_twice() {
    mkdir -p twice
    echo 'int twice(int n) { return 2 * n; }' >twice/reference.c
    jq -n --argjson hidden "$1" '{title: "Twice", function: "twice", returns: "int",
        params: [{name: "n", type: "int", values: [0, 1000000000]}], reference: "reference.c",
        samples: [{input: {n: 2}, output: 4}],
        groups: [{name: "hidden", points: 100, cases: [$hidden]}]}' >twice/problem.json
}

# judged TOKEN PROBLEM FILE...
judged() {
    await_verdict "$1" "$(hand_in "$@")"
}

# tried PROBLEM FILE [INPUT]
tried() {
    answers 202 '' /api/tries -F "problem=$1" -F "file=@$2" ${3:+--form-string "input=$3"}
    await_verdict '' "$(jq -r .id body)"
}

lacks() {
    ! grep -E -- "$1" body
}

# has_verdict TOKEN ID VERDICT
has_verdict() {
    has_status "$1" "$2" 'done' && [ "$(jq -r .report.verdict body)" = "$3" ]
}

@test "a ruling is the student's report, and a section of their page on the assignment's scale" {
    make_double
    echo '{"problems": [{"problem": "double", "points": 30}]}' >lab.json
    start_server lab.json
    cp right.c ./-x.c
    echo '{"title": "Mine"}' >problem.json
    judged '' double -x.c problem.json
    jq -r .html body | grep -F '<b>30</b>/30'
    jq -r .html body | grep -F 'class="listing"'
    judged '' double right.c
    "$JUDGE" run double right.c --audience student >direct.json
    untimed='del(.cases[].time_ms, .cases[].memory_kib)'
    diff <(jq "$untimed" direct.json) <(jq "$untimed" report.json)
}

@test "a text problem's hidden case is shown only if the teacher says so" {
    make_double
    cp -r double open
    echo '{"show": "one", "tests": "tests"}' >open/problem.json
    start_server double open
    judged '' double four.c
    holds '.verdict == "WA" and (.notes[0] | test("is hidden"))'
    lacks '7654321|15308642'
    judged '' open four.c
    grep -q 7654321 body
}

@test "of a hidden case, a student learns the verdict and nothing that the run chose" {
    make_double
    cat >lines.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int n;
    scanf("%d", &n);
    if (n % 10 == 1)
        *(volatile int *)0 = 1;
    if (n % 10 == 3)
        *(volatile int *)0 = 3;
    if (n % 10 == 5)
        abort();
    printf("%d\n", 2 * n);
}
END
    for digit in 1 3 5; do
        cp -r double "d$digit"
        echo "765432$digit" >"d$digit/tests/secret/1.in"
    done
    cp -r d1 open
    echo 1 >open/tests/sample/1.in
    start_server d1 d3 d5 open
    for digit in 1 3 5; do
        judged '' "d$digit" lines.c
        holds '.verdict == "RTE"'
        jq 'del(.report.cases[0].time_ms, .report.cases[0].memory_kib)' body | sed -E "s/(problem.{1,4})d$digit/\1/g" >"seen$digit"
    done
    diff seen1 seen3
    diff seen1 seen5
    judged '' open lines.c
    holds '.explanation.fault.line == 7'
}

@test "a declared problem is not tried on the seed that grades it" {
    make_twice '{"name": "drawn", "values": [100000000, 1000000000]}'
    echo '{"seed": 5, "problems": ["twice"]}' >lab.json
    echo 'int twice(int n) { return n == 2 ? 4 : 1; }' >wrong.c
    start_server lab.json --no-explain
    judged '' twice wrong.c
    holds '.message | test("[0-9]{9}")'
    tried_on=$(jq .message report.json)
    for seed in 1 5; do
        judge_to_file twice wrong.c --no-explain --audience student --seed "$seed"
        holds ".verdict == \"WA\" and .message != $tried_on"
    done
}

@test "a case that is the same on every seed is not shown, however it is written" {
    echo 'int twice(int n) { fprintf(stderr, "%d", n); return n % 1000003 == 654300 ? 0 : 2 * n; }' >sly.c
    make_twice '{"name": "fixed", "input": {"n": 7654321}}'
    mv twice pinned
    make_twice '{"name": "fixed", "values": 7654321}'
    mv twice flat
    make_twice '{"name": "fixed", "generate": "same"}'
    echo 'int main(void) { return __builtin_puts("7654321") < 0; }' >twice/make.c
    jq '.generator = "make.c"' twice/problem.json >new.json
    mv new.json twice/problem.json
    start_server pinned flat twice
    for problem in pinned flat twice; do
        judged '' "$problem" sly.c
        holds '.verdict == "WA"'
        lacks '76543|153086'
    done
}

@test "in place of such a case, a student gets a failing input that owes nothing to it" {
    make_twice '{"name": "fixed", "input": {"n": 7654321}}'
    echo 'int twice(int n) { return n > 1000 ? 0 : 2 * n; }' >wrong.c
    echo 'int twice(int n) { for (volatile int k = n; k > 1000;) {} return 2 * n; }' >endless.c
    # Shrinking the case would end at a number that starts as it does.
    echo 'int twice(int n) { return n / 1000 == 7654 ? 0 : 2 * n; }' >near.c
    start_server twice --time-limit 100
    judged '' twice wrong.c
    holds '.explanation.input.n == 1001 and .explanation.expected == 2002'
    lacks '7654321|15308642|stand_in'
    judged '' twice endless.c
    holds '.verdict == "TLE" and .explanation.input.n > 1000'
    lacks '7654321'
    judged '' twice near.c
    holds '.verdict == "WA" and .explanation.input == null'
    lacks '7654[0-9]{3}'
}

@test "in an exam, nothing tells an answer" {
    make_twice '{"name": "drawn", "values": [100000000, 1000000000]}'
    echo 'int twice(int n) { return n == 2 ? 4 : 1; }' >wrong.c
    start_server twice --exam
    judged '' twice wrong.c
    holds '.verdict == "WA" and .explanation == null'
    lacks '[0-9]{9}'
    tried twice wrong.c 7654321
    holds '.verdict == null and .expected == null'
    lacks 15308642
}

@test "a try runs the samples or the student's input, and no hidden case" {
    make_double
    make_twice '{"name": "drawn"}'
    mkdir bare
    cp double/tests/secret/* bare
    cp right.c double/reference.c
    echo '{"reference": "reference.c", "tests": "tests"}' >double/problem.json
    start_server double twice bare
    tried double four.c
    holds '.verdict == "AC" and .score == null and [.cases[].name] == ["sample/1"]'
    tried bare four.c
    holds '.verdict == null and (.message | test("no samples"))'
    tried double four.c 21
    holds '.output == "4\n" and .verdict == null and .expected == null'
    tried twice four.c 21
    holds '.verdict == "WA" and .expected == "42\n"'
    jq -r .html body | grep -x 42
    tried twice four.c nonsense
    holds '.held | endswith("; lay it out as a sample\u0027s input is")'
    lacks 'scratch|input\.in'
}

@test "the assignment's list of files chooses among those handed in" {
    make_double
    echo '{"problems": [{"problem": "double", "files": ["q2.c"]}]}' >lab.json
    mv four.c q1.c
    mv right.c q2.c
    start_server lab.json
    judged '' double q1.c q2.c
    holds '.verdict == "AC" and .held == null'
    cp q2.c one.c
    program 'n + n' >two.c
    judged '' double one.c two.c
    holds '.message | test("Remove all but")'
}

@test "a page has the headers that a student is told of, and a try runs the public unit tests alone" {
    cp -r "$ROOT/examples/problems/unit" .
    echo 'int private_table[3];' >unit/lock.h
    jq '.build.provided += ["lock.h"]' "$ROOT/examples/problems/unit/problem.json" >unit/problem.json
    echo 'Write what clock.h declares.' >unit/statement.md
    mkdir unit/starter
    echo '#include "clock.h"' >unit/starter/clock.c
    start_server unit
    answers 200 '' /problems/unit
    grep -F '<summary><code>clock.h' body
    grep -F test_adds_minutes body
    lacks 'private_table|test_wraps'
    echo 'int unrelated;' >clock.c
    tried unit clock.c
    holds '.verdict == "WA" and .score == null'
    [ "$(jq '.cases | length' report.json)" = "$(cat "$ROOT"/examples/problems/unit/sample/*.c | grep -c '^[a-z ]*void test_')" ]
}

@test "files that cannot be judged get a reason and no grade" {
    make_double
    start_server double
    echo 'class Main {}' >Main.java
    echo 'no archive' >work.zip
    echo 'print(4)' >main.py
    for file in Main.java work.zip main.py; do
        judged '' double "$file"
        holds '.score == null and .held'
        lacks 'scratch'
    done
}

@test "a statement has no raw markup, unsafe link or picture from elsewhere" {
    make_double
    printf '%s\n\n' '**Twice** <script>alert(1)</script>' '[a](javascript:alert(2))' \
        '![far away](http://127.0.0.1:1/far.png) ![near](near.png)' '<!-- private --> public' \
        '<div>'$'\n''<!-- private -->' \
        '| a |'$'\n''|---|'$'\n''| b |' >double/statement.md
    echo picture >double/near.png
    start_server double
    answers 200 '' /problems/double
    grep -F '<strong>Twice</strong> &lt;script&gt;' body
    grep -F 'far away <img src="data:image/png;base64,cGljdHVyZQo="' body
    grep -F '<td>b</td>' body
    grep -F ' public' body
    lacks 'javascript:|far\.png|private|7654321'
}

@test "a package's statement shows no file from outside the package" {
    mkdir -p sum/data/secret sum/statement elsewhere
    echo 'name: Sum' >sum/problem.yaml
    echo 2 >sum/.timelimit
    echo 1 2 >sum/data/secret/1.in
    echo 3 >sum/data/secret/1.ans
    echo '![in](in.png) ![out](out.png)' >sum/statement/problem.en.md
    echo picture >sum/own.png
    echo private >elsewhere/problem.en.md
    ln -s ../own.png sum/statement/in.png
    ln -s ../../elsewhere/problem.en.md sum/statement/out.png
    start_server sum
    answers 200 '' /problems/sum
    grep -F 'base64,cGljdHVyZQo=" alt="in" /> out' body
    stop_server

    ln -sf ../../elsewhere/problem.en.md sum/statement/problem.en.md
    refuses 2 'leads outside the package' serve sum --listen 127.0.0.1:0
    rm -r sum/statement
    ln -s ../elsewhere sum/statement
    refuses 2 'leads outside the package' serve sum --listen 127.0.0.1:0
}

@test "a problem that does not load stops the start" {
    make_double
    echo '{"titel": "Double"}' >double/problem.json
    refuses 2 'titel' serve double --listen 127.0.0.1:0
}

@test "a hand-in waits while the problem is broken, and is judged again when a test changes" {
    make_double
    start_class double
    ada=$(token_of ada)
    echo '{' >double/problem.json
    wait_until grep -q 'does not load' server.err
    id=$(hand_in "$ada" double right.c)
    wait_until grep -q 'cannot judge' server.err
    wait_until has_status "$ada" "$id" queued
    echo '{"tests": "tests"}' >double/problem.json
    await_verdict "$ada" "$id"
    holds '.verdict == "AC"'
    echo 1 >double/tests/secret/1.out
    wait_until has_verdict "$ada" "$id" WA
}

@test "after a change, only what counts is judged again, and a new hand-in goes first" {
    make_double
    printf 'id,name\nada,Ada\nbob,Bob\ncy,Cy\n' >roster.csv
    program '({ while (n == 13) {} n * 2; })' >unlucky.c
    start_class double --jobs 2 --time-limit 30000
    ada=$(token_of ada) bob=$(token_of bob)
    replaced=$(hand_in "$ada" double right.c)
    stuck=$(hand_in "$bob" double unlucky.c)
    await_verdict "$bob" "$stuck"
    counting=$(hand_in "$ada" double right.c)
    await_verdict "$ada" "$counting"

    # Bob's is the older, and holds the one worker that judges again.
    echo 13 >double/tests/secret/1.in
    wait_until grep -q 'loaded again' server.err
    judged "$(token_of cy)" double right.c
    holds '.verdict == "WA"'
    has_verdict "$bob" "$stuck" AC
    has_verdict "$ada" "$counting" AC

    stop_server
    start_class double --jobs 2 --time-limit 50
    wait_until has_verdict "$bob" "$stuck" TLE
    wait_until has_verdict "$ada" "$counting" WA
    has_verdict "$ada" "$replaced" AC
}

freeze_judge() {
    local child children
    children=$(cat /proc/"$SERVER"/task/*/children)
    for child in $children; do
        grep -q served "/proc/$child/cmdline" && kill -STOP "$child" && return
    done
    return 1
}

# bats test_tags=slow
@test "a run that never ends is given up, and its hand-in is kept" {
    make_double
    start_class double --jobs 1 --time-limit 1000
    ada=$(token_of ada)
    echo 'int main(void) { for (;;) {} }' >endless.c
    id=$(hand_in "$ada" double endless.c)
    wait_until freeze_judge
    await_verdict "$ada" "$id"
    grep 'not judged within 66 seconds' server.err
    wait_until has_verdict "$ada" "$id" TLE
}

@test "the teacher is told of a case that nobody passes, even behind another failure" {
    make_double
    echo 5 >double/tests/secret/2.in
    echo 11 >double/tests/secret/2.out
    program 'n > 100 ? 0 : n * 2' >small.c
    start_class double --all
    judged "$(token_of ada)" double small.c
    judged "$(token_of bob)" double right.c
    answers 200 '' "/s/$TEACHER"
    [ "$(grep -c 'Nobody passes' body)" = 1 ]
    grep -E 'Nobody passes .*secret/2.*2 students' body
}

@test "a checker that fails gives no score, and only the teacher learns why" {
    make_double
    printf '#include <stdio.h>\nint main(void) { fputs("7654321", stderr); return 9; }\n' >double/check.c
    echo '{"tests": "tests", "checker": "check.c"}' >double/problem.json
    start_server double
    judged '' double right.c
    holds '.verdict == "JE" and .score == null'
    lacks '7654321|checker'
    grep checker server.err
}

@test "endless loops hold up nobody, die with the server, and are judged after a restart" {
    make_double
    echo 'int main(void) { for (;;) {} }' >endless.c
    start_class double --jobs 2 --time-limit 30000
    ada=$(token_of ada)
    first=$(hand_in "$ada" double endless.c)
    second=$(hand_in "$ada" double endless.c)
    judged "$(token_of bob)" double right.c
    has_status "$ada" "$first" running
    has_status "$ada" "$second" queued
    child=$(cat /proc/"$SERVER"/task/*/children)
    stop_server KILL
    wait_until test ! -e "/proc/${child%% *}/fd/0"
    start_class double --time-limit 50
    await_verdict "$ada" "$first"
    await_verdict "$ada" "$second"
    holds '.verdict == "TLE"'
}
