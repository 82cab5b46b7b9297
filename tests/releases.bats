#!/usr/bin/env bats
# What each release wrote, and what programs written against it rely on.
load helpers

# bats test_tags=plain
@test "a stored problem and seed give the same cases as in each release" {
    local release problem seed digest
    for release in "$FIXTURES"/releases/*; do
        while read -r problem seed digest; do
            [ -d "$release/$problem" ] && problem=$release/$problem || problem=$ROOT/problems/$problem
            rm -rf cases
            "$JUDGE" gen "$problem" --seed "$seed" --out cases
            [ "$(cd cases && find . -type f | LC_ALL=C sort | xargs sha256sum | sha256sum)" = "$digest  -" ]
        done <"$release/cases.sha256"
    done
}

@test "a report still says all that each release's said, and fits its schema" {
    local stored
    for stored in "$FIXTURES"/releases/*/reports/*.json; do
        judge_to_file "$ROOT/problems/174" "$ROOT"/problems/174/submissions/*/"$(jq -r .submission "$stored")"
        matches_schema "${stored%/reports/*}/report.schema.json" report.json
        # shellcheck disable=SC2016 # the variables are jq's
        holds --slurpfile old "$stored" '. as $new | $old[0] | del(.sandbox, (.. | .time_ms?, .memory_kib?)) |
            . as $kept | all(paths(type != "object" and type != "array"); . as $path |
            ($kept | getpath($path)) == ($new | getpath($path)))'
    done
}
