#!/usr/bin/env bats
# The shipped problems: their cases cover what they should, their answers are right, and they tell
# right solutions from wrong ones. scripts/seeds repeats the last on other seeds.

# bats file_tags=plain
load helpers

# Prints the folder that holds the default cases of problem $1, writing them on first use.
cases_of() {
    local folder=$BATS_FILE_TMPDIR/cases-$1
    [[ -d $folder ]] || "$JUDGE" gen "$ROOT/problems/$1" --out "$folder" >/dev/null
    echo "$folder"
}

# Prints "ROWSxCOLS LOWEST HIGHEST" for each input file.
describe() {
    awk 'function flush() { if (shape) print shape, low, high }
         FNR == 1 { flush(); shape = $1 "x" $2; next }
         FNR == 2 { low = high = $1 }
         { for (i = 1; i <= NF; i++) { if ($i < low) low = $i; if ($i > high) high = $i } }
         END { flush() }' "$@"
}

# Every file in problems/$1/submissions/$2 has a report for which the jq filter $3 holds, and there
# are at least $4 of them.
check_folder() {
    local files=("$ROOT/problems/$1/submissions/$2"/*.c) file
    ((${#files[@]} >= $4))
    for file in "${files[@]}"; do
        "$JUDGE" run "$ROOT/problems/$1" "$file" --no-explain >"${file##*/}.json" || true
    done
    # One jq for the folder: starting it costs more than judging a wrong solution.
    jq -rs --argjson count "${#files[@]}" "
        if length != \$count then \"only \(length) of \(\$count) files gave a report\"
        else .[] | select(($3) | not) | \"\(.submission): \(.verdict) \(.score): \(.message)\" end
    " ./*.c.json >unexpected
    cat unexpected
    [[ ! -s unexpected ]]
}

# The oracle $2 of problem $1 agrees with the .ans file beside each further argument.
check_oracle() {
    gcc -O2 -Wall -Wextra -Werror -o oracle "$ROOT/tests/oracles/$1-$2.c"
    shift 2
    ./oracle "$@" >oracle.out
    diff <(paste <(printf '%s\n' "$@") oracle.out) <(paste <(printf '%s\n' "$@") <(cat "${@/%.in/.ans}"))
}

# Problem $1, whose cells run from $2 to $3, has the cases that every grid problem needs.
check_coverage() {
    local cases shape value
    cases=$(cases_of "$1")
    [[ $(cd "$cases" && echo *) == "limit samples small thin" ]]
    describe "$cases"/*/*.in >described
    (($(wc -l <described) >= 60))
    (($(grep -c '^200x200 ' described) >= 12))
    for shape in {1..4}x{1..4} 1x200 200x1 2x200 200x2 '1[0-9][0-9]x200' '200x[6-9][0-9]'; do
        grep -q "^$shape " described || { echo "no $shape case" && return 1; }
    done
    for value in "$2" 0 "$3"; do
        grep -qx "200x200 $value $value" described || { echo "no case of all $value" && return 1; }
    done
    grep -qx "200x200 $2 $3" described
    awk -v low="$2" -v high="$3" '$2 < low || $3 > high { exit 1 }' described

    # The statements promise these sizes.
    describe "$cases"/small/*.in | awk -F '[x ]' '$1 > 12 || $2 > 12 { exit 1 }'
    describe "$cases"/thin/*.in | awk -F '[x ]' '$1 > 3 && $2 > 3 { exit 1 }'
}

# Runs the path hook of problem $1 on the input $2.
path_of() {
    gcc -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
        -o hook "$ROOT/reference/$1-path.c"
    ./hook <<<"$2" | paste -sd,
}

ACCEPTED='.verdict == "AC" and .score == 100'
PARTIAL='.verdict == "TLE" and .score == 50 and [.groups[].verdict] == ["AC", "AC", "AC", "TLE"]'

# bats test_tags=slow
@test "64: correct solutions are accepted" {
    check_folder 64 accepted "$ACCEPTED" 5
}

# bats test_tags=slow
@test "174: correct solutions are accepted" {
    check_folder 174 accepted "$ACCEPTED" 5
}

# bats test_tags=slow
@test "64: wrong solutions get WA" {
    check_folder 64 wrong_answer '.verdict == "WA"' 15
}

# bats test_tags=slow
@test "174: wrong solutions get WA" {
    check_folder 174 wrong_answer '.verdict == "WA"' 15
}

# bats test_tags=slow
@test "64: solutions that crash get RTE" {
    check_folder 64 run_time_error '.verdict == "RTE"' 3
}

# bats test_tags=slow
@test "174: solutions that crash get RTE" {
    check_folder 174 run_time_error '.verdict == "RTE"' 3
}

# bats test_tags=slow
@test "64: exponential solutions get TLE and the points for small and thin" {
    check_folder 64 time_limit_exceeded "$PARTIAL" 3
}

# bats test_tags=slow
@test "174: exponential solutions get TLE and the points for small and thin" {
    check_folder 174 time_limit_exceeded "$PARTIAL" 3
}

@test "64: the cases cover the shapes and the extremes" {
    check_coverage 64 0 100
}

@test "174: the cases cover the shapes and the extremes" {
    check_coverage 174 -1000 1000
}

@test "small and thin answers agree with trying every path" {
    for problem in 64 174; do
        cases=$(cases_of $problem)
        check_oracle $problem all-paths "$cases"/{samples,small,thin}/*.in
    done
}

@test "all answers agree with another algorithm" {
    for problem in 64 174; do
        cases=$(cases_of $problem)
        check_oracle $problem any-size "$cases"/*/*.in
    done
}

