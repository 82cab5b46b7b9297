# The result folders and the shards that each release wrote open whole.
load helpers
load fixtures/class/helpers

OLD=$FIXTURES/releases/0.1.0
ROWS="48211:100 48212:100* 48213:0 48214:missing 48215:missing 48216:100 48217:missing 48218:missing"

# copy_old NAME PATH
copy_old() {
    cp -R "$OLD/$1" "$2" && chmod -R u+w "$2"
}

# Problem 64 with its samples for cases, which is quick and gives these files the same scores.
quick_problem() {
    mkdir 64
    jq --arg reference "$ROOT/reference/64.c" 'del(.generator, .path_hook) | .reference = $reference
        | .groups = [{name: "all", points: 100, cases: [{name: "a", input: .samples[0].input}]}]' \
        "$ROOT/problems/64/problem.json" >64/problem.json
}

@test "a rerun moves no grade, keeps what may have been edited, and knows its own uploads" {
    copy_old results out
    echo mine >>out/grades.csv
    quick_problem
    sed 's/1,20.00,98.00/1,16.00,98.00/' "$OLD/results/upload.csv" >export.csv
    grade ./64 "$OLD/download" --roster export.csv
    rows_are "$ROWS"
    summary_is '[.moved, [.kept[].id]]' '[[],["48211"]]'
    cmp out/grades.csv "$OLD/results/grades.csv"
    same "$(tail -n 1 out/backup-1/grades.csv)" mine
    adjust 48212,,50,,,,
    grade ./64 "$OLD/download" --roster export.csv
    uploads_are "48213:0.00 48212:10.00 48216:20.00"
    [ ! -e out/backup-2 ]
}

@test "--add judges the stored sources again, and keeps who was late" {
    copy_old results out
    quick_problem
    put "$ROOT/reference/64.c" late/rowanhal_LATE_48218_990081_paths.c
    grade ./64 late --add
    rows_are "${ROWS% *} 48218:100*"
    summary_is '[.judged, [.moved[].id]]' '[5,["48218"]]'
    uploads_are "48213:0.00 48212:20.00 48211:20.00 48218:20.00 48216:20.00"
}

@test "--add keeps the result of a file whose headers that release did not store" {
    copy_old results out
    sed -i '1s/^\["/&#include \\"grid.h\\"\\n/' out/state/sources.jsonl
    quick_problem
    mkdir nothing
    grade ./64 nothing --add
    rows_are "$ROWS"
    summary_is '[.review[].id]' '["48211"]'
}

@test "the shards merge into the same rows, grades and sources" {
    "$JUDGE" merge "$OLD"/shard-{1,2} --out out >summary.json
    rows_are "$ROWS"
    cmp out/grades.csv "$OLD/results/grades.csv"
    diff <(jq -c . out/results.jsonl) <(cat "$OLD"/shard-?/results.jsonl | jq -cs 'sort_by(.student.id)[]')
    uploads_are "48213:0.00 48212:20.00 48211:20.00 48216:20.00"
    page_has out/feedback/48211.html "static int best(int **grid"
}

TERM_FOLDER=$FIXTURES/releases/0.2.0
TOTALS="48211:102 48212:68 48213:30 48216:60 48218:36"

@test "a term of 0.2.0 keeps its seed, its added work and its adjustments" {
    OLD=$TERM_FOLDER copy_old results out
    mkdir nothing
    grade "$TERM_FOLDER/lab.json" nothing --add
    totals_are "$TOTALS"
    summary_is '[.moved, .totals_moved]' '[[],[]]'
    same "$(jq -s '[.[].seed // empty] | unique[]' out/results.jsonl)" 1
    cmp out/upload.csv "$TERM_FOLDER/results/upload.csv"
    cmp out/adjustments.csv "$TERM_FOLDER/results/adjustments.csv"
    page_has out/feedback/48213.html "Right idea, wrong start"
    page_has out/feedback/48218.html "int main"
    [ ! -e out/backup-1 ]
}

@test "an offset in due is refused where it would make a student of 0.2.0 more or less late" {
    export TZ=America/New_York
    put "$RIGHT" in/L_a_attempt_2026-03-09-01-00-00_a.c
    OLD=$TERM_FOLDER copy_old results out
    adjust
    jq -n --arg one "$ONE" '{problems: [$one], due: "2026-03-09T03:59Z", late: {percent: 10}}' >lab.json
    refuses 2 '"timezone"' grade lab.json in --out out
    cmp out/grades.csv "$TERM_FOLDER/results/grades.csv"
    "$JUDGE" grade lab.json in --out fresh >summary.json
    warns "read as UTC too"
    TZ=UTC "$JUDGE" grade lab.json in --out fresh >summary.json
    summary_is .warnings '[]'
    jq '.timezone = "America/New_York"' lab.json >zoned.json
    grade zoned.json in
    totals_are a:27
}

@test "the shards of 0.2.0 merge, and take the late work and the adjustments" {
    "$JUDGE" merge "$TERM_FOLDER"/shard-{1,2} --out out >summary.json
    totals_are "48211:100 48212:61.20 48213:15 48216:60 48218:"
    page_has out/feedback/48212.html "A case that it fails on"
    cat "$TERM_FOLDER/results/adjustments.csv" >out/adjustments.csv
    grade "$TERM_FOLDER/lab.json" "$TERM_FOLDER/late" --add
    totals_are "$TOTALS"
}

@test "a handout of 0.2.0 judges a student's work" {
    "$JUDGE" run "$TERM_FOLDER/handout" "$ROOT/examples/problems/stack/submissions/accepted/linked"
}
