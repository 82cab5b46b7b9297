# What a result folder keeps: through kills, full disks and damage, and from shard to shard.
load helpers
load fixtures/class/helpers

# A text problem, which is quick to open, and a class of Ada with Bo to come.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tests nothing
    echo 424242 >tests/1.in
    echo 848484 >tests/1.out
    program first/quillada_11_901_a.c 0
    program second/mossbo_12_902_a.c '2 * x'
}

# injecting CALL FAULT COUNT ARGUMENT...: the judge's main thread meets the fault at that call.
injecting() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 strace -qq -o trace -e "trace=/^$1" \
        -e "inject=/^$1:$2:when=$3" "$JUDGE" grade --out out "${@:4}" >/dev/null
}

no_page_has_the_case() {
    run -1 grep -rE '424242|848484' out/feedback out/results.jsonl
    same "$(unzip -p out/feedback.zip | grep -cE '424242|848484')" 0
}

# bats test_tags=slow
@test "an --add that is killed at any rename or unlink loses nothing, and keeps --exam" {
    "$JUDGE" grade tests first --exam --roster "$CLASS/canvas.csv" --out before >/dev/null
    grep -q 424242 before/index.html
    cp -R before out
    "$JUDGE" grade tests second --add --out out >/dev/null
    cp out/state/journal before/state/journal
    local call count kills=0
    for call in rename unlink; do
        for ((count = 1; ; count++)); do
            rm -r out && cp -R before out
            if injecting $call signal=KILL $count tests second --add; then break; fi
            kills=$((kills + 1))
            "$JUDGE" grade tests nothing --add --out out >summary.json
            [[ $(jq -r .score out/results.jsonl | paste -sd ' ') =~ ^0\ (null|100)\ null$ ]]
            "$JUDGE" grade tests second --add --out out >summary.json
            rows_are "11:0 12:100 13:missing"
            no_page_has_the_case
            same "$(find out -name 'backup*' -o -name '*.edited-*')" ""
        done
    done
    ((kills > 10))
}

@test "--exam outlives a killed first run, and a killed shard is not merged" {
    run ! injecting fsync signal=KILL 1 tests first --exam
    "$JUDGE" grade tests first --add --out out >/dev/null
    no_page_has_the_case

    rm -r out
    local k
    for k in 1 2; do "$JUDGE" grade tests first --exam --shard $k/2 --out s$k >/dev/null; done
    mv s1 out
    run ! injecting fsync signal=KILL 1 tests second --add --shard 1/2
    refuses 2 "out is unfinished" merge out s2 --out merged
    "$JUDGE" grade tests nothing --add --shard 1/2 --out out >/dev/null
    "$JUDGE" merge out s2 --out merged >/dev/null
    jq -e .exam merged/state/manifest.json
}

@test "an --add that was killed is named until it has gone in, and so is a lifted --exam" {
    grade tests first --exam
    run ! injecting fsync signal=KILL 1 tests second --add
    grade tests nothing --add
    grade tests first --add
    warns "the --add of second did not finish"
    grade tests second --add
    grade tests nothing --add
    summary_is .warnings '[]'
    grade tests first
    warns "the last run had --exam"
    page_has out/index.html "the last run had --exam"
}

@test "work that cannot be synced or closed replaces nothing" {
    grade tests first
    echo mine >>out/grades.csv
    cp -R out before
    local call
    for call in fsync close; do
        ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 run -3 strace -qq -o trace \
            -P "$PWD/out/state/drafts/state+sources.jsonl" -e "inject=$call:error=EDQUOT" \
            "$JUDGE" grade tests second --add --no-explain --out out
        [[ $output == *"quota exceeded"* ]]
        diff -r -x journal -x 'unfinished-add-*' before out
    done
}

@test "a disk too full for a new folder is the host's failure, and not the user's" {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 run -3 strace -qq -o trace -P "$PWD/out" \
        -e trace=/^mkdir -e inject=/^mkdir:error=ENOSPC "$JUDGE" grade tests first --out "$PWD/out"
    [[ $output == *"cannot make the folder"*"No space left"* ]]
}

