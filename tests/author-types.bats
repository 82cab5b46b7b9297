#!/usr/bin/env bats
# Problems of other signatures: types, default groups, shrinking, starters and problem.json.
# bats file_tags=plain
load helpers

PROBLEMS=$FIXTURES/problems
SCHEMA=$ROOT/docs/problem.schema.json

# shrinks PROBLEM FILE FORM FILTER: the file is wrong, and the filter is true of its explanation.
shrinks() {
    judge_to_file "$PROBLEMS/$1" "$PROBLEMS/$1/submissions/wrong_answer/$2"
    holds ".verdict == \"WA\" and .form == \"$3\" and (.explanation | $4)"
}

# spoil FILTER: harvest's problem.json, changed by jq, as p/problem.json.
spoil() {
    mkdir -p p && cp -f "$PROBLEMS/harvest/reference.c" p
    jq "$1" "$PROBLEMS/harvest/problem.json" >p/problem.json
}

@test "every type reaches a C function, a C program and a C++ class" {
    local file
    for file in "$PROBLEMS"/*/submissions/accepted/*; do
        judge_to_file "${file%/submissions/*}" "$file" --time-limit 1000
        holds '.verdict == "AC" and .score == 100
            and (.form == "program") == (.submission | endswith("-program.c"))
            and [.groups[].name] == ["samples", "edge", "small", "random", "limit"]'
    done
}

@test "failing inputs of every type shrink, in both forms" {
    shrinks stretch spends-less.c function \
        '.input == {costs: [0], budget: 0} and (.hint | contains("exactly the budget"))'
    # Reaching 2^31 exactly takes hundreds of runs, more than a busy machine fits into the deadline.
    shrinks stretch int-budget-program.c program \
        '.input | (.costs | length == 1) and .budget >= 2147483648'
    shrinks subsequence substring.c function \
        '.expected == true and .got == false and (.input.word + .input.text | length <= 7)'
    shrinks subsequence ignores-flag-program.c program \
        '.input | .ignoreCase == false and (.word + .text | length == 2)'
    shrinks harvest int-sum.c function '.input.pests == [] and (.input.field | flatten | length <= 4)
        and .expected == (.input.field | flatten | add)'
    shrinks harvest above-only-program.c program '.input | .field == [[.least]] and .pests == []'
}

@test "the default groups reach every bound" {
    "$JUDGE" gen "$PROBLEMS/harvest" --out cases
    local low=-1000000000 high=1000000000
    [ "$(xargs <cases/edge/least-lowest.in)" = "1 1 $low 0 $low" ]
    [ "$(xargs <cases/edge/least-highest.in)" = "1 1 $high 0 $high" ]
    [ "$(head -qn1 cases/edge/one-{row,column}.in cases/limit/highest.in | xargs)" = "1 60 60 1 60 60" ]
    [ "$(tail -n3 cases/edge/pests-1-least.in | head -n1)" = 0 ]
    [ "$(cat cases/limit/field-0-high.ans)" = $((3600 * high)) ]
    [ "$(wc -w cases/small/*.in | awk '$2 != "total" && $1 > 50' | wc -l)" = 0 ]
}

@test "scalars alone make a problem, over the whole range of long" {
    mkdir p
    echo '{"title": "Halve", "function": "halve", "returns": "long", "reference": "r.c", "params":
        [{"name": "n", "type": "long", "values": [-9223372036854775808, 9223372036854775807]}],
        "samples": [{"input": {"n": 5}, "output": 2}]}' >p/problem.json
    echo 'long long halve(long long n) { return n / 2; }' >p/r.c
    echo 'long long halve(long long n) { return n >> 1; }' >shift.c
    judge_to_file p shift.c
    holds '.explanation | .input == {n: -1} and .expected == 0 and .got == -1'
    run -0 "$JUDGE" verify p
}

# bats test_tags=slow
@test "the worked example is the one in the manual, and passes verify" {
    local file
    for file in problem.json reference.c submissions/wrong_answer/spends-less.c; do
        [[ $(cat "$ROOT/docs/authoring.md") == *"$(cat "$PROBLEMS/stretch/$file")"* ]]
    done
    # Without the other right solutions, whose mutants would take ten seconds.
    cp -r "$PROBLEMS/stretch" p && chmod -R u+w p && rm -r p/submissions/accepted
    run -0 "$JUDGE" verify p --format text
    [[ $output == *"slow ones over 200 ms: 1"* ]]
}

@test "a starter compiles in the form that was asked for" {
    local problem form
    for problem in "$PROBLEMS"/*; do
        for form in function program; do
            "$JUDGE" starter "$problem" --form "$form" >starter.c
            judge_to_file "$problem" starter.c --no-explain
            holds ".verdict == \"WA\" and .form == \"$form\""
        done
    done
    "$JUDGE" starter "$ROOT/problems/174" | grep -qxF \
        'int calculateMinimumHP(int** dungeon, int dungeonSize, int* dungeonColSize) {'
    "$JUDGE" starter "$PROBLEMS/harvest" --language c++ >starter.cpp
    judge_to_file "$PROBLEMS/harvest" starter.cpp --no-explain
    holds '.verdict == "WA" and .form == "function"'
    refuses 2 '--language takes c or c++, not "java"' starter 64 --language java
}

@test "a starter program reads every type, even a string after an empty array" {
    mkdir p
    jq -n '{title: "All\\", function: "f", returns: "long", reference: "r.c", params: [
        {name: "i", type: "int[]", length: [0, 2], values: [1, 9]},
        {name: "s", type: "string", length: [0, 3], alphabet: " 1"},
        {name: "answer", type: "long", values: [0, 9000000000]},
        {name: "g", type: "int[][]", rows: [1, 2], cols: [1, 2], values: [1, 9]},
        {name: "t", type: "string", length: [0, 3], alphabet: " 1"},
        {name: "b", type: "bool"}],
        samples: [{input: {i: [], s: "", answer: 0, g: [[1]], t: "", b: false}, output: 1}]}' >p/problem.json
    local sum='(iSize ? i[0] : 0) + s[0] + answer + g[gRows - 1][0] + 3 * t[0] + b' language
    echo "long f(int *i, int iSize, char *s, long answer, int **g, int gRows, int gCols, char *t,
        bool b) { return $sum; }" >p/r.c
    for language in c cpp; do
        "$JUDGE" starter p --form program --language "$language" |
            sed "s|// Your code goes here.|answer_ = $sum;|" >"filled.$language"
        judge_to_file p "filled.$language"
        holds '.verdict == "AC"'
    done
}

@test "every problem matches the schema" {
    matches_schema "$SCHEMA" "$ROOT"/problems/*/problem.json "$PROBLEMS"/*/problem.json \
        "$ROOT"/examples/problems/*/problem.json
}

