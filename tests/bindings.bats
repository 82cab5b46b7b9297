#!/usr/bin/env bats
# The call into a student's function or class: every type, real solutions' habits, hostile results.

load helpers

EVERY_TYPE=$FIXTURES/bindings/every-type

# problem KEYS INPUT OUTPUT REFERENCE: makes the problem `p` for a function f, with that one case.
problem() {
    rm -rf p
    mkdir p
    jq -n "{title: \"P\", function: \"f\", reference: \"reference.c\", $1,
            languages: [\"c\", \"c++\", \"python\"],
            samples: [{input: $2, output: $3}],
            groups: [{name: \"all\", points: 100, cases: [{name: \"same\", input: $2}]}]}" \
        >p/problem.json
    echo "$4" >p/reference.c
}

# gets VERDICT WORDS FILE TEXT [OPTION...]: FILE, holding TEXT, gets the verdict on the problem
# `p`, with WORDS in its message.
gets() {
    printf '%s\n' "$4" >"$3"
    judge_to_file p "$3" --no-explain "${@:5}"
    # shellcheck disable=SC2016 # jq's variables
    holds --arg verdict "$1" --arg words "$2" \
        '.verdict == $verdict and (.message | contains($words)) and (tostring | test("__judge") | not)'
}

accepts() {
    gets AC passed "$@"
}

list_problem() {
    problem 'params: [{name: "head", type: "ListNode", length: [2, 9], values: [0, 9]}],
             returns: "ListNode"' '{head: [1, 2, 3]}' '[2, 3]' \
        'struct ListNode *f(struct ListNode *head) { return head->next; }'
}

rows_problem() {
    problem 'params: [{name: "g", type: "int[][]", rows: [2, 3], cols: [1, 3], values: [0, 9]}],
             returns: "int[][]"' '{g: [[1, 2], [3, 4]]}' '[[3, 4]]' \
        "$(rows_function '*n = 1; *sizes = cols; return g + 1;')"
}

rows_function() {
    echo "int **f(int **g, int rows, int *cols, int *n, int **sizes) { $1 }"
}

@test "every type is passed and returned in C" {
    judge_to_file "$EVERY_TYPE" "$EVERY_TYPE/reference.c" --sanitize
    holds '.verdict == "AC" and .form == "function"'
    judge_to_file "$EVERY_TYPE" "$EVERY_TYPE/reference.c" --compiler clang
    holds '.verdict == "AC"'
}

# bats test_tags=plain
@test "every type is passed and returned in C++" {
    judge_to_file "$EVERY_TYPE" "$EVERY_TYPE/solution.cpp"
    holds '.verdict == "AC"'
}

@test "a class's message names the function that is missing or has the wrong type" {
    sed 's/mixerLast(/mixerFinal(/' "$EVERY_TYPE/reference.c" >missing.c
    judge_to_file "$EVERY_TYPE" missing.c
    holds '.verdict == "CE" and (.message | startswith("mixerLast is missing from the class Mixer"))'
    sed 's/int base) {/double base) {/' "$EVERY_TYPE/reference.c" >mistyped.c
    judge_to_file "$EVERY_TYPE" mistyped.c
    holds '.verdict == "CE" and (.message | contains("void mixerRebase(Mixer* obj, int base)"))'
}

@test "a class in C may do without its Free, but a Free that is there is called" {
    grep -v mixerFree "$EVERY_TYPE/reference.c" >without.c
    judge_to_file "$EVERY_TYPE" without.c
    holds '.verdict == "AC"'
    sed 's/{ free(obj); }/{ abort(); }/' "$EVERY_TYPE/reference.c" >aborts.c
    judge_to_file "$EVERY_TYPE" aborts.c --no-explain
    holds '.verdict == "RTE"'
}

@test "a constructor in C may take the capacity, as stacks and queues once did" {
    problem 'class: "Bag", params: [], calls: [1, 7], methods: [{name: "room", params: [], returns: "int"}]' \
        '{calls: [["room"]]}' '[7]' 'int *bagCreate(void) { return 0; } int bagRoom(int *bag) { return 7; }'
    jq 'del(.function)' p/problem.json >class.json
    mv class.json p/problem.json
    accepts old.c 'static int room;
        static int *bagCreate(const int maxSize) { room = maxSize; return &room; }
        static int bagRoom(int *const bag) { return *bag; }'
}

@test "a student's own nodes are used, however they are laid out" {
    list_problem
    local body='f(struct ListNode *head) { struct ListNode *rest = head->next; free(head); return rest; }'
    accepts reordered.c "struct ListNode { char tag[20]; struct ListNode *next; int val; };
        struct ListNode *$body"
    accepts disabled.c "#ifndef ONLINE_JUDGE
        struct ListNode { int val; struct ListNode *next; };
        #endif
        struct ListNode *$body"
    accepts typedef.c 'typedef struct node { struct node *next; int val; } ListNode;
        const ListNode *f(const ListNode *head) { return head->next; }'
    gets CE "'oops' undeclared" broken.c "struct ListNode *${body/rest;/oops + oops2 + oops3;}"
    gets CE "struct ListNode has no member val" renamed.c "struct ListNode { int data; struct ListNode *next; };
        struct ListNode *$body"
}

@test "a list with a cycle or a wild pointer is a wrong answer" {
    list_problem
    local start='struct ListNode *f(struct ListNode *head) {'
    gets WA "has a cycle" cycle.c "$start head->next->next->next = head->next; return head; }"
    gets WA "cannot be read" wild.c "$start head->next->next = (void *)8; return head; }"
}

@test "a tree with a cycle is a wrong answer, and so is one that never ends" {
    problem 'params: [{name: "root", type: "TreeNode", length: [1, 9], values: [0, 9]}],
             returns: "void", answer: "root"' '{root: [1, 2, 3]}' '[1, 2]' \
        'void f(struct TreeNode *root) { root->right = NULL; }'
    local start='void f(struct TreeNode *root) {'
    gets WA "has a cycle" cycle.c "$start root->right->left = root->right->right = root; }"
    gets WA "share a child" shared.c "$start for (int i = 0; i < 60; i++)
        root = root->left = root->right = calloc(1, sizeof *root); }"
}

@test "an impossible size or pointer in an array is a wrong answer that names it" {
    rows_problem
    while IFS='|' read -r words body; do
        gets WA "$words" hostile.c "$(rows_function "$body")"
    done <<'END'
*returnSize is -1, and|*n = -1; return g;
*returnSize is 2147483647, which is more|*n = INT_MAX; return g;
*returnSize is 1, but the array is NULL|*n = 1; *sizes = cols; return NULL;
*returnColumnSizes does not point|*n = 1; return g;
the column size of row 1 is -5|*n = 2; *sizes = cols; cols[1] = -5; return g;
cannot be read|*n = 1; *sizes = (int *)16; return g;
larger than the output limit|*n = 1; *sizes = cols; g[0] = calloc(cols[0] = 3000000, 4); return g;
END
}

@test "older and const signatures are called" {
    rows_problem
    accepts old.c 'int **f(int **g, int rows, int cols, int **sizes, int *n) {
        static int size; size = cols; *sizes = &size; ++*n; return g + 1; }'
    accepts const.c 'const int *const *f(const int *const *g, int rows, const int *cols, int *n,
        int **sizes) { *n = 1; *sizes = (int *)cols; return g + 1; }'
    accepts wide.c 'int **f(int **g, size_t rows, int *cols, int *n, int **sizes) {
        *n = rows - 1; *sizes = cols; return g + 1; }'
    gets CE "wrong type" no-columns.c 'int **f(int **g, int rows, int *n, int **sizes) { return g; }'
    problem 'params: [{name: "t", type: "int[][]", length: [2, 3],
             item: {length: [1, 3], values: [0, 9]}}], returns: "int"' '{t: [[1], [2, 3]]}' 3 \
        'int f(int **t, int rows, int *cols) { return t[1][cols[1] - 1]; }'
    accepts triangle.c 'int f(int **t, int rows) { return t[1][1]; }'
    gets WA "4294967299 does not fit in an int" wraps.c \
        'long f(int **t, int rows) { return t[1][1] + (1L << 32); }'
}

