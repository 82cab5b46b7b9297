#!/usr/bin/env bats
# judge export: a package judges as the problem that it came from.
load helpers
load package_helpers

# judges_alike PROBLEM PACKAGE FILE VERDICT
judges_alike() {
    judge_to_file "$1" "$3" --no-explain
    holds ".verdict == \"$4\""
    local score
    score=$(jq .score report.json)
    judge_to_file "$2" "$3" --no-explain
    holds ".verdict == \"$4\" and .score == $score"
}

# bats test_tags=plain
@test "an exported problem verifies, and keeps its verdicts and scores" {
    "$JUDGE" export 64 --out paths >report.json
    holds '.cases > 10'
    grep -q '^\\problemname{.*}$' paths/problem_statement/problem.en.tex
    grep -qF '\section*{Bounds}' paths/problem_statement/problem.en.tex
    grep -qF '1 $\le$ m' paths/problem_statement/problem.en.tex
    grep -qF '\begin{tabular}' paths/problem_statement/problem.en.tex
    "$JUDGE" verify paths >report.json
    holds '.passed and .skipped == [] and .submissions[0].score == 100 and .time_limit_ms == 1000'
    sed 's/long long above/if (m > 12 \&\& n > 12) return 1; &/' paths/submissions/accepted/*.c >small-only.c
    judges_alike 64 paths small-only.c RTE
    holds '.score == 50'
    refuses 2 'paths' export 64 --out paths
    refuses 2 'is a package already' export paths --out again
}

# bats test_tags=slow
@test "each way to compare text survives the export" {
    mkdir -p p/tests
    echo >p/tests/1.in
    printf 'a 1.5\nB 2\n' >p/tests/1.out
    compares() {
        echo "{\"tests\": \"tests\", \"languages\": [\"python\"], \"compare\": $1}" >p/problem.json
        rm -rf out
        "$JUDGE" export p --out out >/dev/null
        echo "print('$2')" >right.py
        echo "print('$3')" >wrong.py
        judges_alike p out right.py AC
        judges_alike p out wrong.py WA
    }
    compares '"lines"' 'a 1.5  \nB 2\n' 'a 1.5 B 2'
    compares '"exact"' 'a 1.5\nB 2' 'a 1.5 \nB 2'
    compares '{"mode": "tokens", "case": "ignore", "tolerance": 0.1}' 'A 1.55 b 2' 'a 1.5 b 2.0'
    compares '{"order": "any"}' 'B 2\na 1.5' '2 B\na 1.5'
    compares '{"order": "any-nested"}' '2 B\na 1.5' 'B 1.5\na 2'
}

@test "every folder of a scoring export has settings, and each score is one group's" {
    mkdir -p p/tests/{sample,each,all}
    for name in sample/1 each/2 each/3 all/4 all/5; do
        echo "${name#*/}" | tee "p/tests/$name.in" >"p/tests/$name.out"
    done
    echo '{"tests": "tests", "languages": ["python"], "compare": {"mode": "tokens", "case": "ignore"}, "groups":
           [{"name": "each", "points": 60}, {"name": "all", "points": 40, "scoring": "all"}]}' >p/problem.json
    echo é >p/tests/sample/1.out
    "$JUDGE" export p --out out >report.json
    holds '[.notes[] | select(contains("DOMjudge"))] | length == 2'
    while read -r folder; do [ -s "$folder/testdata.yaml" ]; done < <(find out/data -type d)
    # DOMjudge adds up each group's accept_score once.
    [ "$(grep -rh accept_score out/data | awk '{ sum += $2 } END { print sum }')" = 100 ]
    echo 'n = input(); print({"1": "É", "3": "x"}.get(n, n))' >most.py
    judges_alike p out most.py WA
    holds '.score == 70 and .cases[0].verdict == "AC"'
}

@test "values in any order survive the export" {
    mkdir p
    cat >p/problem.json <<'END'
{"title": "Pairs", "function": "pairs", "params": [{"name": "n", "type": "int", "values": [1, 9]}],
 "returns": "int[][]", "compare": {"order": "any"}, "reference": "reference.py", "languages": ["python"],
 "samples": [{"input": {"n": 5}, "output": [[1, 5], [2]]}],
 "groups": [{"name": "all", "points": 100, "cases": [{"name": "nine", "input": {"n": 9}}]}]}
END
    printf '%s\n' 'print(2, 2, 1, input(), 1, 2, sep="\n")' >p/reference.py
    printf '%s\n' 'print(2, 1, 2, 2, 1, input(), sep="\n")' >right.py
    printf '%s\n' 'print(2, 1, 2, 2, input(), 1, sep="\n")' >wrong.py
    "$JUDGE" export p --out out >/dev/null
    grep -q 'type: pass-fail' out/problem.yaml
    judges_alike p out right.py AC
    judges_alike p out wrong.py WA
}

@test "a testlib checker is adapted, and what a package cannot hold is refused" {
    testlib_problem p
    "$JUDGE" export p --out out >/dev/null
    echo 'print(4)' >right.py
    echo 'print(5)' >wrong.py
    judges_alike p out right.py AC
    judges_alike p out wrong.py WA
    holds '.cases[0].judge_message == "the jury has 3"'
    echo x >p/tests/1.args
    refuses 2 'case tests/1 has arguments' export p --out other
    refuses 2 'is a function' export "$ROOT/examples/problems/pair" --out other
    [ ! -e other ]
}

@test "an exported binary answer is compared byte for byte" {
    mkdir -p lab/tests
    echo '{"tests": "tests", "compare": "tokens"}' >lab/problem.json
    printf 'a\0 b' | tee lab/tests/{1,2}.out >lab/tests/1.in
    printf 'a\0\nb' >lab/tests/2.in
    echo 'int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }' >echo.c
    "$JUDGE" export lab --out package
    judge_to_file package echo.c --no-explain
    holds '[.cases[].verdict] == ["AC", "WA"]'
}

@test "a statement keeps what looks like HTML or LaTeX as text" {
    mkdir -p p/tests
    echo 1 | tee p/tests/1.in >p/tests/1.out
    echo '{"title": "50% & more", "tests": "tests"}' >p/problem.json
    printf '# Title\r\n\r\nTake a vector<int> and \\input{x}.\r\n\r\n<div>\r\nkept\r\n' >p/statement.md
    "$JUDGE" export p --out out >/dev/null
    grep -qxF '\problemname{50\% \& more}' out/problem_statement/problem.en.tex
    grep -qF 'vector\textless{}int\textgreater{} and \textbackslash{}input\{x\}' out/problem_statement/problem.en.tex
    grep -qx kept out/problem_statement/problem.en.tex
}
