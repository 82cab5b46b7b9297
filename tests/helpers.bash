# Loaded by every bats file. scripts/test sets JUDGE and a cache for the whole suite.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
FIXTURES=$ROOT/tests/fixtures
JUDGE=${JUDGE:-$ROOT/build/judge}
export ROOT FIXTURES JUDGE
export XDG_CACHE_HOME=${JUDGE_TEST_CACHE:-$BATS_RUN_TMPDIR/cache}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# judge_to_file ARGUMENT...: the report goes to report.json, and the exit status to $status.
# shellcheck disable=SC2034 # the tests read it
judge_to_file() {
    status=0
    "$JUDGE" run "$@" >report.json 2>errors.txt || status=$?
}

# holds FILTER: the jq filter is true of report.json.
holds() {
    # jq 1.6 finds any filter true of an empty file.
    { [ -s report.json ] && jq -e "$@" report.json >/dev/null; } || {
        echo "not true: $*"
        jq -c 'del(.cases)' report.json
        cat errors.txt
        return 1
    }
}

# refuses STATUS TEXT ARGUMENT...: the judge prints one line that has TEXT, on standard error only.
refuses() {
    local wanted=$1 text=$2 got=0
    shift 2
    "$JUDGE" "$@" >refusal.out 2>refusal.err || got=$?
    cat refusal.out refusal.err
    [ "$got" -eq "$wanted" ] && [ ! -s refusal.out ] && [ "$(wc -l <refusal.err)" -eq 1 ] &&
        grep -qF -- "$text" refusal.err
}

# matches_schema SCHEMA FILE...
matches_schema() {
    local schema=$1 file instances=()
    shift
    for file; do instances+=(--instance "$file"); done
    /usr/bin/python3 -W ignore -m jsonschema "${instances[@]}" "$schema"
}
