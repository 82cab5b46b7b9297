#!/usr/bin/env bats
# Declared problems: every type, the rules between parameters, and what students are shown.
load helpers

EXAMPLES=$ROOT/examples/problems

# declare_problem JSON REFERENCE: the problem p, with a title and the reference r.c.
declare_problem() {
    mkdir -p p
    jq -n "{title: \"P\", reference: \"r.c\"} + $1" >p/problem.json
    echo "$2" >p/r.c
}

# few_cases KIND: a copy of an example as p, with a dozen small cases in place of the defaults.
few_cases() {
    "$JUDGE" new p --kind "$1" >/dev/null
    jq ".groups = [{name: \"all\", points: 100, cases: [{name: \"c\", count: 12} + ${2:-{\}}]}]" \
        "$EXAMPLES/$1/problem.json" >p/problem.json
}

# shows TEXT ARGUMENT...: a rejected run's text report holds the lines, trailing spaces aside.
shows() {
    run -1 "$JUDGE" run --format text "${@:2}"
    # shellcheck disable=SC2001 # on every line
    [[ $(sed 's/ *$//' <<<"$output") == *"$1"* ]]
}

@test "judge new starts from each example, and names the kinds" {
    local example kind
    for example in "$EXAMPLES"/*; do
        kind=${example##*/}
        "$JUDGE" new "$kind" --kind "${kind/fizzbuzz/text}"
        find "$kind" -type d -empty -delete
        diff -r "$example" "$kind"
    done
    refuses 2 'unknown kind "heap"; the choices are array, class, echo-server, errors' new q --kind heap
    [ ! -e q ]
}

