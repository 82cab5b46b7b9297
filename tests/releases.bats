#!/usr/bin/env bats
# What each release wrote, and what programs written against it rely on.
load helpers

digest_of_cases() {
    (cd "$1" && find . -type f | LC_ALL=C sort | xargs sha256sum | sha256sum)
}

# bats test_tags=plain
@test "a stored problem and seed keep the cases that they had in each release" {
    local list release problem seed digest version
    for list in "$FIXTURES"/releases/*/cases.sha256; do
        release=${list%/*}
        while read -r problem seed digest; do
            [ -d "$release/$problem" ] && problem=$release/$problem || problem=$ROOT/problems/$problem
            rm -rf pinned old cases
            if ! jq -e 'has("params") and (has("defaults") or has("groups") | not)' "$problem/problem.json"; then
                "$JUDGE" gen "$problem" --seed "$seed" --out cases
                [ "$(digest_of_cases cases)" = "$digest  -" ]
                continue
            fi
            # A problem that names no cases had set 1 or 2, and has gained others since.
            cp -r "$problem" pinned && chmod -R u+w pinned
            for version in 2 1; do
                [[ $release != */0.1.0 ]] || version=1
                rm -rf old
                jq ".defaults = $version" "$problem/problem.json" >pinned/problem.json
                "$JUDGE" gen pinned --seed "$seed" --out old
                [ "$(digest_of_cases old)" != "$digest  -" ] || break
            done
            [ "$(digest_of_cases old)" = "$digest  -" ]
            [ "$seed" = 1 ] || continue
            "$JUDGE" gen "$problem" --out cases
            (cd old && find . -type f -exec sha256sum {} +) | (cd cases && sha256sum --check --quiet)
        done <"$list"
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
