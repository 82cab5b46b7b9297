#!/usr/bin/env bats
# The default cases that are searched for, and default groups beside a problem's own.
load helpers

# declare_problem JSON REFERENCE: the problem p, with the function f and the reference r.c.
declare_problem() {
    mkdir -p p
    jq -n "{title: \"P\", function: \"f\", reference: \"r.c\"} + $1" >p/problem.json
    echo "$2" >p/r.c
}

edit_problem() {
    jq "$1" p/problem.json >new && mv new p/problem.json
}

brackets() {
    declare_problem '{returns: "bool", params: [{name: "s", type: "string", length: [1, 1000], alphabet: "()<>"}],
        samples: [{input: {s: "(>"}, output: false}]}' \
        'bool f(char *s) {
            char open[1001];
            int n = 0;
            for (; *s; s++)
                if (*s == 40 || *s == 60) open[n++] = *s == 40 ? 41 : 62;
                else if (!n || open[--n] != *s) return false;
            return !n;
        }'
}

first_item() {
    declare_problem '{returns: "int", params: [{name: "a", type: "int[]", length: [1, 50], values: [0, 9]}],
        samples: [{input: {a: [1]}, output: 1}]}' 'int f(int *a, int n) { return a[0]; }'
}

@test "rare answers come in every group, and their near misses catch a bracket counter" {
    brackets
    echo 'bool f(char *s) {
        int round = 0, sharp = 0;
        for (; *s && round >= 0 && sharp >= 0; s++)
            round += (*s == 40) - (*s == 41), sharp += (*s == 60) - (*s == 62);
        return !round && !sharp;
    }' >count.c
    judge_to_file p count.c --no-explain
    holds '.verdict == "WA"'
    "$JUDGE" gen p --out cases
    local group
    for group in edge small random limit; do
        [ "$(cat cases/$group/found-*.ans | grep -c true)" -ge 3 ]
    done
    [ "$(grep -l true cases/limit/found-*.ans | sed 's/ans$/in/' | xargs wc -L | awk '$1 > 900' | wc -l)" -ge 2 ]
}

# The digest is what a stored problem relies on. A search that finds other cases needs a new "defaults".
@test "the search finds the same cases on every machine" {
    brackets
    "$JUDGE" gen p --out cases
    [ "$(cat cases/*/found-*.in | LC_ALL=C sort | sha256sum)" = "7916019d4be290da3cb494863c1a86d8d71182f2aaa96c12e23a15d0393cfca0  -" ]
}

@test "the largest answers are found at full size, within the output limit" {
    declare_problem '{returns: "int[]", limits: {output_mib: 1},
        params: [{name: "a", type: "int[]", length: [1, 2000], values: [-1000000, 1000000]}],
        samples: [{input: {a: [1, 2]}, output: [1]}]}' \
        'int *f(int *a, int n, int *size) {
            int *found = malloc(4 * n * 200);
            *size = 0;
            for (int i = 0; i < n; i++)
                for (int j = i + 1; j < n && j < i + 200; j++)
                    if (a[j] - a[i] == j - i) found[(*size)++] = a[i];
            return found;
        }'
    edit_problem '.groups = [{name: "all", points: 100, cases: [{name: "c", count: 18, search: "large"}]}]'
    matches_schema "$ROOT/docs/problem.schema.json" p/problem.json
    "$JUDGE" gen p --out cases
    local most
    most=$(for file in cases/all/*.ans; do wc -w <"$file"; done | sort -n | tail -1)
    [ "$most" -gt 20000 ]
    [ -z "$(find cases -name '*.ans' -size +512k)" ]
}

@test "an input that the validator rejects, or that the reference fails on, is no case" {
    first_item
    edit_problem '.validator = "valid.c" | .groups = [{name: "all", points: 100, cases:
        [{name: "s", count: 24, search: "small"}, {name: "l", count: 18, search: "large"}]}]'
    echo 'bool valid(int *a, int n) { return a[0] != 0; }' >p/valid.c
    echo 'int f(int *a, int n) { if (a[0] == 9) abort(); return a[0]; }' >p/r.c
    "$JUDGE" gen p --out cases
    [ "$(sort -u cases/all/*.ans | sed -n '1p;$p' | xargs)" = "1 8" ]
}

@test "a problem without defaults keeps set 1 where set 2 would replace it" {
    declare_problem '{returns: "int", params: [{name: "n", type: "int", values: [1, 45]}],
        samples: [{input: {n: 3}, output: 3}]}' 'int f(int n) { return n; }'
    "$JUDGE" gen p --out cases
    [ "$(cat cases/*/input-*.in | sort -n)" = "$(seq 45)" ]
    edit_problem '.defaults = 1'
    "$JUDGE" gen p --out old
    (cd old && find . -type f -exec sha256sum {} +) | (cd cases && sha256sum --check --quiet)
}