@test "a seed always gives the same cases, and another seed gives others" {
    for problem in 64 174; do
        cases=$(cases_of $problem)
        # An empty cache, or this would compare the cached cases with themselves.
        XDG_CACHE_HOME=$PWD/cache "$JUDGE" gen "$ROOT/problems/$problem" --out "same-$problem"
        diff -r "$cases" "same-$problem"

        "$JUDGE" gen "$ROOT/problems/$problem" --out "other-$problem" --seed 2
        for name in small/shape-4x4 thin/row limit/random limit/staircase; do
            run cmp -s "$cases/$name.in" "other-$problem/$name.in"
            [[ $status == 1 ]]
        done
        cmp "$cases/small/detour-up.in" "other-$problem/small/detour-up.in"
    done
}

@test "raising the cell bound of 64 is one number in problem.json" {
    mkdir problems
    cp -r "$ROOT/problems/64" problems/
    cp -r "$ROOT/reference" .
    sed 's/"values": \[0, 100\]/"values": [0, 200]/' "$ROOT/problems/64/problem.json" >problems/64/problem.json
    [[ $(diff "$ROOT/problems/64/problem.json" problems/64/problem.json | grep -c '^>') == 1 ]]

    "$JUDGE" gen problems/64 --out cases
    [[ $(<cases/limit/all-max.ans) == 79800 ]]
    for name in random near-max extremes staircase tunnel; do
        [[ $(describe "cases/limit/$name.in") == *" 200" ]]
    done
    check_oracle 64 any-size cases/*/*.in
}

@test "the path hook of 64 labels the cheapest path with running sums" {
    [[ $(path_of 64 "3 3 1 3 1 1 5 1 4 2 1") == "running sum,0 0 1,0 1 4,0 2 5,1 2 6,2 2 7" ]]
    [[ $(./hook <<<"3 2 1 9 2 9 3 4" | paste -sd,) == "running sum,0 0 1,1 0 3,2 0 6,2 1 10" ]]
}

@test "the path hook of 174 labels the best path with health, starting from the answer" {
    [[ $(path_of 174 "3 3 1 -3 3 0 -2 0 -3 -3 -3") == "health after each room,0 0 4,0 1 1,0 2 4,1 2 4,2 2 1" ]]
    [[ $(./hook <<<"3 2 -1 -9 5 -9 -2 0" | paste -sd,) == "health after each room,0 0 1,1 0 6,2 0 4,2 1 4" ]]
}
