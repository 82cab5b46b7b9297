#!/usr/bin/env bats
# The data folder of `judge serve`: how it is kept, and how `judge grade` reads it.
load helpers
load serve_helpers

# In data.sql, which release 0.3.0 wrote, every source is named solution.c:
#   ada  double: wrong, and then right in the last second. square: right, a second late.
#   bob  double: the answer to square. square: right, in a zip, and then a wrong try.
#   cy   double: right, in a folder. cy has left the roster.
#   di   nothing.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -R "$FIXTURES"/releases/0.3.0/* . && chmod -R u+w .
    mkdir data
    sqlite3 data/judge.db <data.sql >/dev/null
}

teardown() {
    chmod -R u+w .
    stop_server
}

GRADE=(grade lab.json data --roster roster.csv --out results)
SERVE_LAB=(serve lab.json --roster roster.csv --data data --listen 127.0.0.1:0)

grade() {
    "$JUDGE" "${GRADE[@]}" --no-explain "$@" >summary.txt 2>&1 || { cat summary.txt && false; }
}

# has_grades LINE...: each is the id, the score for double and for square, and then the total and what
# follows it in grades.csv.
has_grades() {
    local line
    for line; do
        tr -d '"\r' <results/grades.csv | awk -F, -v OFS=, '{print $1, $7, $9, $3, $4, $5, $6}' |
            grep -qx -- "$line" || { cat results/grades.csv && return 1; }
    done
}

# program EXPRESSION
program() {
    printf '#include <stdio.h>\nint main(void) { int n; scanf("%%d", &n); printf("%%d\\n", %s); }\n' "$1"
}

edit_lab() {
    jq "$1" lab.json >edited && mv edited lab.json
}

@test "the last hand-in counts for the problem that was chosen, and only a late problem loses points" {
    TZ=Asia/Tokyo grade
    has_grades ada,40,60,94,100,graded,late bob,0,60,60,100,graded, 'cy,40,.*' 'di,.*missing,'
    grep -q '10% of your 60 points for square, which is 6,' results/feedback/ada.html
    grep -q 'Cy Gone' results/grades.csv
    grade --format json
    jq -e '.judged == 0' summary.txt

    edit_lab 'del(.timezone) | .due = "2026-03-08T23:59-05:00"'
    TZ=Asia/Tokyo grade
    has_grades ada,40,60,100,100,graded,
    edit_lab '.due = "2026-03-08T23:59"'
    TZ=Asia/Tokyo grade
    has_grades ada,40,60,90,100,graded,late
}

@test "shards of a read-only copy merge, and a mailed file or a later hand-in can be added" {
    chmod -R a-w data
    grade --shard 1/2 --out shard-1
    grade --shard 2/2 --out shard-2
    "$JUDGE" merge shard-1 shard-2 --out results
    has_grades ada,40,60,94,100,graded,late
    chmod -R u+w data

    mkdir -p mail/{ada,bob}
    program 'n + n' | tee mail/ada/double.c >mail/bob/double.c
    "$JUDGE" grade lab.json mail --add --out results --no-explain
    has_grades ada,40,60,94,100,graded,late bob,40,60,100,100,graded,
    grade --add
    has_grades ada,40,60,94,100,graded,late bob,40,60,100,100,graded,

    sqlite3 data/judge.db "INSERT INTO attempts (number, id, student, problem, kind, received, status)
        VALUES (99, 'later', 'bob', 'square', 0, unixepoch('2026-03-10 12:00'), 0);
        INSERT INTO files VALUES (99, 'notes.pdf', 'no program')"
    grade --add
    has_grades bob,40,,,100,unreadable,late
}

@test "a penalty that is lifted for one problem is lifted for that work alone" {
    grade
    printf 'student,problem,late\nada,square,no\n' >results/adjustments.csv
    grade
    has_grades ada,40,60,100,100,graded,
    sqlite3 data/judge.db "UPDATE attempts SET received = unixepoch('2026-03-12 12:00')
        WHERE student = 'ada' AND problem = 'double'"
    grade
    has_grades ada,40,60,84,100,graded,late
}

@test "an extension that is given while the work is on time holds for what comes later" {
    grade
    printf 'student,problem,late\nada,double,no\n' >results/adjustments.csv
    grade
    program '2 * n + 0' >later.c
    sqlite3 data/judge.db "INSERT INTO attempts (number, id, student, problem, kind, received, status)
        VALUES (99, 'later', 'ada', 'double', 0, unixepoch('2026-03-12 12:00'), 0);
        INSERT INTO files VALUES (99, 'later.c', readfile('later.c'))"
    grade
    has_grades ada,40,60,94,100,graded,late
}

@test "the teacher picks among the files of one problem's hand-in" {
    program 'n - n' >other.c
    sqlite3 data/judge.db "INSERT INTO files SELECT number, 'other.c', readfile('other.c')
        FROM attempts WHERE student = 'ada'"
    mkdir results
    printf 'student,problem,file\nada,,other.c\n' >results/adjustments.csv
    refuses 2 'which problem other.c is for' "${GRADE[@]}"
    printf 'student,problem,file\nada,double,other.c\nada,square,solution.c\n' >results/adjustments.csv
    grade
    has_grades ada,0,60,54,100,graded,late
}

@test "of a whole folder, the file that the assignment lists counts" {
    program 'n + n' >q1.c
    program 'n * n' >q2.c
    edit_lab '.problems[0].files = ["q1.c"] | .problems[1].files = ["q2.c"]'
    sqlite3 data/judge.db "INSERT INTO attempts (number, id, student, problem, kind, received, status)
        VALUES (98, 'one', 'di', 'double', 0, 1, 0), (99, 'two', 'di', 'square', 0, 1, 0);
        INSERT INTO files SELECT number, 'lab/' || name, data FROM attempts, fsdir('.')
        WHERE student = 'di' AND name LIKE './q_.c';
        UPDATE files SET name = replace(name, '/./', '/')"
    grade
    has_grades di,40,60,100,100,graded, ada,40,60,94,100,graded,late
}