@test "a folder without its outcomes is refused, even if its seal does not name them" {
    grade tests first
    rm out/state/outcomes.json
    refuses 2 "state/outcomes.json is missing" grade tests second --add --out out
    jq 'del(.seal["state/outcomes.json"])' out/state/manifest.json >manifest.json
    cp manifest.json out/state
    cp -R out damaged
    refuses 2 "state/outcomes.json is missing" grade tests second --add --out out
    refuses 2 "are damaged" merge out --out merged
    diff -r damaged out
}

@test "a state file that is cut, emptied or missing is refused, and nothing is lost" {
    grade tests first --roster "$CLASS/canvas.csv"
    mv out before
    local file damage
    for file in sources.jsonl results.jsonl manifest.json roster.csv {uploads,totals,written}.json; do
        for damage in "sed -i \$d" "truncate -s 0" rm; do
            rm -rf out damaged && cp -R before out
            $damage "out/state/$file"
            cp -R out damaged
            refuses 2 "state/$file is missing, cut or changed" grade tests second --add --out out
            diff -r damaged out
        done
    done
    grade tests second
    warns "damaged (state/written.json), so they are copied to out/backup-1"
    cmp {before,out/backup-1}/state/sources.jsonl
    sed -i 's/"format": 3/"format": 4/' out/state/manifest.json
    refuses 2 "a later version" grade tests second --out out
}

@test "the folder of an earlier release is refused too if it was cut" {
    local old
    for old in "$FIXTURES"/releases/*/results; do
        rm -rf out && cp -R "$old" out && chmod -R u+w out
        sed -i '$d' out/state/sources.jsonl
        refuses 2 "is damaged" grade tests nothing --add --out out
    done
}

@test "a backup that is copied back leaves no zip or upload of the run that it undoes" {
    grade tests first
    cp out/feedback.zip first.zip
    grade tests second --roster "$CLASS/canvas.csv"
    cp -R out/backup-1/. out
    cmp first.zip out/feedback.zip
    [ ! -s out/upload.csv ]
    grade tests nothing --add
    rows_are 11:0
    summary_is .warnings '[]'
}

@test "a shard that missed an --add is not merged, and one that had it twice is" {
    program third/rowanhal_13_903_a.c '2 * x'
    shard() {
        "$JUDGE" grade tests "${@:2}" --no-explain --shard "$1/2" --out "s$1" >/dev/null
    }
    shard 1 first && shard 2 first
    shard 1 second --add
    cp -R s2 kept
    shard 1 third --add && shard 2 third --add
    refuses 2 "differ in their submissions" merge s1 s2 --out out
    rm -r s2 && mv kept s2
    shard 2 second --add && shard 2 third --add && shard 2 third --add
    "$JUDGE" merge s1 s2 --out out >/dev/null
    rows_are "11:0 12:100 13:100"
    refuses 2 "--add to it with --shard 1/2" grade tests nothing --add --out s1
}

@test "the seed comes from the download, stays with the folder, and costs text problems no reuse" {
    grade tests first
    local seed
    seed=$(jq .seed summary.json)
    ((seed > 1000000))
    "$JUDGE" grade tests first --shard 2/2 --format text --out shard | grep -F "The seed is $seed."
    echo '// Another comment.' >>first/quillada_11_901_a.c
    [ "$("$JUDGE" grade tests first --no-explain --out other | jq .seed)" != "$seed" ]
    grade tests first
    summary_is .seed "$seed"
    grade tests second --add
    summary_is .seed "$seed"

    echo '{"problems": ["tests"], "seed": 7}' >lab.json
    grade lab.json nothing --add
    summary_is '[.seed, .judged]' '[7,0]'
    grade lab.json nothing --add --seed 1
    rows_are "1 1" .seed
}

@test "the folder of an earlier release keeps its seed" {
    local old
    for old in "$FIXTURES"/releases/*/results; do
        rm -rf out && cp -R "$old" out && chmod -R u+w out
        rm -f out/adjustments.csv
        grade tests first
        summary_is .seed "$(jq -s 'map(.seed // empty)[0]' "$old/results.jsonl")"
    done
}

