#!/usr/bin/env bats
# Counterexamples, paths, hints, faults and timings.

load helpers

CELLS='([.explanation.input[]] | flatten | length)'

# Explaining has a time budget, so what it caches is built first.
setup_file() {
    local problem
    for problem in 64 174; do
        "$JUDGE" run "$ROOT/problems/$problem" "$ROOT/problems/$problem/submissions/wrong_answer/short.c" \
            >/dev/null || true
    done
}

explain() {
    judge_to_file "$ROOT/problems/$1" "$ROOT/problems/$1/submissions/$2.c" "${@:3}"
}

# bats test_tags=slow
@test "counterexamples are small" {
    explain 174 wrong_answer/clamp-missing
    holds "$CELLS == 1 and .explanation.expected == 1"
    explain 174 wrong_answer/small-infinity
    holds '.explanation.mistake == "used too small an infinity"'
    explain 64 wrong_answer/greedy-ties-down
    holds "$CELLS <= 6"
    explain 174 wrong_answer/forward-by-need
    holds "$CELLS <= 9 and (.explanation.input.dungeon | flatten | map(fabs) | max < 10)"
    matches_schema "$ROOT/docs/report.schema.json" report.json
    explain 64 wrong_answer/four-directions
    holds "$CELLS <= 30 and $CELLS > 0"
    explain 174 wrong_answer/forward-two-candidates
    holds "$CELLS <= 30 and $CELLS > 0"
}

@test "the counterexample and its path are true" {
    local wrong=$ROOT/problems/64/submissions/wrong_answer/greedy-ties-right.c
    judge_to_file "$ROOT/problems/64" "$wrong"
    # shellcheck disable=SC2016 # jq's variables
    holds '.explanation | .input.grid as $grid | .expected != .got
        and .path[0] == [0, 0] and .path[-1] == [($grid | length) - 1, ($grid[0] | length) - 1]
        and ([.path[] | $grid[.[0]][.[1]]] | add) == .expected
        and .path_labels[-1] == (.expected | tostring)'
    jq --slurpfile report report.json --arg reference "$ROOT/reference/64.c" \
        '{title, function, params, returns, reference: $reference,
          samples: [$report[0].explanation | {input, output: .expected}]}' \
        "$ROOT/problems/64/problem.json" >problem.json
    local said
    said=$(jq -r '.explanation | "samples/1: expected \(.expected), got \(.got)"' report.json)
    judge_to_file . "$wrong" --no-explain
    holds ".message == \"$said\""
}

@test "a failure that needs a large input is described, not printed" {
    explain 64 wrong_answer/short
    holds '.explanation | (has("input") | not) and (.description | test("^grid: [0-9]+x[0-9]+, all [0-9]+$"))
        and .expected > 32767'
}

@test "a solution that keeps state between calls is not misjudged" {
    cat >stale.c <<'EOF'
static int best[201][201];
static int from(int **grid, int rows, int cols, int i, int j) {
    if (i == rows || j == cols)
        return 999;
    if (!best[i][j]) {
        int down = from(grid, rows, cols, i + 1, j), right = from(grid, rows, cols, i, j + 1);
        best[i][j] = 1 + grid[i][j] + (i == rows - 1 && j == cols - 1 ? 0 : fmin(down, right));
    }
    return best[i][j] - 1;
}
int minPathSum(int **grid, int rows, int *cols) { return from(grid, rows, *cols, 0, 0); }
EOF
    judge_to_file "$ROOT/problems/64" stale.c
    holds '.explanation | .expected > 999 and .got != .expected'
}

# bats test_tags=slow
@test "other people's versions of a mistake get its hint, and other bugs get none" {
    local class
    for class in "$FIXTURES"/mistakes/*; do
        "$JUDGE" grade "$ROOT/problems/${class##*/}" "$class" --out "${class##*/}" >/dev/null
        (cd "$class" && grep '^// expect: ' -- *.c) | sed 's|:// expect:||' | sort >expected
        # A line to look at names no mistake.
        jq -r 'select(.verdict != "AC") | .submission + " "
            + (.explanation.mistake // "none" | sub(".*one small change.*"; "none"))' \
            "${class##*/}/results.jsonl" | sort | diff expected -
    done
}

@test "a crash is traced to its line" {
    cat >crash.c <<'EOF'
int minPathSum(int **grid, int rows, int *cols) {
    int *below = grid[rows];
    return below[1L << 40];
}
EOF
    judge_to_file "$ROOT/problems/64" crash.c
    holds '.verdict == "RTE" and .explanation.input.grid == [[0]] and (.explanation.fault
        | .kind == "heap-buffer-overflow" and .line == 2 and .source == "int *below = grid[rows];")'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    judge_to_file "$FIXTURES/twice" "$FIXTURES/verdicts/rte-stack-overflow.c"
    holds '.explanation.fault | .kind == "stack-overflow" and .line >= 3'
    judge_to_file "$FIXTURES/twice" "$FIXTURES/verdicts/rte-overrun-sanitized.c" --sanitize
    holds '.explanation | .input.n == 0 and .fault.line == 6'
}

@test "slowness is measured" {
    explain 64 time_limit_exceeded/every-path --time-limit 200
    holds '.explanation | .timing.growth == "exponential" and (.timing.largest_finished | test("^1[0-9]x"))
        and (.hint | contains("exponential"))'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    echo 'int minPathSum(int **g, int m, int *n) { for (;;); }' >loop.c
    judge_to_file "$ROOT/problems/64" loop.c --time-limit 50
    holds '.explanation | .timing.growth == "hangs" and (.hint | contains("smallest input: 1x1"))'
}