@test "the judge names a misspelt key or a bad value, and the schema rejects it too" {
    local filter message spoilt=()
    while IFS='|' read -r filter message; do
        spoil "$filter"
        refuses 2 "$message" starter p
        cp p/problem.json "${#spoilt[@]}.json"
        spoilt+=(--instance "${#spoilt[@]}.json")
    done <<'END'
.sample = []|unknown key "sample"; did you mean "samples"?
.params[1].lenght = [0, 1]|params[1]: unknown key "lenght"; did you mean "length"?
.params[2].rows = [1, 2]|params[2]: unknown key "rows"
.params[0].type = "float"|params[0].type: unknown value "float"
.returns = "float[]"|returns: unknown value "float"
.limits.time = 5|limits: unknown key "time"
.groups = [{name: "a", points: 1, cases: [{name: "b", cuont: 2}]}]|groups[0].cases[0]: unknown key "cuont"
del(.params[0].cols)|params[0].cols: this key is missing
.params[0].rows = [0, 5]|params[0].rows[0]: 0 is outside what is possible
.params[2].values[1] = 3000000000|params[2].values[1]: 3000000000 is outside what is possible
END
    run -1 /usr/bin/python3 -W ignore -m jsonschema --output pretty "${spoilt[@]}" "$SCHEMA"
    [[ $output == *ValidationError* && $output != *SUCCESS* ]]
}

@test "an impossible bound is an error that names it" {
    local filter message
    while IFS='|' read -r filter message; do
        spoil "$filter"
        refuses 2 "$message" starter p
    done <<'END'
.params[0].rows = [300, 200]|params[0].rows: minimum 300 is above maximum 200
.params[0].rows[1] = 100000|params[0]: rows times cols is over the limit
.samples[0].input.pests = [range(21)]|samples[0].input: pests: the length 21 is outside the bounds 0 to 20
.groups = [{name: "a", points: 1, cases: [{name: "b", rows: 61}]}]|groups[0].cases[0].rows: 61 to 61 holds nothing
END
}