# bats test_tags=plain
@test "a C signature in a C++ file is called" {
    rows_problem
    accepts pointers.cpp "$(rows_function '*n = 1; *sizes = cols; return g + 1;')"
}

@test "a string result may be a literal, but not NULL" {
    problem 'params: [{name: "s", type: "string", length: [0, 9], alphabet: "ab"}],
             returns: "string"' '{s: "ab"}' '"b"' 'char *f(char *s) { return s + 1; }'
    accepts literal.c 'const char *f(const char *s) { return "b"; }'
    gets WA "is NULL" null.c 'char *f(char *s) { return NULL; }'
}

# bats test_tags=plain
@test "only as many items count as the function returns" {
    problem 'params: [{name: "a", type: "long[]", length: [1, 9], values: [0, 9]}],
             returns: "int", answer: "a[:return]"' '{a: [1, 2, 3]}' '[3, 2]' \
        'int f(long long *a, int n) { a[0] = a[n - 1]; return n - 1; }'
    accepts scribbles.c 'int f(long *a, int n) { a[0] = 3; a[2] = -1; return 2; }'
    gets WA "it returned 4 as the number of items" long.c 'int f(long *a, int n) { return 4; }'
    accepts vector.cpp 'struct Solution {
        int f(vector<long> &a) { a[0] = 3; return 2; } };'
}

