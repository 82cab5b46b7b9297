#!/usr/bin/env bats
# The search for one small change with which a program passes every case.
# shellcheck disable=SC2016 # jq's variables

load helpers
load finding_helpers

# The sum of 1 to n.
sums() {
    add_case 1 '1\n' '1\n'
    add_case 2 '4\n' '10\n'
    add_case 3 '10\n' '55\n'
}

# points_at PROBLEM [OPTION]... <SOURCE: the lines to look at are those that are marked "// here".
points_at() {
    cat >a.c
    judge_to_file "$1" a.c "${@:2}"
    holds --argjson lines "[$(grep -n '// here' a.c | cut -d: -f1 | paste -sd,)]" \
        '.verdict != "AC" and .verdict != "CE" and (.explanation | has("error") | not) and
         ([.explanation.findings[]? | select(.kind == "small-edit") | .line] | sort == $lines)'
}

short_loop() {
    cat <<'EOF'
#include <stdio.h>
int main(void) {
    int n, i, sum = 0;
    if (scanf("%d", &n) != 1)
        return 1;
    for (i = 1; i < n; i++) // here
        sum += i;
    printf("%d\n", sum);
    return 0;
}
EOF
}

@test "a wrong bound gets a line to look at, which is no cause, and the change is not shown" {
    sums
    points_at tests < <(short_loop)
    holds '.explanation | (.hint | startswith("Look at line 6.")) and
           .hint == .findings[0].message and (.findings[0] | has("is_cause") | not)'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    run -1 "$JUDGE" run tests a.c --format text
    [[ $output == *'Hint: Look at line 6.'*'i < n; i++'* ]]
    [[ $output != *'Look at'*'Look at'* && $output != *'<='* && $output != *warning* ]]
}

# bats test_tags=plain
@test "a missing else, and one slip that is repeated along a condition" {
    add_case 1 '5 5\n' 'edge\n'
    add_case 2 '1 7\n' 'in\n'
    add_case 3 '12 3\n' 'out\n'
    add_case 4 '2 10\n' 'out\n'
    add_case 5 '10 2\n' 'out\n'
    add_case 6 '9 2\n' 'in\n'
    add_case 7 '2 9\n' 'in\n'
    points_at tests <<'EOF'
#include <stdio.h>
int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    const char *word;
    if (x > 9 || y > 9)
        word = "out";
    if (x == y) // here
        word = "edge";
    else
        word = "in";
    puts(word);
}
EOF
    points_at tests <<'EOF'
#include <stdio.h>
int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    if (x >= 9 || y >= 9) // here
        puts("out");
    else
        puts(x == y ? "edge" : "in");
}
EOF
}

# bats test_tags=plain
@test "constants, macros, labels, pointers and strict flags do not stop the search" {
    sums
    echo '{"title": "Sums", "tests": "tests",
           "build": {"flags": ["-ansi", "-pedantic", "-Wall", "-Werror"]}}' >problem.json
    points_at . <<'EOF'
#include <stdio.h>
#define LIMIT (5 + 6)
#define REPEAT(i, n) for (i = 0; i < n; i++)
enum { NONE = 1 - 1 };
typedef int cell;
int main(void) {
    static int calls = 2 * 3, max = 0;
    cell cells[LIMIT + 1] = {0, 1}, *end = cells + 2;
    int (*row)[LIMIT + 1] = &cells;
    int n, i;
    if (scanf("%d", &n) != 1)
        goto done;
    REPEAT(i, LIMIT) cells[i] = i;
    switch (n) {
    case NONE + 0:
        calls++;
        break;
    default:
        end = cells + n;
    }
    do
#ifdef NEVER
        max = 7;
#endif
        max -= *end; /* // here */
    while (end-- > *row);
    printf("%d\n", max);
done:
    return 0;
}
EOF
}

