#!/usr/bin/env bats
# Adding a verdict test is adding a file to fixtures/verdicts. Its first lines give the verdict,
# text that the message or a note must have (optional for AC), and any options.

# bats file_tags=plain
load helpers

label() {
    sed -n "s|^// $1: ||p" "$2"
}

# check_one FILE
check_one() {
    local file=$1 verdict text options
    verdict=$(label verdict "$file") text=$(label says "$file")
    [[ $verdict == AC || $text ]] || { echo "it has no line that starts with // says:" && return 1; }
    read -ra options <<<"$(label options "$file")"
    judge_to_file "$FIXTURES/twice" "$file" --no-explain "${options[@]}"
    cp report.json "${file##*/}.json"
    # shellcheck disable=SC2016 # jq's variables
    holds --arg verdict "$verdict" --arg text "$text" --argjson status "$status" \
        '.verdict == $verdict and ([.message, .notes[]] | any(contains($text)))
         and $status == (if $verdict == "AC" then 0 else 1 end)
         and (tostring | test("__(unit|submission|judge)") | not)'
}

# Goes on after a failure, so that one run names every file that fails.
check_all() {
    local file failed=()
    for file; do
        check_one "$file" >why || { failed+=("${file##*/}") && echo "${file##*/}: $(<why)"; }
    done
    echo "${#failed[@]} of $# failed: ${failed[*]}"
    [ "${#failed[@]}" -eq 0 ]
    matches_schema "$ROOT/docs/report.schema.json" ./*.*.json
}

@test "ordinary C is accepted" { check_all "$FIXTURES"/verdicts/ac-*; }
@test "wrong answers" { check_all "$FIXTURES"/verdicts/wa-*; }
@test "run-time errors" { check_all "$FIXTURES"/verdicts/rte-*; }
@test "time limits" { check_all "$FIXTURES"/verdicts/tle-*; }
@test "memory limits" { check_all "$FIXTURES"/verdicts/mle-*; }
@test "the output limit" { check_all "$FIXTURES"/verdicts/ole-*; }
@test "forbidden calls" { check_all "$FIXTURES"/verdicts/sv-*; }
@test "compile errors" { check_all "$FIXTURES"/verdicts/ce-*; }

# judged_as VERDICT NAME FILE TEXT: FILE, holding TEXT, gets the verdict on a problem
# whose function NAME takes an int n and returns it.
judged_as() {
    mkdir -p "$2"
    jq --arg name "$2" '.function = $name | .samples[0].output = 21' \
        "$FIXTURES/twice/problem.json" >"$2/problem.json"
    echo "int $2(int n) { return n; }" >"$2/reference.c"
    printf '%b\n' "$4" >"$3"
    judge_to_file "$2" "$3" --no-explain
    holds ".verdict == \"$1\""
}

@test "a library's function never stands in for the student's, in C" {
    judged_as CE abs mentions.c 'int unfinished(int n) { return abs(n); }'
    holds '.message | contains("the function abs is missing")'
    judged_as CE abs declares.c 'int abs(int n);'
    judged_as WA abs wrong.c 'int abs(int n) { return -1; }'
    judged_as AC abs right.c 'int abs(int n) { return n < 0 ? -n : n; }'
}

# bats test_tags=slow
@test "a library's function never stands in for the student's, in C++" {
    judged_as WA abs wider.cpp 'long long abs(unsigned long long n) { return -1; }'
    judged_as CE abs disabled.cpp '#ifdef LOCAL\nint abs(int n) { return n; }\n#endif'
    # The name is in namespace std alone.
    judged_as WA move wider.cpp 'long long move(long long n) { return -1; }'
    judged_as AC move right.cpp 'long long move(long long n) { return std::move(n); }'
    judged_as CE move mentions.cpp 'int unfinished(int move) { return move; }'
}

# bats test_tags=slow
@test "clang gives the same verdicts" {
    local name
    for name in ac-ordinary-library ac-void-main rte-assert sv-freopen ce-syntax ce-conio \
        ce-wrong-type rte-overrun-sanitized; do
        local file=$FIXTURES/verdicts/$name.c options
        read -ra options <<<"$(label options "$file")"
        judge_to_file "$FIXTURES/twice" "$file" --no-explain --compiler clang "${options[@]}"
        holds ".verdict == \"$(label verdict "$file")\""
    done
    printf '#ifdef __clang__\nint twice(int n) { return 2 * n; }\n#endif\n' >only-clang.c
    "$JUDGE" run "$FIXTURES/twice" only-clang.c --compiler clang
    run -1 "$JUDGE" run "$FIXTURES/twice" only-clang.c
}

@test "the compile log keeps its start and has a bound" {
    yes '#warning many words to fill the log with' | head -n 3000 >noisy.c
    cat "$FIXTURES/twice/reference.c" >>noisy.c
    judge_to_file "$FIXTURES/twice" noisy.c
    holds '.verdict == "AC" and (.compile.log | startswith("noisy.c:1:") and length < 10000
        and contains("the log is cut"))'
}

# The memory of a submission that does next to nothing.
baseline_kib() {
    "$JUDGE" run "$FIXTURES/twice" "$FIXTURES/twice/reference.c" | jq -e .memory_kib
}

# bats test_tags=unsanitized
@test "memory is the submission's own, however large the judge has grown" {
    cp -r "$FIXTURES/twice" bloated
    chmod u+w bloated/problem.json
    jq '.title = "x" * 14000000' "$FIXTURES/twice/problem.json" >bloated/problem.json
    judge_to_file bloated bloated/reference.c
    # Half of the title is the margin.
    holds ".verdict == \"AC\" and .memory_kib > 100 and .memory_kib < $(baseline_kib) + 7000"
}

# bats test_tags=unsanitized
@test "output does not count as memory" {
    judge_to_file "$FIXTURES/twice" "$FIXTURES/verdicts/ole-at-limit-is-fine.c"
    # Half of the 8 MiB that it prints is the margin.
    holds ".verdict == \"AC\" and .memory_kib < $(baseline_kib) + 4096"
}

# bats test_tags=unsanitized
@test "waiting for a busy processor is not held against a solution" {
    cat >steady.c <<'EOF'
int twice(int n) {
    while (clock() < CLOCKS_PER_SEC / 1000 * 60)
        continue;
    return 2 * n;
}
EOF
    "$JUDGE" run "$FIXTURES/twice" steady.c >/dev/null
    # All on one processor: its 60 ms then take longer than the wall limit of 700 ms.
    local processor loops=()
    processor=$(taskset -cp $$ | sed 's/.*[ ,-]//')
    for _ in {1..16}; do
        taskset -c "$processor" timeout 20 bash -c 'while :; do :; done' 3>&- &
        loops+=($!)
    done
    taskset -c "$processor" "$JUDGE" run "$FIXTURES/twice" steady.c --time-limit 100 --jobs 2 \
        >report.json 2>errors.txt || true
    kill "${loops[@]}"
    holds '.verdict == "AC" and .time_ms >= 60 and .time_ms < 100'
}
