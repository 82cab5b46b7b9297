#!/usr/bin/env bats
# "total" and "cycle", which declare inputs that bounds alone cannot.
load helpers

# declare_problem JSON REFERENCE: the problem p, with a title and the reference r.c.
declare_problem() {
    mkdir -p p
    jq -n "{title: \"P\", reference: \"r.c\", languages: [\"c\", \"c++\", \"python\"]} + $1" >p/problem.json
    echo "$2" >p/r.c
}

edit() {
    jq "$1" p/problem.json >edited.json && mv edited.json p/problem.json
}

only_cases() {
    edit ".groups = [{name: \"all\", points: 100, cases: $1}]"
}

ragged() {
    declare_problem '{function: "f", returns: "int", samples: [{input: {rows: [[1], [2, 3]]}, output: 3}],
        params: [{name: "rows", type: "int[][]", length: [0, 3600], total: 3600,
                  item: {length: [0, 3600], values: [0, 9]}}]}' \
        'int f(int **r, int n, int *c) { int s = 0; while (n--) s += c[n]; return s; }'
}

# Its function gives the index of the node at which the cycle starts.
cyclic() {
    declare_problem '{function: "f", returns: "int",
        params: [{name: "head", type: "ListNode", length: [0, 50], values: [0, 9], cycle: true}],
        samples: [{input: {head: {values: [3, 2, 0], pos: 1}}, output: 1}, {input: {head: [1]}, output: -1}]}' \
        'int f(struct ListNode *head) {
            struct ListNode *seen[50];
            for (int n = 0; head; seen[n++] = head, head = head->next)
                for (int i = 0; i < n; i++) if (seen[i] == head) return i;
            return -1;
        }'
}

word_set() {
    declare_problem '{class: "Set", calls: [1, 8000], samples: [{input: {calls: [["add", "ab"]]}, output: [2]}],
        methods: [{name: "add", returns: "int", params: [{name: "w", type: "string", length: [1, 100], alphabet: "ab"}]}]}' \
        'typedef struct { int n; } Set;
        Set *setCreate(void) { return calloc(1, sizeof(Set)); }
        int setAdd(Set *s, char *w) { return s->n += strlen(w); }'
}

@test "the default cases keep a total, and spend it on many short rows, few long ones and a square" {
    ragged
    edit '.defaults = 2'
    matches_schema "$ROOT/docs/problem.schema.json" p/problem.json
    "$JUDGE" gen p --out cases
    [ "$(find cases -name '*.ans' -exec cat {} + | sort -n | tail -1)" = 3600 ]
    local name rows
    for name in many-short:3600 few-long:1 square:60; do
        read -r rows <"cases/limit/${name%:*}.in"
        [ "$rows" = "${name#*:}" ]
        [ "$(cat "cases/limit/${name%:*}.ans")" = 3600 ]
    done
    "$JUDGE" starter p | grep -F 'at most 3600 items in all'
}

@test "an input over the total is refused, and so is a total that has no meaning" {
    ragged
    edit '.params[0].total = 3'
    echo '{"rows": [[1, 2], [3, 4]]}' >input.json
    refuses 2 'rows: 4 items in all are over the "total" of 3' run p p/r.c --input input.json
    edit '.params[0].length = [2, 9] | .params[0].item.length = [2, 9]'
    refuses 2 'params[0].total: the least lengths already make 4 items' starter p
    edit '.params[0] = {name: "rows", type: "int[]", length: [0, 9], values: [0, 9], total: 5}'
    refuses 2 'params[0].total: only an array of arrays' starter p
    ragged
    edit 'del(.params[0].total)'
    refuses 2 'say so with "total"' starter p
}

@test "the calls of a class keep a total" {
    word_set
    edit '.total = 500'
    only_cases '[{name: "many", length: "max"}, {name: "long", cols: "max"}]'
    "$JUDGE" handout p --out handout
    jq -e '.total == 500' handout/problem.json
    matches_schema "$ROOT/docs/problem.schema.json" p/problem.json
    "$JUDGE" gen p --out cases
    [ "$(wc -l <cases/all/many.ans) $(tail -1 cases/all/many.ans)" = '500 500' ]
    [ "$(xargs <cases/all/long.ans)" = '100 200 300 400 500' ]
}

