#!/usr/bin/env bats
# judge verify fails a problem that a constant answer earns too much on, or whose limits are tight.
load helpers
load package_helpers

# faulted CHECK TEXT: verify fails that check, with a fault that holds the text.
# shellcheck disable=SC2016 # the dollars are jq's
faulted() {
    "$JUDGE" verify p >report.json 2>errors.txt || true
    holds --arg name "$1" --arg text "$2" '.passed == false and
        any(.checks[]; .name == $name and .passed == false and any(.faults[]; contains($text)))'
}

# text_cases ANSWER...: a case for each, with an input of its own.
text_cases() {
    rm -rf p && mkdir -p p/tests/main
    echo '{"tests": "tests"}' >p/problem.json
    local answer count=0
    for answer; do
        echo $((++count)) >"p/tests/main/$count.in"
        echo "$answer" >"p/tests/main/$count.ans"
    done
}

@test "a constant answer is scored by the problem's own groups and comparison" {
    text_cases yes no yes maybe
    faulted constant 'always giving the answer of case main/1 earns 50 of the 100 points; add cases'
    echo '{"tests": "tests", "groups": [{"name": "main", "points": 9, "scoring": "all"}]}' >p/problem.json
    "$JUDGE" verify p
    text_cases 1.01 1.02 1.03 7.0
    "$JUDGE" verify p
    echo '{"tests": "tests", "compare": {"mode": "tokens", "tolerance": 0.1}}' >p/problem.json
    faulted constant 'earns 75 of the 100 points'
}

@test "a constant answer must match the status too, and is no fault where there is one input" {
    text_cases '' '' ''
    faulted constant 'a program that prints nothing earns 100'
    echo 1 >p/tests/main/1.status
    echo 2 >p/tests/main/2.status
    "$JUDGE" verify p
    text_cases 'Hello, world'
    "$JUDGE" verify p
}

# bats test_tags=slow
@test "a function or a class that returns a constant is found" {
    mkdir p
    jq -n '{title: "P", reference: "r.py", languages: ["python"], function: "f", returns: "bool",
        params: [{name: "n", type: "int", values: [0, 9]}], samples: [{input: {n: 7}, output: true}],
        groups: [{name: "all", points: 10, cases: [{name: "c", count: 2, values: [0, 5]}]}]}' >p/problem.json
    echo 'def f(n): return n == 7' >p/r.py
    faulted constant 'always answering false earns 10 of the 10 points'
    jq -n '{title: "P", reference: "r.py", languages: ["python"], class: "C", calls: [1, 9],
        methods: [{name: "f", returns: "bool", params: [{name: "n", type: "int", values: [0, 9]}]}],
        samples: [{input: {calls: [["f", 7]]}, output: [true]}],
        groups: [{name: "all", points: 10, cases: [{name: "c", count: 3, values: [0, 5]}]}]}' >p/problem.json
    printf 'class C:\n    def f(self, n): return n == 7\n' >p/r.py
    faulted constant 'a class whose methods each return a constant earns 10'
}

@test "a right solution may not need over half of the memory limit" {
    text_cases 1 2 3
    echo '{"tests": "tests", "languages": ["python"], "limits": {"memory_mib": 64}}' >p/problem.json
    mkdir -p p/submissions/accepted
    echo 'kept = b"x" * (34 << 20); print(input())' >p/submissions/accepted/big.py
    faulted memory 'over half of the limit of 64 MiB; raise limits.memory_mib to'
}

@test "a package's stated time limit must leave the margin that the package sets" {
    slow_package() {
        package p "problem_format_version: 2023-07
limits: {time_limit: 0.2, time_multipliers: {ac_to_time_limit: $1}}"
        rm -f p/.timelimit
        add_case p secret/1 '1 2' 3
        mkdir -p p/submissions/accepted
        # It burns a set amount of CPU time, whatever the machine.
        program p/submissions/accepted/near.c 'while (clock() < 60000) {} printf("%d", a + b);'
    }
    slow_package 4
    faulted margin 'over 1/4 of the limit of 200 ms; raise the time limit'
    slow_package 1.5
    "$JUDGE" verify p
}

@test "default cases that fill two large bounds at once draw a warning, until there is a total" {
    mkdir p
    jq -n '{title: "P", reference: "r.c", function: "f", returns: "int", defaults: 1,
        params: [{name: "words", type: "string[]", length: [1, 1000], item: {length: [1, 501], alphabet: "ab"}}],
        samples: [{input: {words: ["a"]}, output: 1}]}' >p/problem.json
    echo 'int f(char **words, int n) { return n; }' >p/r.c
    "$JUDGE" verify p >report.json || true
    holds 'any(.warnings[]; contains("fill both bounds of words at once, 1000 of length 501"))'
    jq '.params[0].total = 2000' p/problem.json >new && mv new p/problem.json
    "$JUDGE" verify p >report.json || true
    holds '.checks != [] and all(.checks[]; .name != "size")'
}
