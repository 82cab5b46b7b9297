#!/usr/bin/env bats
# The command line, the report's shape, and bad input.

load helpers

P174=$ROOT/problems/174
GOOD=$ROOT/reference/174.c
WRONG=$P174/submissions/wrong_answer/forward-by-need.c

@test "the report has the verdict first, and fits its schema" {
    judge_to_file "$P174" "$GOOD"
    [ "$status" -eq 0 ]
    [ ! -s errors.txt ]
    [ "$(sed -n 2p report.json)" = '  "verdict": "AC",' ]
    holds '.schema == 1 and .problem == "174" and .submission == "174.c" and .form == "function"
        and .score == 100 and .max_score == 100 and .seed == 1 and (has("explanation") | not)'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    jq '.verdict = "OK"' report.json >broken.json
    run -1 matches_schema "$ROOT/docs/report.schema.json" broken.json
}

@test "a group stops at its first failure, unless --all" {
    judge_to_file "$P174" "$WRONG" --no-explain
    holds '.message == "small/forward-trap: expected 3, got 5"
        and ([.cases[] | select(.name | startswith("small/")) | .verdict] | join(" ")
             | test("^(AC )*WA( SKIPPED)+$"))'
    judge_to_file "$P174" "$WRONG" --no-explain --all
    holds '.verdict == "WA" and all(.cases[]; .verdict != "SKIPPED")'
}

@test "the report does not depend on --jobs" {
    local jobs
    for jobs in 1 2 7; do
        judge_to_file "$P174" "$WRONG" --jobs "$jobs"
        jq 'del(.. | .time_ms?, .memory_kib?)' report.json >"$jobs.json"
    done
    cmp 1.json 2.json
    cmp 1.json 7.json
}

@test "each case has a fresh process, and what a function prints is kept" {
    echo 'int calls; int twice(int n) { printf("n is %d", n); return 2 * n + calls++; }' >counts.c
    judge_to_file "$FIXTURES/twice" counts.c
    holds '.verdict == "AC" and .debug_output == "n is 21"'
}

@test "any file name works" {
    local name
    # shellcheck disable=SC2016 # a name, not a command
    for name in 'my file.c' 作業一.c UPPER.C -o.c @args.c 'a"b\$(c).c' $'line\nbreak.c' no-extension $'\xff.c'; do
        cp -- "$FIXTURES/twice/reference.c" "$name"
        judge_to_file "$FIXTURES/twice" "$name"
        holds '.verdict == "AC"'
    done
    cp "$FIXTURES/verdicts/ce-syntax.c" '作業 一.c'
    judge_to_file "$FIXTURES/twice" '作業 一.c'
    holds '.submission == "作業 一.c" and (.compile.log | contains("作業 一.c:4:"))'
}

@test "bad usage is one line and status 2, and leaves no file" {
    mkdir tmp folder
    export TMPDIR=$PWD/tmp
    head -c 1048577 /dev/zero | tr '\0' ' ' >huge.c
    refuses 2 'no command'
    refuses 2 'unknown command jog' jog
    refuses 2 'too few arguments' run "$P174"
    refuses 2 'absent.c: No such file' run "$P174" absent.c
    refuses 2 'folder' run "$P174" folder
    refuses 2 'the limit is 1 MiB' run "$P174" huge.c
    refuses 2 'the limit is 1 MiB' run "$P174" /dev/zero
    refuses 2 'unknown problem 999' run 999 "$GOOD"
    refuses 2 'has no problem.json' run folder "$GOOD"
    refuses 2 swapped run "$GOOD" "$P174"
    refuses 2 'did you mean --sanitize' run "$P174" "$GOOD" --sanitise
    refuses 2 'unknown option --out' run "$P174" "$GOOD" --out x
    refuses 2 '--jobs takes a whole number' run "$P174" "$GOOD" --jobs 0
    refuses 2 '--seed needs a value' run "$P174" "$GOOD" --seed
    refuses 2 '--format takes' run "$P174" "$GOOD" --format yaml
    refuses 2 '--out' gen "$P174"
    refuses 2 '\x1b[2J' run "$P174" $'\e[2J.c'
    [ -z "$(ls -A tmp)" ]
}

@test "a broken problem names the line or the key" {
    cp -r "$FIXTURES/twice" broken
    chmod -R u+w broken
    breaks() {
        jq "$1" "$FIXTURES/twice/problem.json" >broken/problem.json
        refuses 2 "$2" run broken broken/reference.c
    }
    breaks '.params[0].values = [300, 200]' 'params[0].values: minimum 300 is above maximum 200'
    breaks '.tilte = "x"' 'unknown key "tilte"; did you mean "title"'
    breaks '.params[0].name = "new"' 'params[0].name: "new" is a keyword'
    breaks '.params += [{name: "a", type: "int[]", length: [1, 2], values: [0, 1]}] | .params[0].name = "aSize"' \
        '"aSize" and "a" clash'
    breaks 'del(.returns)' 'returns: this key is missing'
    breaks '.samples[0].input.n = 5000' 'samples[0].input: n: the value 5000 is outside'
    breaks '.samples[0].output = 41' 'the sample says 41, but the reference answers 42'
    breaks '.reference = "gone.c"' 'reference: cannot read'
    sed '4s/\],$/]/' "$FIXTURES/twice/problem.json" >broken/problem.json
    refuses 2 'problem.json:5: not valid JSON' run broken broken/reference.c
}

@test "no compiler is one line and status 3" {
    mkdir empty
    printf '#!/bin/sh\nPATH=%s exec %s "$@"\n' "$PWD/empty" "$JUDGE" >bare
    chmod +x bare
    JUDGE=$PWD/bare refuses 3 'gcc was not found' run "$P174" "$GOOD"
}

@test "C needs no g++" {
    mkdir bin
    local tool
    for tool in gcc as ld readelf objcopy addr2line; do ln -s "$(command -v "$tool")" bin/; done
    printf '#!/bin/sh\nPATH=%s exec %s "$@"\n' "$PWD/bin" "$JUDGE" >c-only
    chmod +x c-only
    ./c-only run "$FIXTURES/twice" "$FIXTURES/twice/reference.c"
    JUDGE=$PWD/c-only refuses 3 'g++ was not found' run "$FIXTURES/twice" "$FIXTURES/verdicts/ac-class.cpp"
}

@test "a report that cannot be written is status 3" {
    status=0
    "$JUDGE" run "$P174" "$GOOD" >/dev/full 2>errors.txt || status=$?
    [ "$status" -eq 3 ]
    grep -q 'cannot write' errors.txt
}

@test "help has examples, and there is a version" {
    [[ $("$JUDGE" --help) == *Examples:*"judge run"* ]]
    [[ $("$JUDGE" run --help) == *--time-limit*Examples:* ]]
    [[ $("$JUDGE" --version) =~ ^judge\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "a plain run loads no library that only the server or an archive needs" {
    LD_DEBUG=files LD_DEBUG_OUTPUT=$BATS_TEST_TMPDIR/loaded judge_to_file "$P174" "$GOOD"
    holds '.verdict == "AC"'
    grep -q libseccomp "$BATS_TEST_TMPDIR"/loaded.*
    run -1 grep -E 'libarchive|libmicrohttpd|libgnutls' "$BATS_TEST_TMPDIR"/loaded.*
}