# bats test_tags=slow
@test "the teacher is told when a limit is passed on cases that no total bounds" {
    word_set
    edit '.defaults = 1 | .limits.memory_mib = 32'
    sed 's/return s->n/static char *volatile kept; kept = memset(malloc(99 * strlen(w)), 1, 99 * strlen(w)); &/' p/r.c >big.c
    judge_to_file p big.c --no-explain
    holds '.verdict == "MLE" and any(.review[]; contains("8000 of length 100") and contains("\"total\" beside"))'
    edit '.total = 20000'
    judge_to_file p big.c
    holds '.verdict == "AC" and (has("review") | not)'
}

@test "the default cases have cycles of every kind, and a failure shrinks to the smallest" {
    cyclic
    edit '.defaults = 2'
    matches_schema "$ROOT/docs/problem.schema.json" p/problem.json
    "$JUDGE" gen p --out cases
    [ "$(cat cases/limit/{ring,self-loop,no-cycle}.ans | xargs)" = '0 49 -1' ]
    [ "$(tail -1 cases/limit/lasso.in)" = "$(cat cases/limit/lasso.ans)" ]
    echo 'int f(struct ListNode *head) { return -1; }' >never.c
    judge_to_file p never.c
    holds '.score == 0 and .explanation.input == {head: {values: [0], pos: 0}}'
    jq .explanation.input report.json >input.json
    run -1 "$JUDGE" run p never.c --input input.json --format text
    [[ $output == *'expected 0, got -1'* ]]
    run -1 "$JUDGE" run p never.c --format text
    [[ $output == *'0 -> back to node 0'* ]]
}

@test "Python's function and the starters of programs get the same cycle" {
    cyclic
    only_cases '[{name: "c", count: 6}]'
    cat >f.py <<'END'
def f(head):
    seen = []
    while head and head not in seen:
        seen.append(head)
        head = head.next
    return seen.index(head) if head else -1
END
    "$JUDGE" run p f.py
    { cat f.py && "$JUDGE" starter p --form program --language python | sed 's/# Your code.*/answer = f(head)/'; } >program.py
    "$JUDGE" run p program.py --form program
    "$JUDGE" starter p --form program | sed -e '/^int main/i #include "r.h"' -e 's|// Your code.*|answer = f(head);|' |
        sed -e '/"r.h"/{r p/r.c' -e 'd}' >program.c
    "$JUDGE" run p program.c --form program
}

@test "a cycle that was not cut is a wrong answer, and one that is not allowed is refused" {
    cyclic
    echo '{"head": {"values": [1], "pos": 1}}' >input.json
    refuses 2 'head: pos must be the index of a node, or -1' run p p/r.c --input input.json
    echo '{"head": {"values": [1], "pos": "0"}}' >input.json
    refuses 2 'head: pos must be the index of a node, or -1' run p p/r.c --input input.json
    echo '{"head": [1], "pos": 0}' >input.json
    refuses 2 'pos: it goes within a list that has "cycle": true' run p p/r.c --input input.json
    edit '.returns = "ListNode"'
    refuses 2 'returns: a node of a list with a "cycle" cannot be the answer' starter p
    edit '.returns = "void" | .answer = "head" | .samples = [.samples[0] | .output = [3, 2, 0]]'
    only_cases '[{name: "c", count: 4}]'
    echo 'void f(struct ListNode *head) {
        struct ListNode *seen[50];
        for (int n = 0; head; head = head->next) {
            seen[n++] = head;
            for (int i = 0; i < n; i++) if (seen[i] == head->next) head->next = NULL;
        }
    }' >p/r.c
    echo 'void f(struct ListNode *head) {}' >idle.c
    judge_to_file p idle.c --no-explain
    holds '.verdict == "WA" and (.message | contains("has a cycle"))'
    edit 'del(.params[0].cycle)'
    refuses 2 'the list has a cycle, which needs "cycle": true' starter p
    edit '.params[0] += {type: "int[]", cycle: true}'
    refuses 2 'params[0].cycle: only a ListNode' starter p
}
