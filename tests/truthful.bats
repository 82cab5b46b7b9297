#!/usr/bin/env bats
# What an explanation must not say: causes that are none, and failing inputs that pass.
# shellcheck disable=SC2028 # the escapes are for the C compiler

load helpers

# text_case NAME INPUT ANSWER, with printf's escapes.
text_case() {
    mkdir -p tests
    echo '{"tests": "tests", "compare": "exact", "languages": ["c", "python"]}' >problem.json
    printf '%b' "$2" >"tests/$1.in"
    printf '%b' "$3" >"tests/$1.out"
}

# declared PARAMETERS CASES REFERENCE SAMPLE [KEYS]: a problem in p/, whose f gives 1 on the sample.
declared() {
    mkdir -p p
    echo "$3" >p/reference.c
    echo "{\"title\": \"f\", \"function\": \"f\", \"params\": $1, \"returns\": \"int\", \"reference\": \"reference.c\",
        \"languages\": [\"c\", \"python\"], \"samples\": [{\"input\": $4, \"output\": 1}], ${5:-}
        \"groups\": [{\"name\": \"all\", \"points\": 100, \"cases\": $2}]}" \
        >p/problem.json
}

NO_CAUSE='[.explanation.findings[]? | select(.is_cause)] == []'

@test "a mistake in the code is found behind a difference of format" {
    text_case 1 '7\n' '7\n'
    echo 'int main(void) { int n, pad = 0, one = 1; scanf("%d", &n);
        if (pad = one) putchar(32);
        printf("%d\n", n); }' >pads.c
    judge_to_file . pads.c
    holds '.explanation.findings[0] | .kind == "assignment-in-condition" and .line == 2 and .is_cause'
}

@test "only the white space is said to differ only if that is so on the other cases" {
    text_case 1 '2\n' '4\n'
    text_case 2 '3\n' '9\n'
    printf 'n = int(input())\nprint(n * n, "")\n' >spaced.py
    judge_to_file . spaced.py
    holds '.explanation.mistake == "got only the white space wrong"'
    sed 's/\*/+/' spaced.py >wrong.py
    judge_to_file . wrong.py
    holds '.explanation | .mistake == null and (.hint | contains("Other cases fail in other ways"))'
}

@test "a repair that hangs a passing case proves nothing" {
    text_case 1 'ab\n' '2\n'
    text_case 2 '' '1\n'
    echo 'int main(void) { char s[9] = ""; volatile int n; scanf("%8s", s);
        for (n = 0; s[n]; n++);
        n--;
        printf("%d\n", n + 1); }' >length.c
    judge_to_file . length.c
    holds ".verdict == \"WA\" and ($NO_CAUSE)"
}

@test "a flag that is only sometimes set is found, and one that is always set is not blamed" {
    text_case 1 '0\n' 'even\n'
    echo 'int main(void) { int n;
        volatile char state;
        scanf("%d", &n);
        if (n) state = 101;
        puts(state == 101 ? "even" : "odd"); }' >flag.c
    judge_to_file . flag.c
    holds '.explanation.findings[0] | .kind == "unset-memory" and .line == 2 and .is_cause'
    sed -i 's/state = 101;/& else state = 111;/' flag.c
    judge_to_file . flag.c
    holds '.verdict == "WA" and all(.explanation.findings[]?; .kind != "unset-memory")'
}

@test "timings name the number that grows" {
    declared '[{"name": "step", "type": "int", "values": [1, 9]}, {"name": "n", "type": "long", "values": [0, 90000000000]}]' \
        '[{"name": "far", "input": {"step": 3, "n": 90000000000}}]' 'int f(int step, long long n) { return n * step % 7; }' \
        '{"step": 1, "n": 1}'
    echo 'int f(int step, long long n) { volatile int s = 0; while (n--) s = (s + step) % 7; return s; }' >counts.c
    judge_to_file p counts.c --time-limit 50
    holds '.explanation.timing.measured | length > 0 and all(.size | startswith("n = "))'
}