@test "cases that are too few or all alike give no line" {
    add_case 1 '4\n' '10\n'
    add_case 2 '10\n' '55\n'
    points_at tests < <(short_loop | sed 's|// here||')
    add_case 2 '4 \n' '10\n'
    add_case 3 ' 4\n' '10\n'
    points_at tests < <(short_loop | sed 's|// here||')
}

# bats test_tags=plain
@test "with a reference, a change must also pass new inputs" {
    points_at "$TWICE" <<'EOF'
int twice(int n) {
    if (n == 0)
        return 0;
    return n - n; // here
}
EOF
    points_at "$TWICE" <<'EOF'
int twice(int n) {
    if (n == 1000)
        return 0;
    return n - n;
}
EOF
}

@test "a change that only steps round the one failing case gives no line" {
    add_case 1 '1\n' '2\n'
    add_case 2 '8\n' '11\n'
    add_case 3 '14\n' '17\n'
    points_at tests <<'EOF'
#include <stdio.h>
int main(void) {
    int n, next, d;
    scanf("%d", &n);
    for (next = n;; next++) {
        for (d = 2; d * d <= next && next % d; d++)
            continue;
        if (d * d > next)
            break;
    }
    printf("%d\n", next);
}
EOF
}

# The sum of each pair.
pairs() {
    add_case 1 '1 2 3\n' '5\n'
    add_case 2 '2 1 2 3 4\n' '3\n7\n'
    add_case 3 '3 5 5 1 0 2 9\n' '10\n1\n11\n'
}

# sums_pairs START END: each is a statement of the outer loop.
sums_pairs() {
    cat <<EOF
#include <stdio.h>
int main(void) {
    int n, x, sum = 0;
    scanf("%d", &n);
    while (n--) { $1
        for (int i = 0; i < 2; i++) {
            scanf("%d", &x);
            sum += x;
            $2
    }
}
EOF
}

# bats test_tags=plain
@test "a variable that is not reset, also beside a slip of format, and a statement in the wrong braces" {
    pairs
    points_at tests < <(sums_pairs '// here' '} printf("%d\n", sum);')
    holds '.explanation.hint | test("set afresh.*passes every case") and (contains("sum") | not)'
    points_at tests < <(sums_pairs 'sum = 0;' 'printf("%d\n", sum); } // here')
    holds '.explanation.hint | contains("in another place")'
    add_case 1 '3 2 3 1 1 4 4\n' '5\n2\n8\n'
    points_at tests < <(sums_pairs '// here' '} printf("%d", sum);')
    holds '.explanation.findings | .[0].kind == "output-format" and
           (.[1].message | contains("right but for its spaces") and (contains("passes") | not))'
}

# bats test_tags=plain
@test "a missing break, a missing special case, and one slip on several lines" {
    add_case 1 '15\n' '3\n'
    add_case 2 '7\n' '7\n'
    add_case 3 '12\n' '2\n'
    points_at tests <<'EOF'
#include <stdio.h>
int main(void) {
    int n, least = 0;
    scanf("%d", &n);
    for (int d = 2; d <= n; d++)
        if (n % d == 0) // here
            least = d;
    printf("%d\n", least);
}
EOF
    add_case 1 '1\n' '0\n'
    add_case 2 '2\n' '1\n'
    add_case 3 '9\n' '0\n'
    add_case 4 '11\n' '1\n'
    points_at tests <<'EOF'
#include <stdio.h>
int is_prime(int n) { // here
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0)
            return 0;
    return 1;
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", is_prime(n));
}
EOF
    add_case 1 '9 1\n' '1\n'
    add_case 2 '1 9\n' '1\n'
    add_case 3 '9 9\n' '2\n'
    add_case 4 '8 12\n' '1\n'
    points_at tests <<'EOF'
#include <stdio.h>
int main(void) {
    int x, y, count = 0;
    scanf("%d %d", &x, &y);
    if (x > 9) // here
        count++;
    if (y > 9)
        count++;
    printf("%d\n", count);
}
EOF
    holds '.explanation.hint | contains("the lines like it")'
}