@test "a held result has no grade, and the next run judges it again" {
    printf '#include <sys/statvfs.h>\nint main(void) { struct statvfs s; return statvfs(".", &s); }\n' \
        >first/quillada_11_901_a.c
    grade tests first
    grade tests first
    rows_are 11:ambiguous
    summary_is '[.judged, .reused]' '[1,0]'
    page_has out/index.html "The tests gave RTE, and 0 of 100."
    page_has out/index.html statfs
    "$JUDGE" grade tests first --no-explain --format text --out out | grep 'denied its call statfs'
    run -1 page_has out/feedback/11.html "The tests gave"
    adjust 11,tests,40,,,,
    grade tests first
    page_has out/feedback/11.html "Graded by hand 40/100"
}

@test "a change to a page leaves stored results valid, and a change to the judging does not" {
    cp -R "$ROOT"/{Makefile,judge,examples} .
    source_hash() {
        make -n BUILD=fresh fresh/objects/judge/base/version.o | grep -oE 'SOURCE_HASH=[^ ]*[0-9a-f]{32}'
    }
    local before after file
    before=$(source_hash)
    for file in judge/report/html/templates/*; do echo >>"$file"; done
    same "$(source_hash)" "$before"
    for file in judge/runtime/driver.c judge/report/report.c; do
        echo >>"$file"
        after=$(source_hash)
        [ "$after" != "$before" ]
        before=$after
    done
}

@test "what a program wrote into a fault of 0.2.0 stays the teacher's, and the shards stay as they were" {
    cp -R "$FIXTURES"/releases/0.2.0/shard-{1,2} . && chmod -R u+w shard-?
    local shard
    for shard in shard-?; do
        jq -c 'if .verdict == "WA" then .groups[].show = "verdicts"
            | .explanation = {fault: {kind: "Secret9137", detail: "Secret9137"}} else . end' \
            "$FIXTURES/releases/0.2.0/$shard/state/results.jsonl" >"$shard/state/results.jsonl"
    done
    cp -R shard-1 before
    "$JUDGE" merge shard-? --out out >summary.json
    diff -r before shard-1
    same "$(jq -cs 'map(.explanation.fault // empty) | unique' out/results.jsonl)" \
        '[{"kind":"Secret9137","detail":"Secret9137"}]'
    grep -q "details are withheld" out/feedback/*.html
    run -1 grep Secret9137 out/feedback/*.html
}

@test "a held row offers the files that the build could not choose between" {
    put_text() { printf '%s\n' "$2" >"parts/ada/$1"; }
    mkdir -p parts/ada
    put_text main.c 'int twice(int), unused(void); int main(void) { return twice(0); }'
    put_text copy.c 'int twice(int n) { return 2 * n; }'
    put_text stub.c 'int twice(int n) { return 0; }'
    put_text other.c 'int unused(void) { return 0; }'
    program parts/bo/main.c '2 * x'
    grade tests parts
    rows_are "ada:ambiguous bo:100"
    rows_are "copy.c,stub.c " '.candidates // [] | sort | join(",")'
    judge_to_file tests parts/ada
    holds 'has("held") and (has("rivals") | not)'
}

@test "a rescaled problem shows what a broken rule cost in the assignment's points" {
    mkdir lab && mv tests lab
    echo '{"title": "Lab", "tests": "tests",
        "rules": [{"rule": "no-calls", "names": ["rand"], "penalty": 20}]}' >lab/problem.json
    echo '{"problems": [{"problem": "lab", "points": 50}]}' >lab3.json
    program in/ada.c '2 * x + 0 * rand()'
    sed -i '1a #include <stdlib.h>' in/ada.c
    grade lab3.json in
    page_has out/feedback/ada.html "−10 for the rule no-calls."
    page_has out/feedback/ada.html "The tests gave 50 of 50. After the rules, that is 40."
    page_has out/index.html "−10 no-calls"
}

@test "a compile error keeps the group by which a stored adjustments.csv names it" {
    mkdir in
    echo 'int main(void) { return a; }' >in/ada.c
    echo 'int main(void) { __asm__(".error \"no\""); }' >in/bo.c
    printf 'int main(void) {\n    die("error: bad input");\n}\n' >in/cy.c
    grade tests in
    same "$(grep -oE 'group:[0-9a-f]{8}' out/index.html | sort | paste -sd ' ')" \
        "group:9bca4057 group:d23eb064 group:fee206a0"
}