@test "a solution is not said to hang because the validator allows no smaller input" {
    declared '[{"name": "a", "type": "int[]", "length": [1, 500], "values": [0, 9]}]' \
        '[{"name": "long", "length": "max", "values": [2, 9]}]' 'int f(int *a, int n) { return n; }' \
        '{"a": [1]}' '"validator": "valid.c",'
    echo 'bool valid(int *a, int n) { return n == 500 || (n == 1 && *a == 1); }' >p/valid.c
    echo 'int f(int *a, int n) { for (volatile long i = 0; i < 1L * n * n * n * n; i++) {} return n; }' >slow.c
    judge_to_file p slow.c --time-limit 50
    holds '.verdict == "TLE" and .explanation.timing == null'
}

# bats test_tags=slow
@test "no power below 1 is stated for Python, whose start-up is most of a quick run" {
    declared '[{"name": "a", "type": "int[]", "length": [1, 30000], "values": [0, 9]}]' \
        '[{"name": "long", "length": "max"}]' 'int f(int *a, int n) { return n; }' '{"a": [1]}'
    printf 'def f(a):\n    return sum(1 for x in a for y in a) // len(a)\n' >pairs.py
    judge_to_file p pairs.py --time-limit 200
    holds '.verdict == "TLE" and (.explanation.hint // "" | test("power [01]|in step") | not)'
}

# bats test_tags=slow
@test "an input that is shown as failing fails again, whatever the verdict" {
    declared '[{"name": "n", "type": "int", "values": [0, 100000]}]' \
        '[{"name": "top", "input": {"n": 100000}}]' 'int f(int n) { return n; }' '{"n": 1}'
    # Each does its harm from one size on. The last is at first slow but within the limit.
    local harms=('n++' 'abort()' 'for (;;) {}' 'exit(3)' 'for (;;) puts("x")' 'sleep(9)'
        'for (;;) memset(kept = malloc(1 << 20), 1, 1 << 20)' 'while (clock() < CLOCKS_PER_SEC / 4 || n == 100000) {}')
    local harm from verdict shown=0
    RANDOM=${JUDGE_TEST_SEED:-1}
    for harm in "${harms[@]}"; do
        from=$((2 + RANDOM))
        echo "$harm from $from"
        printf '#include <time.h>\n#include <unistd.h>\nvoid *volatile kept;\nint f(int n) { if (n >= %d) { %s; } return n; }\n' \
            "$from" "$harm" >harm.c
        judge_to_file p harm.c --time-limit 500 --memory-limit 64
        verdict=$(jq -r .verdict report.json)
        jq -e '.explanation.input // empty' report.json >input.json || continue
        shown=$((shown + 1))
        judge_to_file p harm.c --time-limit 500 --memory-limit 64 --input input.json
        holds ".verdict == \"$verdict\" and .verdict != \"AC\""
    done
    [ "$shown" -ge 6 ]
}

@test "a number that is never read in is the cause, and harmless habits are not blamed" {
    text_case 1 '2\n' '0\n1\n'
    echo 'int main(void) { int i = 0;
        volatile int n;
        for (i; i < n && i < 5; i++) printf("%d\n", i); }' >unread.c
    judge_to_file . unread.c
    holds '.explanation.findings | .[0].line == 2 and .[0].is_cause and all(.kind != "no-effect")'
    echo 'int main(void) { volatile int n = 0; char unused[n]; puts("7"); return sizeof unused; }' >empty.c
    judge_to_file . empty.c
    holds '.explanation.fault | .kind == "bad-array-size" and .is_incidental'
}

@test "a second answer on some inputs is not taken for a prompt" {
    text_case 1 '1\n' 'small'
    text_case 2 '50\n' 'large'
    echo 'int main(void) { int n; scanf("%d", &n); if (n < 9) printf("small"); printf(n < 9 ? " large" : "large"); }' >both.c
    judge_to_file . both.c
    holds '.explanation | .difference.kind == "extra_text" and (.hint | test("prompt"; "i") | not)'
}