@test "what a function prints can be its answer" {
    problem 'params: [{name: "n", type: "int", values: [0, 9]}], returns: "text"' '{n: 2}' '"2 2\n"' \
        'void f(int n) { printf("%d %d\n", n, n); }'
    accepts right.c 'void f(int n) { printf("2 2"); }'
    gets WA "" wrong.c 'void f(int n) { puts("2"); }'
}

@test "the call compiles under a teacher's strictest flags" {
    list_problem
    jq 'del(.languages) | .build.flags = ["-ansi", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]' \
        p/problem.json >strict.json
    mv strict.json p/problem.json
    accepts clean.c "$(cat p/reference.c)"
    gets CE unused unused.c 'struct ListNode *f(struct ListNode *head) { int i; return head->next; }'
    "$JUDGE" starter p | sed 's/return NULL/return head->next/' >filled.c
    judge_to_file p filled.c
    holds '.verdict == "AC"'
}

@test "a result and the arguments are no leaks, but a lost block is" {
    rows_problem
    jq 'del(.languages) | .rules = [{rule: "no-leaks", penalty: 10}]' p/problem.json >rules.json
    mv rules.json p/problem.json
    local copy='int **rest = malloc(sizeof *rest); *rest = memcpy(malloc(8), g[1], 8);
        *sizes = malloc(sizeof(int)); **sizes = 2; *n = 1; return rest;'
    accepts tidy.c "$(rows_function "free(g[0]); $copy")"
    holds '.score == 100'
    accepts leaks.c "$(rows_function "g[0] = malloc(4); $copy")"
    holds '.score == 90'
}

# bats test_tags=plain
@test "every type is passed and returned in Python, with no imports" {
    judge_to_file "$EVERY_TYPE" "$EVERY_TYPE/solution.py"
    holds '.verdict == "AC" and .form == "function"'
}

@test "Python's form is found, and its hostile results are wrong answers" {
    list_problem
    local start=$'class Solution:\n  def f(self, head):'
    accepts own.py $'class ListNode:\n  def __init__(self, x): self.val = x\n'"$start return head.next"
    accepts reads.py $'def f(words): return words[1:]\nprint(int(input()) - 1, *f(input().split()))'
    holds '.form == "program"'
    gets CE "def f(self, head: Optional[ListNode])" missing.py $'class Solution:\n  def g(self): pass'
    gets WA "has a cycle" cycle.py "$start head.next.next = head; return head"
    gets WA "type list in place of type ListNode" array.py "$start return [2, 3]"
    gets RTE "" raises.py "$start return 1 // 0"
    holds '.debug_output | contains("\"raises.py\", line 2, in f")'
}

@test "a reference in Python may work in place" {
    problem 'params: [{name: "a", type: "int[]", length: [1, 9], values: [0, 9]}],
             returns: "int", answer: "a[:return]"' '{a: [1, 2, 3]}' '[3, 2]' ''
    printf 'class Solution:\n  def f(self, a): a.reverse(); return 2\n' >p/reference.py
    sed -i s/reference.c/reference.py/ p/problem.json
    accepts right.c 'int f(int *a, int n) { a[0] = 3; return 2; }'
    gets WA "it returned 4 as the number of items" long.py 'def f(a): return 4'
    gets WA "2.5 in place of type int" fraction.py 'def f(a): a[:] = [3, 2.5]; return 2'
}

@test "a bool from Python counts as in an if, unless it is a string" {
    problem 'params: [{name: "n", type: "int", values: [0, 9]}], returns: "bool"' '{n: 0}' false \
        '_Bool f(int n) { return n; }'
    accepts none.py $'def f(n):\n  if n: return True'
    gets WA "" one.py 'def f(n): return [n]'
    gets WA "type str in place of type bool" word.py 'def f(n): return ""'
}
