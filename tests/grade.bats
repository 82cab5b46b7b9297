# `judge grade` and `judge merge`: results, reruns, interruptions and shards.
load helpers
load fixtures/class/helpers

# distinct_class COUNT
distinct_class() {
    local i
    mkdir in
    for ((i = 1; i <= $1; i++)); do
        echo "int twice(int x) { return x < $((i * 15)) ? 2 * x : 0; }" >"in/s_$((i + 10))_9_a.c"
    done
}

same_results() {
    local untimed='del(.. | .time_ms?, .memory_kib?)'
    diff <(jq -c "$untimed" "$1/results.jsonl") <(jq -c "$untimed" "$2/results.jsonl")
    cmp "$1/grades.csv" "$2/grades.csv"
    cmp "$1/state/sources.jsonl" "$2/state/sources.jsonl"
    same "$(ls "$1/feedback")" "$(ls "$2/feedback")"
}

@test "the example class gives the grades that the walk-through shows" {
    local class=$ROOT/examples/class
    grade "$ROOT"/problems/{64,174} "$class/submissions" --roster "$class/gradebook.csv" --seed 1
    uploads_are "48213:0.00 48212:10.00 48211:20.00 48214:13.00 48216:10.00"
    warns "cases of 64, 174 for the public seed"
}

@test "a row is the report of \`run\`, and a feedback page holds one student's work" {
    put "$PARTLY" in/ada/partly.c
    put "$RIGHT" in/bo/right.c
    "$JUDGE" grade "$ONE" in --out out >summary.json
    judge_to_file "$ONE" "$PARTLY" --seed "$(jq .seed summary.json)"
    holds .explanation.input
    local common='del(.student, .status, .late, .source_sha256, (.. | .time_ms?, .memory_kib?))'
    same "$(head -n 1 out/results.jsonl | jq -c "$common")" "$(jq -c "$common" report.json)"
    grep -q feedback/ada.html out/index.html
    same "$(grep -l partly.c out/feedback/*)" out/feedback/ada.html
}

@test "a rerun judges only what changed, and says whose grades moved" {
    cp -R "$ONE" 1 && chmod -R u+w 1
    printf '#include "by.h"\nint twice(int x) { return BY * x; }\n' >uses.c
    put uses.c in/ada/a.c
    put "$RIGHT" in/{bo,cy}/a.c
    echo '#define BY 3' >in/ada/by.h
    grade ./1 in
    summary_is '[.judged, .reused]' '[2,1]'
    cp out/results.jsonl first.jsonl
    grade ./1 in --jobs 1
    summary_is '[.judged, .moved]' '[0,[]]'
    cmp first.jsonl out/results.jsonl

    echo '#define BY 2' >in/ada/by.h
    rm -r in/cy
    grade ./1 in
    summary_is '[.judged, (.moved[] | .id, .from, .to)]' '[1,"ada",0,30]'
    same "$(ls out/feedback)" $'ada.html\nbo.html'
    grade ./1 in --time-limit 900
    summary_is .judged 2
    grade ./1 in --compiler clang
    summary_is .judged 2
    put "$PARTLY" 1/submissions/wrong_answer/hint.c
    grade ./1 in
    summary_is .judged 2
    sed -i 's/"points": 20/"points": 25/' 1/problem.json
    grade ./1 in
    summary_is '[.moved[].to]' '[35,35]'
}

@test "killed midway, the same command resumes and gives the same results" {
    distinct_class 3
    "$JUDGE" grade "$ONE" in --no-explain --out whole >/dev/null
    # strace kills the judge at its third write to the journal: a heading, a report, and this one.
    mkdir -p out/state && touch out/state/{lock,journal}
    run ! strace -qq -o /dev/null -P out/state/journal -e inject=pwrite64:signal=KILL:when=3 \
        "$JUDGE" grade "$ONE" in --no-explain --out out --jobs 1
    [ ! -e out/results.jsonl ]
    flock out/state/lock true
    grade "$ONE" in
    summary_is '[.reused, .judged]' '[1,2]'
    same_results whole out
}

@test "a torn or altered record is judged again; another format is refused" {
    distinct_class 3
    grade "$ONE" in
    sed -i '2s/"score": 10/"score": 30/' out/state/journal
    truncate -s -20 out/state/journal
    grade "$ONE" in
    summary_is '[.judged, .reused, .moved]' '[2,1,[]]'
    grade "$ONE" in
    summary_is .judged 0
    sed -i '1s/1/2/' out/state/journal
    refuses 2 "not a journal of this version" grade "$ONE" in --out out
}

@test "a judge error is no grade, stops nobody else, and is not remembered" {
    put "$RIGHT" in/ada.c in/bo.cpp
    mkdir bin && ln -s "$(command -v gcc)" bin/gcc
    run -3 grade "$ONE" in --compiler "$PWD/bin/gcc"
    rows_are "ada:30 bo:judge_error"
    rows_are "AC JE" .verdict
    grep -F '"bo","bo",,30,judge_error' out/grades.csv
    same "$(wc -l <out/state/journal)" 2
}

@test "a folder in use is left alone, and one among the submissions is not a student" {
    put "$RIGHT" ada.c
    grade "$ONE" .
    grade "$ONE" .
    rows_are ada:30
    exec 7<out/state/lock
    flock 7
    refuses 2 "in use by another judge" grade "$ONE" . --out out
    refuses 2 "in use by another judge" merge out --out merged
    [ -s out/state/manifest.json ]
}

@test "shards merge into what one run gives; a missing, double or foreign one is noticed" {
    distinct_class 5
    local k common=("$ONE" in --no-explain --roster "$CLASS/canvas.csv")
    "$JUDGE" grade "${common[@]}" --out whole >/dev/null
    for k in 1 2 3; do "$JUDGE" grade "${common[@]}" --shard $k/3 --out s$k >/dev/null; done
    "$JUDGE" grade "${common[@]}" --shard 2/3 --seed 2 --out foreign >/dev/null
    rm -r in
    refuses 2 "missing shard: 2/3" merge s1 s3 --out out
    refuses 2 "both shard 1/3" merge s1 s2 s1 s3 --out out
    refuses 2 "differ in" merge s1 foreign s3 --out out
    refuses 2 "is one of" merge s1 whole --out out
    refuses 2 "among the folders" merge s1 s2 s3 --out s1
    [ ! -e out ]
    [ ! -e s1/upload.csv ]
    "$JUDGE" merge s3 s1 s2 --out out >/dev/null
    same_results whole out
    cmp whole/upload.csv out/upload.csv
    sed -i '$d' whole/results.jsonl
    refuses 2 "are damaged" merge whole --out out
    rm s2/state/manifest.json
    refuses 2 "s2 is unfinished" merge s1 s2 s3 --out out
}

@test "on a terminal there is a progress bar and a summary" {
    distinct_class 2
    script -qec "$(printf '%q ' "$JUDGE" grade "$ONE" in --no-explain --out out) >summary.json" \
        terminal.txt </dev/null
    grep -F -- '-] 0/2' terminal.txt
    grep -F '2 students' terminal.txt
    summary_is .students 2
}
