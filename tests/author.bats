#!/usr/bin/env bats
# judge verify, stress and new.
load helpers

# reports STATUS ARGUMENT...: the judge ends with that status, and leaves report.json.
reports() {
    local wanted=$1 got=0
    shift
    "$JUDGE" "$@" >report.json 2>errors.txt || got=$?
    [ "$got" -eq "$wanted" ] || { cat report.json errors.txt && false; }
    [ -s report.json ] && [ ! -s errors.txt ]
}

# edit FILTER [FOLDER]: rewrites a problem.json with jq.
edit() {
    jq "$1" "${2:-p}/problem.json" >edited.json && mv edited.json "${2:-p}/problem.json"
}

# A problem with two cases, both [0], and a reference that has few mutants.
weak_problem() {
    "$JUDGE" new p >/dev/null
    rm p/submissions/*/*.c
    edit '.samples = [{input: {nums: [0]}, output: 0}] | .params[0].length = [1, 9] | del(.defaults)
          | .groups = [{name: "all", points: 1, cases: [{name: "zero", input: {nums: [0]}}]}]'
    solution p/reference.c "$1"
}

solution() {
    echo "int largestItem(int *nums, int size) { $2 }" >"$1"
}

# faulted CHECK TEXT: that check failed, with a fault that holds the text.
# shellcheck disable=SC2016 # the dollars are jq's
faulted() {
    holds --arg name "$1" --arg text "$2" '.passed == false and
        any(.checks[]; .name == $name and .passed == false and any(.faults[]; contains($text)))'
}

# A copy of 174 with no pinned, leaning or generated cases.
plain_174() {
    mkdir p
    jq --arg reference "$ROOT/reference/174.c" '.reference = $reference | del(.path_hook, .generator)
        | .groups[].cases |= map(select(.input or .generate or (.values | type == "array") | not))' \
        "$ROOT/problems/174/problem.json" >p/problem.json
}

# bats test_tags=slow
@test "a new problem passes verify as it stands" {
    reports 0 new deep/p
    holds '.files | length == 5'
    matches_schema "$ROOT/docs/problem.schema.json" deep/p/problem.json
    reports 0 verify deep/p
    holds '[.checks[].name] ==
        ["cases", "sanitizers", "hints", "submissions", "time", "agreement", "mutants"]'
    holds '.mutants | .tried == .possible and .killed >= 8 and .holes == []
        and .compiled == .killed + (.not_told_apart + .undefined | length)
        and any(.not_told_apart[]; .from == ">" and .to == ">=" and .line == 5)'
}

@test "new overwrites nothing" {
    mkdir p && echo mine >p/reference.c && touch file
    refuses 2 "p is not empty" new p
    [ "$(ls p)" = reference.c ]
    [ "$(cat p/reference.c)" = mine ]
    refuses 2 "cannot make the folder file" new file
}

@test "verify shows a hole with its input, and pinning that closes it" {
    weak_problem 'return -*nums;'
    reports 1 verify p
    faulted mutants "pass every case"
    holds '.mutants.holes | length == 1 and (.[0] | .file == "reference.c" and .from == "-"
        and (.explanation | .expected == -.got and .input.nums == [.got]))'
    edit ".groups[0].cases += [{name: \"sign\", input: $(jq -c '.mutants.holes[0].explanation.input' report.json)}]"
    run -0 "$JUDGE" verify p --format text
    [[ $output == *"tried 1 of 1; the cases kill 1 of the 1 that compile (100%)"* ]]
}

@test "a mutant that only reads out of bounds is no hole" {
    weak_problem 'return nums[size - 1];'
    reports 0 verify p
    holds '.mutants | .holes == [] and (.undefined | length > 0)'
}

@test "verify names each solution and hook that is not what it claims" {
    weak_problem 'return *nums;'
    edit '.path_hook = "hook.c"'
    echo 'int main(void) { puts("no cells"); }' >p/hook.c
    mkdir p/submissions/wrong-answer
    solution p/submissions/accepted/wrong.c 'return 1;'
    solution p/submissions/accepted/lucky.c 'return nums[size - 1];'
    solution p/submissions/accepted/broken.c 'return'
    solution p/submissions/wrong_answer/right.c 'return *nums;'
    echo '// hint: There is no mistake line.' >>p/submissions/wrong_answer/right.c
    reports 1 verify p
    faulted submissions "accepted/wrong.c gets WA, not AC: samples/1: expected 0, got 1"
    faulted submissions "accepted/broken.c does not compile"
    faulted submissions "wrong_answer/right.c gets AC, not WA"
    faulted submissions "submissions/wrong-answer is not the folder of a verdict"
    faulted agreement 'accepted/lucky.c fails on {"nums": ['
    faulted hints 'right.c: expected a line "// mistake:'
    faulted path_hook "hook.c did not print a caption and cells"
}

@test "verify wants the time limit far from every solution" {
    weak_problem 'return *nums;'
    # Each burns a set amount of CPU time, whatever the machine.
    edit '.limits.time_ms = 200'
    solution p/submissions/accepted/near.c 'while (!*nums && clock() < 60000) {} return 0;'
    solution p/submissions/time_limit_exceeded/near.c 'while (clock() < 210000) {} return 0;'
    reports 1 verify p
    faulted time "accepted/near.c takes"
    faulted time "time_limit_exceeded/near.c takes only"
}

@test "verify faults a reference that is wrong, unclean or crashes beyond the suite" {
    weak_problem 'return 1;'
    reports 1 verify p
    faulted cases "the sample says 0, but the reference answers 1"
    solution p/reference.c 'volatile int past = nums[size]; assert(!*nums); return *nums;'
    run -1 "$JUDGE" verify p --format text
    [[ $output == *"FAIL  sanitizers"*heap-buffer-overflow*"FAIL  agreement"*"reference.c fails on"* ]]
}

@test "stress finds the two-candidate solution wrong, and --save pins it once" {
    plain_174
    local suspect=$ROOT/problems/174/submissions/wrong_answer/forward-two-candidates.c
    chmod 640 p/problem.json && cp p/problem.json before.json
    reports 1 stress p "$suspect" --seconds 600 --jobs 1
    holds '.found and .caught_by == null and (.explanation.input.dungeon | flatten | length <= 30)'
    cmp before.json p/problem.json
    mv report.json first.json

    reports 1 stress p "$suspect" --seconds 600 --save
    holds '.saved == "small/stress-1"'
    [ "$(jq .inputs_tried first.json)" = "$(jq .inputs_tried report.json)" ]
    diff <(jq . before.json) <(jq 'del(.groups[0].cases[-1])' p/problem.json)
    [ "$(stat -c %a p/problem.json)" = 640 ]
    [ "$(ls -A p)" = problem.json ]

    cp p/problem.json before.json
    run -1 "$JUDGE" stress p "$suspect" --seconds 600 --save --format text
    [[ $output == *"catches it too, with small/stress-1"*"Already pinned as small/stress-1" ]]
    cmp before.json p/problem.json
}

@test "--save writes out the default groups, and changes none of their cases" {
    cp -r "$FIXTURES/problems/subsequence" p && chmod -R u+w p
    mv p/problem.json linked.json && ln -s ../linked.json p/problem.json
    "$JUDGE" gen p --out before
    reports 1 stress p p/submissions/wrong_answer/substring.c --save
    "$JUDGE" gen p --out after
    [ "$(diff -r before after)" = $'Only in after/edge: stress-1.ans\nOnly in after/edge: stress-1.in' ]
    [ -L p/problem.json ]
    matches_schema "$ROOT/docs/problem.schema.json" linked.json
}

@test "stress reports a crash, a hang, an input that must be large, and nothing for a right solution" {
    "$JUDGE" new p >/dev/null
    solution p/reference.c 'return 0;'
    edit '.samples[].output = 0'
    solution crash.c 'assert(*nums != -1); return 0;'
    reports 1 stress p crash.c --seconds 600
    holds '.verdict == "RTE" and .explanation.input == {nums: [-1]}'
    solution hang.c 'for (;;) {}'
    run -1 "$JUDGE" stress p hang.c --time-limit 20 --seconds 600 --format text
    [[ $output == "Time limit exceeded"*'It fails on {"nums": ['* && $output != *crashed* ]]
    solution large.c 'return size == 999;'
    reports 1 stress p large.c --seconds 600 --save
    holds '.saved == "limit/stress-1" and (.large_input.nums | length == 999)'
    reports 0 stress p p/reference.c --seconds 1 --jobs 1 --save
    holds '.found == false and (has("saved") | not)'
}

@test "verify and stress refuse bad input" {
    "$JUDGE" new p >/dev/null
    solution broken.c 'return'
    refuses 2 "broken.c does not compile" stress p broken.c
    refuses 2 "--format takes json or text" verify p --format tap
    edit '.params[0].length = [9, 1]'
    refuses 2 "params[0].length: minimum 9 is above maximum 1" verify p
    refuses 2 "params[0].length" stress p p/reference.c
}

@test "verify names a file that it would not judge, and stress a reference that fails" {
    cp -r "$FIXTURES/twice" shaky
    chmod -R u+w shaky
    mkdir -p shaky/submissions/accepted/nested
    run -1 "$JUDGE" verify shaky
    [[ $output == *"submissions/accepted/nested holds no C, C++ or Python 3 source"* ]]
    jq '.groups[0].cases[0].values = 5' "$FIXTURES/twice/problem.json" >shaky/problem.json
    echo 'int twice(int n) { assert(n < 900); return 2 * n; }' >shaky/reference.c
    refuses 2 'the reference failed on' stress shaky "$FIXTURES/twice/reference.c" --seconds 1
}

@test "verify claims no time without a solution, and names a mutant's file within its folder" {
    mkdir -p p/tests p/submissions/accepted
    echo '{"tests": "tests"}' >p/problem.json
    touch p/tests/1.{in,out}
    reports 0 verify p
    holds 'any(.checks[]; .summary | contains("no right solution to time"))'
    mkdir p/submissions/accepted/a
    echo 'int main(int count, char **words) { return count > 5; }' >p/submissions/accepted/a/main.c
    reports 0 verify p
    holds '[.mutants.not_told_apart[].file] | unique == ["accepted/a/main.c"]'
}
