# The commonest slips in a JSON file are named, at their own line.
load helpers
load fixtures/class/helpers

# lines FILE LINE...
lines() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

@test "a trailing comma is named at its line, not at the bracket's" {
    lines p/problem.json '{' '"title": "a, }",' '"tests": "tests",' '' '}'
    refuses 2 'p/problem.json:3: not valid JSON: remove the comma before the closing }' run p "$RIGHT"
    lines lab.json '{"problems": [' $'"64",\r' ']}'
    refuses 2 'lab.json:2: not valid JSON: remove the comma before the closing ]' grade lab.json . --out out
    lines lab.json '{' '// Lab 3' '}'
    refuses 2 'lab.json:2: not valid JSON: it has no comments' grade lab.json . --out out
    lines input '{"x": 3,' '}'
    refuses 2 'line 1: not valid JSON: remove the comma' run "$ONE" "$RIGHT" --input input
}

@test "a number in quotation marks is named at its line, in the file that has it" {
    lines p/tests/1.in 1
    lines p/tests/1.out 2
    lines p/problem.json '{"title": "500", "tests": "tests",' '"limits": {"memory_mib": 500,' '"time_ms": "500"}}'
    refuses 2 'p/problem.json:3: limits.time_ms: "500" is text, not a number; remove the quotation marks' run p "$RIGHT"
    mv p/problem.json base.json
    lines p/problem.json '{"extends": "../base.json", "tests": "tests"}'
    refuses 2 'base.json:3, which ' run p "$RIGHT"
    lines p/problem.json '{"tests": "tests",' '"echo": "true"}'
    refuses 2 'p/problem.json:2: echo: "true" is text, not true or false' run p "$RIGHT"
    lines lab.json '{"problems": [{"problem": "64", "points": 5},' '{"problem": "174", "points": "12.5"}]}'
    refuses 2 'lab.json:2: problems[1].points: "12.5" is text, not a number' grade lab.json . --out out
    lines input '{' '"x": "3"}'
    refuses 2 'line 2: x: expected a value of type int, not text; remove' run "$ONE" "$RIGHT" --input input
}