@test "beside groups, defaults adds the default groups, and the maximum stays" {
    first_item
    echo 'int f(int *a, int n) { return 1; }' >constant.c
    edit_problem '.groups = [{name: "mine", points: 100, cases: [{name: "pin", input: {a: [1, 5]}}]}]'
    run -0 "$JUDGE" run p constant.c
    edit_problem '.defaults = 1'
    judge_to_file p constant.c --no-explain
    holds '.verdict == "WA" and .score == 50 and .max_score == 100'
    edit_problem '.groups[0] += {name: "small", points: 10}'
    judge_to_file p constant.c --no-explain
    holds '[.groups[1:][] | [.name, .max_score]] == [["small", 10], ["edge", 30], ["random", 30], ["limit", 30]]'
}

@test "an input is kept that tells a mutant from the reference, though its answer is not rare" {
    declare_problem '{returns: "int", params: [{name: "a", type: "int[]", length: [1, 12], values: [0, 99]}],
        samples: [{input: {a: [1]}, output: 1}], groups: [{name: "all", points: 100, cases:
        [{name: "e", count: 12, search: "edge"}, {name: "s", count: 24, search: "small"}]}]}' \
        'int f(int *a, int n) {
            int sum = 0;
            for (int i = 0; i < n; i++) sum += a[i];
            return n > 2 && sum - a[0] == 137 ? sum + 1 : sum;
        }'
    sed 's/sum + 1/sum/' p/r.c >plain.c
    judge_to_file p plain.c --no-explain
    holds '.verdict == "WA"'
}

# only_found SIZE COUNT: the problem has no other cases, and they are written to cases/all.
only_found() {
    edit_problem ".groups = [{name: \"all\", points: 100, cases: [{name: \"c\", count: $2, search: \"$1\"}]}]"
    "$JUDGE" gen p --out cases
}

@test "an input on which the reference overflows is no case" {
    declare_problem '{returns: "long", params: [{name: "a", type: "int[]", length: [1, 3000], values: [0, 1000000]}],
        samples: [{input: {a: [1]}, output: 1}]}' \
        'long long f(int *a, int n) { int sum = 0; while (n--) sum += a[n]; return sum; }'
    only_found large 18
    echo 'long long f(int *a, int n) { long long sum = 0; while (n--) sum += a[n]; return sum; }' >right.c
    run -0 "$JUDGE" run p right.c --no-explain
    [ "$(sort -n cases/all/*.ans | tail -1)" -gt 1000000000 ]
}

@test "an input is left out for the steps that the reference takes, however fast the machine" {
    first_item
    edit_problem '.limits.time_ms = 200'
    # The compiler could skip the whole loop, so no clock would notice it.
    echo 'int f(int *a, int n) { for (long i = 0; a[0] == 9 && i < 70000000; i++) {} return a[0]; }' >p/r.c
    only_found small 24
    [ "$(sort -n cases/all/*.ans | tail -1)" -lt 9 ]
}

# catches WRONG VERDICT: the added cases alone give that program this verdict.
catches() {
    edit_problem '.groups = [{name: "all", points: 100, cases: ({edge: 12, small: 24, medium: 12, large: 18} |
        to_entries | map({name: .key, search: .key, count: .value}))}]'
    echo "$1" >wrong.c
    judge_to_file p wrong.c --no-explain
    holds ".verdict == \"$2\""
}

@test "two numbers are tried at the one pair of edges that the reference singles out" {
    declare_problem '{returns: "int", params: [{name: "a", type: "int", values: [-2147483648, 2147483647]},
        {name: "b", type: "int", values: [-2147483648, 2147483647]}], samples: [{input: {a: 7, b: 2}, output: 3}]}' \
        'int f(int a, int b) { long r = b ? (long)a / b : 0; return r > INT_MAX ? INT_MAX : r; }'
    catches 'int f(int a, int b) { return b ? (long)a / b : 0; }' WA
}

@test "a pattern is tried cut short" {
    declare_problem '{returns: "bool", params: [{name: "s", type: "string", length: [1, 500], alphabet: "abcdefghijklmnop"}],
        samples: [{input: {s: "abab"}, output: true}]}' \
        'bool f(char *s) {
            for (int n = strlen(s), p = 1; p <= n / 2; p++)
                if (!(n % p) && !memcmp(s, s + p, n - p)) return true;
            return false;
        }'
    catches "$(sed 's/!(n % p) && //' p/r.c)" WA
}

@test "a directed graph is tried dense and without a cycle" {
    declare_problem '{returns: "bool", params: [{name: "n", type: "int", values: [1, 60]}, {name: "e", type: "int[][]",
        rows: [0, 300], columns: [[0, "n-1"], [0, "n-1"]], graph: ["directed", "simple"]}],
        samples: [{input: {n: 2, e: [[0, 1]]}, output: true}]}' \
        'bool f(int n, int **e, int m, int *c) { return m; }'
    catches 'bool f(int n, int **e, int m, int *c) {
        int up = 0;
        for (int i = 0; i < m; i++) up += e[i][0] < e[i][1];
        return m && !(up == m && m > 5 * n);
    }' WA
}

@test "where the validator allows no default case beside groups, the error names defaults" {
    first_item
    edit_problem '. + {defaults: 1, validator: "valid.c", groups: [{name: "mine", points: 100, cases: [{name: "pin", input: {a: [1]}}]}]}'
    echo 'bool valid(int *a, int n) { return n == 1 && *a == 1; }' >p/valid.c
    refuses 2 'with no "defaults"' gen p --out cases
}