@test "work for a problem that is gone is told, and another assignment or the practice seed is refused" {
    refuses 2 'tried the cases of that seed' "${GRADE[@]}" \
        --seed "$(sqlite3 data/judge.db 'SELECT practice_seed FROM course')"
    mv square cube
    edit_lab '.problems[1].problem = "cube"'
    grade
    grep -q 'no longer has problem square, so what .*ada' summary.txt
    jq 'select(.student.id == "ada").review' results/results.jsonl | grep -q 'handed in work for problem square'

    start_class lab.json
    stop_server
    jq '.title = "Lab 2"' lab.json >lab2.json
    refuses 2 'for another assignment' serve lab2.json "${SERVE_LAB[@]:2}"
    edit_lab '.problems = ["cube"]'
    refuses 2 'for another assignment' "${SERVE_LAB[@]}"
    refuses 2 'for another assignment' "${GRADE[@]}"
}

both_refuse() {
    refuses 2 "$1" "${GRADE[@]}" && refuses 2 "$1" "${SERVE_LAB[@]}" && [ ! -e results ] &&
        rm -rf data && cp -R whole data
}

@test "a database that is later, foreign, cut, emptied or gone is refused by name" {
    echo 6 >data/judge.receipts
    cp -R data whole
    sqlite3 data/judge.db 'PRAGMA user_version = 2'
    both_refuse 'data/judge.db was written by a later version'
    sqlite3 data/judge.db 'PRAGMA application_id = 7'
    both_refuse 'data/judge.db is no database of'
    yes | head -c 8192 >data/judge.db
    both_refuse 'data/judge.db is damaged'
    truncate -s -4096 data/judge.db
    both_refuse 'data/judge.db is damaged'
    truncate -s -10 data/judge.db
    both_refuse 'data/judge.db is cut short'
    : >data/judge.db
    both_refuse 'data/judge.db is empty'
    rm data/judge.db
    both_refuse 'data/judge.db has gone'
    refuses 2 'is not empty' "${SERVE_LAB[@]}" --data double
}

@test "a stored folder becomes private, keeps its links, and follows the roster" {
    local ada cy
    ada=$(sqlite3 data/judge.db "SELECT token FROM students WHERE id = 'ada'")
    cy=$(sqlite3 data/judge.db "SELECT token FROM students WHERE id = 'cy'")
    echo 'ed,=cmd()' >>roster.csv
    chmod -R go+rX data
    start_class lab.json
    [ "$(stat -c %a data)" = 700 ]
    [ "$(stat -c %a data/* | sort -u)" = 600 ]
    [ "$(token_of ada)" = "$ada" ]
    grep -q "^ed,\"'=cmd()\",$URL/s/[0-9a-f]\{32\}$" data/links.csv
    answers 200 "$ada" /api/problems
    answers 401 "$cy" /api/problems
    answers 401 "${ada%?}x" /api/problems
    refuses 2 'is using data' "${SERVE_LAB[@]}"

    # The old try goes when anything new comes.
    program 'n + n' >a.c
    hand_in "$ada" double a.c
    [ "$(sqlite3 data/judge.db 'SELECT count(*), max(kind) FROM attempts')" = '7|0' ]
}

@test "a hand-in is graded while the server runs and after it is killed, and a lost log is noticed" {
    edit_lab 'del(.due)'
    start_class lab.json
    program 'n + n' >a.c
    hand_in "$(token_of di)" double a.c
    grade
    has_grades 'di,40,.*'
    hand_in "$(token_of di)" square a.c
    stop_server KILL
    rm data/judge.db-shm
    chmod -R a-w data
    grade
    has_grades di,40,0,40,100,graded,
    chmod -R u+w data
    rm data/judge.db-wal
    refuses 2 'holds 6 of the 8 hand-ins' "${GRADE[@]}"
}

@test "a full disk gives no receipt and loses nothing, and there is room again without a restart" {
    edit_lab 'del(.due)'
    start_class lab.json
    local di
    di=$(token_of di)
    program 'n + n' >a.c
    await_verdict "$di" "$(hand_in "$di" double a.c)"
    # It is small enough to wait in memory, so it is the database that fails.
    program 'n - n' >b.c
    prlimit --pid "$SERVER" --fsize=$(($(stat -c %s data/judge.db-wal) + 5000)):
    answers 507 "$di" /api/submissions -F problem=double -F file=@b.c
    grep 'cannot use data/judge.db' server.err
    jq -e '.error and (has("id") | not)' body
    prlimit --pid "$SERVER" --fsize=unlimited:
    hand_in "$di" square a.c
    stop_server KILL
    grade
    has_grades di,40,0,40,100,graded,
}

@test "there is no receipt once the database or its log has been deleted or replaced" {
    program 'n + n' >a.c
    cp -R data whole
    local loss di
    for loss in 'rm data/judge.db-wal' 'rm -r data' 'cp --remove-destination whole/judge.db data'; do
        start_class lab.json
        di=$(token_of di)
        $loss
        answers 507 "$di" /api/submissions -F problem=double -F file=@a.c
        grep 'deleted or replaced' server.err
        stop_server
        rm -rf data && cp -R whole data
    done
}

@test "tries.per_hour must be a positive number" {
    edit_lab '.tries = {per_hour: 0}'
    refuses 2 per_hour "${GRADE[@]}"
    edit_lab '.tries = {per_day: 3}'
    refuses 2 per_day "${GRADE[@]}"
}