@test "a prompt in a program's output gets a hint" {
    echo 'int main(void) { int n; printf("Enter n: "); scanf("%d", &n); printf("%d", 2 * n); }' >asks.c
    judge_to_file "$FIXTURES/twice" asks.c
    holds '.explanation | .got == "Enter n: 0" and (.hint | contains("prompt"))'
}

# bats test_tags=plain
@test "C++ is explained too" {
    cat >greedy.cpp <<'EOF'
class Solution {
public:
    int minPathSum(vector<vector<int>>& grid) {
        size_t i = 0, j = 0, m = grid.size(), n = grid[0].size();
        int sum = grid[0][0];
        while (i + 1 < m || j + 1 < n) {
            (j + 1 == n || (i + 1 < m && grid[i + 1][j] <= grid[i][j + 1]) ? i : j)++;
            sum += grid[i][j];
        }
        return sum;
    }
};
EOF
    judge_to_file "$ROOT/problems/64" greedy.cpp
    holds ".language == \"C++\" and $CELLS <= 6 and (.explanation | has(\"hint\") and has(\"path\"))"
}

# bats test_tags=plain
@test "a C++ crash is traced to its line" {
    printf 'int twice(int n) {\n    vector<int> none;\n    return none[n];\n}\n' >crash.cpp
    judge_to_file "$FIXTURES/twice" crash.cpp
    holds '.verdict == "RTE" and (.explanation.fault | .kind == "index-out-of-bounds" and .line == 3)'
}

@test "explaining changes no verdict or score, and can be turned off" {
    explain 64 wrong_answer/short
    local summary='{verdict, message, score, groups}' explained
    explained=$(jq -c "$summary" report.json)
    explain 64 wrong_answer/short --no-explain
    holds "(has(\"explanation\") | not) and $summary == $explained"
}

@test "--exam withholds inputs, answers and whatever the program prints" {
    echo 'int twice(int n) { printf("leak %d", n); fprintf(stderr, "leak"); if (n != 21) abort(); return 777; }' >leaky.c
    judge_to_file "$FIXTURES/twice" leaky.c --exam
    holds '.verdict == "WA" and (has("explanation") | not) and
        (del(.submission, .memory_kib, .cases[].memory_kib) | tostring | test("leak|777|42") | not)'
    judge_to_file "$FIXTURES/twice" leaky.c
    holds '.debug_output | contains("leak 21")'
}

@test "text draws the path, and has colour only on a terminal that wants it" {
    local command="$JUDGE run $ROOT/problems/174 $ROOT/problems/174/submissions/wrong_answer/clamp-missing.c --format text"
    run -1 bash -c "$command"
    [[ $output == "Wrong answer (WA)"*"[best path]"*"expected 1, got"*Hint:* && $output != *$'\e'* ]]
    [ "${#lines[@]}" -le 24 ]
    run -1 env TERM=xterm NO_COLOR= script -qec "$command --no-explain" /dev/null
    [[ $output == *$'\e[1;31mWrong answer'* ]]
    run -1 env TERM=xterm NO_COLOR=1 script -qec "$command --no-explain" /dev/null
    [[ $output != *$'\e'* ]]
}

@test "a student's control characters never reach the terminal" {
    printf 'int twice(int n) { printf("\\033[2J\\r\\xc2\\x9b"); return 1; }\n#warning \033[31m\n' >$'\e[1m.c'
    local format
    for format in text json; do
        run -1 "$JUDGE" run "$FIXTURES/twice" $'\e[1m.c' --format "$format"
        [[ $output == *'[2J'* && $output != *$'\e'* && $output != *$'\r'* && $output != *$'\xc2\x9b'* ]]
    done
}

# bats test_tags=plain
@test "a known mistake is recognised with its rows and columns the other way round" {
    {
        echo '#define calculateMinimumHP by_rows'
        cat "$ROOT/problems/174/submissions/wrong_answer/forward-mirrored.c"
        echo '#undef calculateMinimumHP
            int calculateMinimumHP(int **grid, int rows, int *cols) {
                static int cells[200][200], *turned[200];
                for (int j = 0; j < *cols; j++)
                    for (int i = 0; i < rows; i++)
                        (turned[j] = cells[j])[i] = grid[i][j];
                return by_rows(turned, *cols, &rows);
            }'
    } >turned.c
    judge_to_file "$ROOT/problems/174" turned.c
    holds '.explanation.mistake == "filled the table forwards"'
}

# bats test_tags=plain
@test "a slow known mistake has a hint, and the advice on growth fits the measurements" {
    explain 64 time_limit_exceeded/memo-forgets-zero --time-limit 200
    holds '.explanation.mistake | contains("not computed")'
    jq --arg reference "$ROOT/reference/64.c" '{title, function, params, returns, reference: $reference,
        samples, groups: [{name: "all", points: 100, cases: [{name: "zeros", rows: [40, 40], cols: [40, 40], values: [0, 0]},
        {name: "others", rows: [40, 40], cols: [40, 40], values: [1, 9]}]}]}' "$ROOT/problems/64/problem.json" >problem.json
    judge_to_file . "$ROOT/problems/64/submissions/time_limit_exceeded/memo-forgets-zero.c" --time-limit 100
    holds '.explanation.hint | contains("the values matter") and contains("even 0")'
}
