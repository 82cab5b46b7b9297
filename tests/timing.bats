#!/usr/bin/env bats
# Results that must not depend on chance or on load. The programs here spend CPU time by the clock
# of their own process, so a busy host changes nothing.
# bats file_tags=plain
load helpers

SPEND='static void spend(int ms) { for (clock_t end = clock() + ms * 1000L; clock() < end;) continue; }'

# bats test_tags=unsanitized
@test "a result near the time limit is timed again, noted and listed for review" {
    mkdir tests class
    touch tests/1.{in,out}
    local ms
    for ms in 50 320 480 9000; do
        echo "$SPEND int main(void) { spend($ms); }" >"class/takes$ms.c"
    done
    "$JUDGE" grade tests class --out results --time-limit 400 --no-explain >report.json
    holds '[.review[].id] == ["takes320", "takes480"] and (.review[0].reason | contains("near the time limit of 400 ms"))'
    jq -s 'INDEX(.student.id)' results/results.jsonl >report.json
    holds '[.takes50, .takes320, .takes480, .takes9000 | [.verdict, (.notes | length)]] == [["AC", 0], ["AC", 1], ["TLE", 1], ["TLE", 0]]'
    holds '.takes9000 | .time_ms >= 600 and .time_ms < 800 and (.message | endswith("limit of 400 ms"))'
}

# Counts the runs in strace's file, apart from those on junk memory.
judged_runs() {
    grep '"solution"' trace | grep -vc JUDGE_JUNK
}

# bats test_tags=unsanitized
@test "a run near the limit is repeated, and one that is stopped is not" {
    mkdir tests
    touch tests/1.{in,out}
    runs_of() {
        echo "$SPEND int main(void) { spend($1); puts(\"no\"); }" >timed.c
        strace -f -qq -v -e trace=execveat -o trace "$JUDGE" run tests timed.c --time-limit 300 --no-explain >report.json || true
        judged_runs
    }
    [ "$(runs_of 0)" -eq 1 ]
    [ "$(runs_of 230)" -eq 2 ]
    [ "$(runs_of 350)" -eq 3 ]
    [ "$(runs_of 9000)" -eq 1 ]
}

@test "a repeat that crashes or answers wrongly does not supply the time" {
    mkdir tests
    touch tests/{1..16}.{in,out}
    local quit
    for quit in 'abort()' 'return puts("no") < 0'; do
        # Of 16 cases, all but surely one is slow and right at first, and quits when it is repeated.
        echo "$SPEND int main(void) { char coin; getentropy(&coin, 1); if (coin & 1) $quit; spend(42); }" >coin.c
        sed -i '1i #include <unistd.h>' coin.c
        judge_to_file tests coin.c --time-limit 40 --no-explain
        holds '.score == 0'
    done
}

# bats test_tags=unsanitized
@test "a failed case is run again only if its files were repaired" {
    mkdir tests
    echo 1 | tee tests/{1,2}.{in,out}
    printf 1 >tests/2.in
    echo 'int main(void) { puts("2"); }' >wrong.c
    run -1 strace -f -qq -v -e trace=execveat -o trace "$JUDGE" run tests wrong.c --no-explain
    [ "$(judged_runs)" -eq 3 ]
}

@test "full marks with a failed sample are listed for review" {
    mkdir -p tests/sample class
    echo 1 | tee tests/sample/1.{in,out} >/dev/null
    echo 2 | tee tests/1.{in,out} >/dev/null
    echo 'int main(void) { puts("2"); }' >class/ada.c
    "$JUDGE" grade tests class --out results --no-explain >report.json
    holds '.review | length == 1 and (.[0].reason | contains("full marks, yet fails sample/1"))'
}

# bats test_tags=slow,unsanitized
@test "an explanation is the same on one processor that is shared with busy loops" {
    local wrong=$ROOT/problems/174/submissions/wrong_answer/forward-by-need.c processor loops=() i
    judge_to_file 174 "$wrong"
    jq .explanation,.notes report.json >idle.json
    holds '.explanation | .mistake and .input'
    processor=$(taskset -pc $$ | grep -oE '[0-9]+$')
    for ((i = 0; i < 8; i++)); do
        timeout 30 taskset -c "$processor" bash -c 'while :; do :; done' 3>&- &
        loops+=($!)
    done
    taskset -c "$processor" "$JUDGE" run 174 "$wrong" >report.json || true
    kill "${loops[@]}" || true
    jq .explanation,.notes report.json | diff idle.json -
}

# bats test_tags=unsanitized
@test "a slow reference costs no hint, and is given a bounded share of the work" {
    mkdir -p slow/submissions/wrong_answer
    cat >slow/problem.json <<'END'
{"title": "Largest", "function": "largest", "returns": "int", "reference": "reference.c",
 "params": [{"name": "a", "type": "int[]", "length": [1, 50], "values": [-99, 99]}],
 "samples": [{"input": {"a": [1, 2]}, "output": 2}],
 "groups": [{"name": "all", "points": 1, "cases": [{"name": "low", "count": 4, "values": [-99, -1]}]}]}
END
    local loop='for (int i = 0; i < n; i++) if (a[i] > best) best = a[i]; return best; }'
    echo "$SPEND int largest(int *a, int n) { spend(45); int best = a[0]; $loop" >slow/reference.c
    echo "int largest(int *a, int n) { int best = 0; $loop" >zero.c
    printf '// mistake: started from zero\n// hint: Try negative items.\n' | cat - zero.c >slow/submissions/wrong_answer/zero.c
    cp -r slow quick
    sed -i 's/spend(45)/spend(0)/' quick/reference.c
    local problem
    for problem in quick slow; do
        judge_to_file $problem zero.c --no-explain
        run -1 /usr/bin/time -f '%U %S' -o $problem.time "$JUDGE" run $problem zero.c
        [ "$(jq -c '.explanation | [.mistake, .input.a]' <<<"$output")" = '["started from zero",[-1]]' ]
    done
    # Unbounded, the slow reference would add 45 ms for each of the hint's 104 inputs.
    tail -qn 1 quick.time slow.time | awk '{ print; spent[NR] = $1 + $2 } END { exit spent[2] - spent[1] >= 104 * 0.045 * 0.9 }'
}

@test "cases that cannot fit on the disk are refused before any is made" {
    mkdir huge
    cp "$ROOT/reference/64.c" huge/reference.c
    jq '{title, function, returns, samples, reference: "reference.c", params: [.params[0] | .rows = [1, 2000] | .cols = [1, 2000]],
        groups: [{name: "all", points: 1, cases: [{name: "full", count: 99000, rows: "max", cols: "max"}]}]}' \
        "$ROOT/problems/64/problem.json" >huge/problem.json
    [ "$(df --output=avail -BG "$XDG_CACHE_HOME/.." . | tr -dc '0-9\n' | sort -n | tail -n 1)" -lt 1400 ] || skip "this disk has room"
    # The limit on file size keeps the test harmless where the refusal is missing.
    run -3 prlimit --fsize=$((200 << 20)) "$JUDGE" run huge huge/reference.c
    [[ $output == *"need about 1510"*"MiB of disk space"* ]]
}