# bats test_tags=slow
@test "each example's mistake is caught, named and shrunk to a smallest legal input" {
    local kind filter
    while read -r kind filter; do
        judge_to_file "$EXAMPLES/$kind" "$EXAMPLES/$kind"/submissions/wrong_answer/*
        holds ".verdict == \"WA\" and (.explanation | .mistake and ($filter))"
    done <<'END'
search .input == {lockers: [0], wanted: 0}
pair .input == {prices: [1, 1], voucher: 2} and .got == [0, 0]
list .input.head == [0] and .got == [] and .input_types == {head: "ListNode"}
in-place .input.marks == [1, 1, 0] and .first_difference.got == [0]
knapsack .input == {weights: [1], prices: [1], capacity: 2}
graph .input == {n: 2, roads: [[1, 0, 1]]}
tree (.input.root | map(values) | length) == 2
class (.input.calls | map(.[0])) == ["put", "put", "get"] and .first_difference.got == [2]
words .expected == [] and (.got | length) == 1 and .first_difference == {got: [0]}
printed .input == {steps: 2} and .expected_text == " #\n##\n" and (has("debug_output") | not)
END
}

@test "binary search is never tried on an unsorted input, not even by stress" {
    few_cases search '{length: [0, 30]}'
    sed '1a for (int i = 1; i < lockersSize; i++) if (lockers[i] <= lockers[i - 1]) return -9;' \
        p/reference.c >strict.c
    run -0 "$JUDGE" stress p strict.c --seconds 1
    jq '.samples[1].input.lockers = [5, 2]' p/problem.json >unsorted && mv unsorted p/problem.json
    refuses 2 'samples[1].input: lockers: it is not sorted: item 1 is less than item 0' run p strict.c
}

# bats test_tags=plain
@test "the new default cases catch greedy coin change, and verify warns of the old ones" {
    declare_problem '{function: "f", returns: "int", defaults: 1, params: [
        {name: "coins", type: "int[]", length: [1, 12], values: [1, 2147483647]},
        {name: "amount", type: "int", values: [0, 10000]}],
        samples: [{input: {coins: [1, 2, 5], amount: 11}, output: 3}]}' \
        'int f(int *coins, int n, int amount) {
            static int best[10001];
            for (int a = 1; a <= amount; a++) {
                best[a] = -1;
                for (int i = 0; i < n; i++)
                    if (coins[i] <= a && best[a - coins[i]] >= 0 && best[a - coins[i]] < (unsigned)best[a])
                        best[a] = best[a - coins[i]] + 1;
            }
            return best[amount];
        }'
    echo 'int f(int *coins, int n, int amount) {
        int used = 0;
        for (; amount; used++) {
            int coin = 0;
            for (int i = 0; i < n; i++) if (coins[i] <= amount && coins[i] > coin) coin = coins[i];
            if (!coin) return -1;
            amount -= coin;
        }
        return used;
    }' >greedy.c
    run -0 "$JUDGE" run p greedy.c
    jq '.defaults = 2' p/problem.json >new && mv new p/problem.json
    judge_to_file p greedy.c
    holds '.score <= 50 and (.explanation.input | (.coins | length) == 2 and .amount < 10)'

    declare_problem '{function: "f", returns: "bool", defaults: 1,
        params: [{name: "n", type: "int", values: [0, 999999]}],
        samples: [{input: {n: 77777}, output: true}]}' 'bool f(int n) { return n == 77777; }'
    run "$JUDGE" verify p --format text
    [[ $(xargs <<<"$output") == *"warning: 6"?" of the 6"?" answers are false"*"try defaults: 3"* ]]
}

@test "every input is a case where there are few" {
    declare_problem '{function: "f", returns: "int", defaults: 2,
        params: [{name: "n", type: "int", values: [1, 45]}], samples: [{input: {n: 3}, output: 3}]}' \
        'int f(int n) { int a = 1, b = 1; while (--n) b += a, a = b - a; return b; }'
    "$JUDGE" gen p --out cases
    [ "$(cat cases/{edge,small,random,limit}/*.in | sort -n)" = "$(seq 45)" ]
}

@test "a validator keeps illegal inputs out of the cases, the shrinking and the samples" {
    declare_problem '{function: "f", returns: "int", validator: "valid.c",
        params: [{name: "a", type: "int[]", length: [1, 40], values: [0, 9]}],
        groups: [{name: "all", points: 100, cases: [{name: "c", count: 6}, {name: "max", length: "max"}]}],
        samples: [{input: {a: [1, 2, 3]}, output: 2}]}' 'int f(int *a, int n) { return a[n / 2]; }'
    echo 'bool valid(int *a, int n) { return n % 2; }' >p/valid.c
    echo 'int f(int *a, int n) { return n % 2 ? a[(n - 1) / 2] : -1; }' >right.c
    echo 'int f(int *a, int n) { return a[n - 1]; }' >last.c
    run -0 "$JUDGE" run p right.c
    judge_to_file p last.c
    holds '.explanation.input.a | length == 3'
    echo 'bool valid(int *a, int n) { return n == 3 && a[0] == 1 && a[1] == 2 && a[2] == 3; }' >p/valid.c
    refuses 2 'a rule that chance so seldom keeps needs a "generator"' run p right.c
    echo 'bool valid(int *a, int n) { return n != 3; }' >p/valid.c
    refuses 2 'case samples/1: the validator rejects its input' run p right.c
}

@test "a checker accepts any right answer, and its own failure is never a grade" {
    few_cases pair '{length: [2, 9], values: [2, 9]}'
    sed 's/return pair;/{ int t = pair[0]; pair[0] = pair[1]; pair[1] = t; return pair; }/' p/reference.c >swapped.c
    run -0 "$JUDGE" run p swapped.c
    sed -i 's/^    if (gotSize != 2/    if (got[0] > got[1]) abort();\n&/' p/check.c
    judge_to_file p swapped.c
    holds '.verdict == "JE" and .score == null and (.message | contains("the checker failed"))'
}

@test "order and tolerance are free only as far as declared, in both forms" {
    local problem='{function: "f", returns: "double[][]", params: [{name: "x", type: "double", values: [1, 9]}],
        groups: [{name: "all", points: 100, cases: [{name: "c"}]}],
        samples: [{input: {x: 1.5}, output: [[1.5, 0], [3]]}]}'
    local reference='int main(void) { double x; scanf("%lf", &x); printf("2 2 %f 0 1 %f", x, 2 * x); }'
    echo 'int main(void) { double x; scanf("%lf", &x); printf("2 1 %.9f 2 0 %.9f", 2 * x, x + 1e-7); }' >mixed.c
    declare_problem "$problem + {compare: {order: \"any-nested\"}}" "$reference"
    run -0 "$JUDGE" run p mixed.c
    declare_problem "$problem + {compare: {order: \"any\"}}" "$reference"
    run -1 "$JUDGE" run p mixed.c --no-explain
    declare_problem "$problem + {compare: {order: \"any-nested\", tolerance: 1e-9}}" "$reference"
    run -1 "$JUDGE" run p mixed.c --no-explain
}

@test "printed text is judged without a function too" {
    declare_problem '{returns: "text", params: [{name: "s", type: "string", length: [1, 9], alphabet: ["a-z"]}],
        groups: [{name: "all", points: 10.5, scoring: "each", cases: [{name: "c", count: 3}]}],
        samples: [{input: {s: "bo"}, output: "Hello, bo"}]}' \
        'int main(void) { char s[10]; scanf("%s", s); printf("Hello, %s\n", s); }'
    judge_to_file p p/r.c
    holds '.score == 10.5'
    sed 's/Hello/hello/' p/r.c >lower.c
    judge_to_file p lower.c
    holds '.explanation | .input == {s: "a"} and .difference.kind == "case"'
    sed -i 's/Hello, bo/Bye/' p/problem.json
    refuses 2 'the reference prints "Hello, bo\n"' run p lower.c
}

@test "a class is never asked what its rules forbid" {
    declare_problem '{class: "Stack", calls: [1, 30], validator: "valid.c", methods: [
        {name: "push", params: [{name: "x", type: "int", values: [0, 99]}], returns: "void", adds: 1},
        {name: "pop", returns: "int", needs: 1, adds: -1}],
        groups: [{name: "all", points: 100, cases: [{name: "c", count: 8}]}],
        samples: [{input: {calls: [["push", 1], ["pop"]]}, output: [null, 1]}]}' \
        'typedef struct { int count, items[30]; } Stack;
        Stack *stackCreate(void) { return calloc(1, sizeof(Stack)); }
        void stackPush(Stack *s, int x) { if (x == 0) abort(); s->items[s->count++] = x; }
        int stackPop(Stack *s) { if (!s->count) abort(); return s->items[--s->count]; }'
    echo 'typedef struct { int unused; } Stack;
        Stack *stackCreate(void) { return calloc(1, sizeof(Stack)); }
        bool stackPush(Stack *s, int x) { return x != 0; }
        bool stackPop(Stack *s) { return true; }' >p/valid.c
    sed 's/s->items\[--s->count\]/s->count--, s->items[0]/' p/r.c >first.c
    judge_to_file p first.c
    holds '.explanation.input.calls | map(.[0]) == ["push", "push", "pop"] and (map(.[1] | values) | sort) == [1, 2]'
    shows '  pop()    1         2  <- the first difference' p first.c ||
        shows '  pop()    2         1  <- the first difference' p first.c
}

@test "lists and trees are drawn with the first difference marked, and a cycle is told" {
    few_cases list '{length: [2, 5]}'
    echo 'struct ListNode *turnAround(struct ListNode *head) { if (head && head->next) head->next->next = head; return head; }' >cycle.c
    judge_to_file p cycle.c
    holds '.verdict == "WA" and (.explanation | .input.head == [0, 0] and .got == null
        and (.answer_note | contains("has a cycle")))'
    shows $'  head = 0 -> NULL\n  expected 0 -> NULL\n           ^\n  got      NULL' p p/submissions/wrong_answer/*

    rm -r p
    few_cases tree '{length: [2, 5]}'
    shows $'  expected\n       ┌─ 2\n    ┌─[1]\n    0\n  got\n    ┌─ 2\n   [0]' p p/submissions/wrong_answer/*
    mkdir -p class/ann && cp p/submissions/wrong_answer/* class/ann
    "$JUDGE" grade p class --out out
    [ "$(grep -c '<svg class="tree"' out/feedback/ann.html)" = 3 ]
    grep -q '<g class="marked">.*>0</text>' out/feedback/ann.html
}

# bats test_tags=plain
@test "slowness is measured on legal parts of a tree" {
    few_cases tree '{length: 60, shape: "chain", params: {key: {values: "max"}}}'
    sed 's/root->right = plantKey(root->right, key);/& if (key > -9999) &/' p/reference.c >twice.c
    judge_to_file p twice.c --time-limit 50
    holds '.verdict == "TLE" and (.explanation.timing.largest_finished | test("^[0-9]+ nodes$"))'
}

@test "a declaration that cannot work is refused, by the key" {
    local kind filter message
    mkdir p && touch p/{reference,valid,check}.c
    while IFS='|' read -r kind filter message; do
        jq "$filter" "$EXAMPLES/$kind/problem.json" >p/problem.json
        refuses 2 "$message" starter p
    done <<'END'
array|.function = "int"|function: "int" is a keyword
array|.params[0].type = "int[3]"|params[0].type: "int[3]" is not a type
array|.returns = "void"|returns: a void function needs "answer"
array|.compare = {order: "any"}|compare: only an array or a list can be in any order
array|.params[0].search_tree = true|params[0]: unknown key "search_tree"
array|.params[0].length = [1, "len(nums)"]|its length cannot depend on itself
in-place|.answer = "mark"|answer: expected NAME or NAME[:return]
in-place|.answer = "marks[:return]"|answer: [:return] needs an array, and "returns": "int"
knapsack|.params[1].length = "len(weight)"|params[1].length: len(weight) is not an earlier integer or length; here a bound may use len(weights)
knapsack|.params[2].values[1] = "2 * (len(weights)"|params[2].values[1]: expected a closing bracket at the end
knapsack|.samples[0].input.prices = [1]|prices: the length 1 is outside the bounds 3 to 3
graph|.params[1].columns[1] = [1, "n"]|params[1].graph: a graph needs "columns" that start with the range of its nodes twice
graph|.params[1].graph = ["simpel"]|did you mean "simple"?
tree|.samples[0].input.root = [5, null, null, 1]|root: expected a value of type TreeNode
words|.params[1].alphabet = ["z-a"]|params[1].alphabet[0]: the range "z-a" runs backward
class|.samples[0].input.calls[1] = ["put", 2]|calls: call 2: the count of arguments for put must be 2
class|.samples[0].output = [10]|samples[0].output: expected a list of 6
class|.methods[0].needs = 2|samples[0].input: calls: call 3: get needs 2
END
}
