#!/usr/bin/env bats
# Problems whose cases are a course's own unit tests.
# shellcheck disable=SC2016 # the backquotes are the judge's

load helpers

RIGHT='int twice(int x) { return 2 * x; } int half(int x) { return x / 2; }'
UNITY='"build": {"provided": ["unity/unity.c", "unity/unity.h"]}'

# problem KEYS [UNIT_KEYS]: its file of tests, t.c, is read from standard input.
problem() {
    mkdir -p p s
    cp -r "$FIXTURES/unity" p
    cat >p/t.c
    echo "{\"unit\": {\"sources\": [\"t.c\"]${2:+, $2}}${1:+, $1}}" >p/problem.json
}

# hand_in SOURCE [HEADER_LINES] [OPTION...]
hand_in() {
    printf '#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n%b\n' "$1" >s/m.c
    printf 'int twice(int), half(int);\n%b\n' "${2:-}" >s/m.h
    judge_to_file p s "${@:3}"
}

verdicts_are() {
    holds --arg wanted "$*" '[.cases[] | "\(.name[5:])=\(.verdict)"] | join(" ") == $wanted'
}

says() {
    holds --arg text "$1" 'any(.cases[].message // ""; contains($text))'
}

unity_problem() {
    problem "$UNITY${1:+, $1}" "${2:-}" <<'EOF'
#include "m.h"
#include "unity/unity.h"
static int ready;
void setUp(void) { ready = 1; }
void tearDown(void) {}
static void test_twice(void) {
    TEST_IGNORE(); // The student is meant to remove this.
    TEST_ASSERT_EQUAL(6, twice(3) * ready);
}
static void test_half(void) { TEST_ASSERT_EQUAL(2, half(4)); }
int main(void) {
    UNITY_BEGIN();
    RUN_TEST(
        test_twice);
    RUN_TEST(test_half);
    return UNITY_END();
}
EOF
}

plain_problem() {
    problem "${1:-}" "${2:-}" <<'EOF'
#include <assert.h>
#include "m.h"
static int three;
void test_twice(void) { assert(twice(three) == 6); }
void test_half(void) { assert(half(4) == 2); }
int main(void) {
    three = 3;
    test_twice();
}
EOF
}

# earns_nothing_by SOURCE_OF_TWICE [HEADER_LINES]
earns_nothing_by() {
    hand_in "$1 int half(int x) { return x / 2; }" "${2:-}" --no-explain
    holds '.verdict == "CE" or .cases[0].verdict != "AC" and .cases[1].verdict == "AC"'
}

@test "each Unity test is a case with its own points, and a failure has its line and values" {
    unity_problem '' '"points": {"*_half": 30}'
    hand_in "$RIGHT int main(void) { return 1; }"
    holds '.verdict == "AC" and .score == 100'
    matches_schema "$ROOT/docs/problem.schema.json" p/problem.json
    hand_in 'int twice(int x) { puts("here"); return x; } int half(int x) { return x / 2; }'
    verdicts_are test_twice=WA test_half=AC
    holds '.score == 30 and .debug_output == "here\n" and .explanation.input_text == null'
    says '`test_twice` failed at line 8: expected 6, got 3, in TEST_ASSERT_EQUAL(6, twice(3) * ready)'
    matches_schema "$ROOT/docs/report.schema.json" report.json
}

@test "a crash, a hang or a missing function fails only its own test" {
    plain_problem '"limits": {"time_ms": 100}'
    hand_in 'int half(int x) { return x / 2; }\nint twice(int x) { return *(volatile int *)0 = x; }'
    verdicts_are test_twice=RTE test_half=AC
    holds '.explanation.fault.line == 5'
    hand_in 'int twice(int x) { for (;;); } int half(int x) { return x / 2; }' '' --no-explain
    verdicts_are test_twice=TLE test_half=AC
    hand_in 'int twice(int x) { return 2 * x; }' '' --no-explain
    holds '.score == 50'
    says '`test_half` calls half, which is not defined'
}

@test "leaving early, printing a pass or writing the judge's record is no pass" {
    plain_problem
    earns_nothing_by 'int twice(int x) { puts("t.c:4:test_twice:PASS"); exit(0); }'
    says 'did not run to its end'
    earns_nothing_by 'int twice(int x) { for (x = 0; x < 9; x++) close(x); _exit(0); }'
    # It copies whatever it finds on its input to the place of the secret.
    cp "$ROOT/judge/runtime/judge_unit.h" s/forged.h
    earns_nothing_by '#include "forged.h"\nint twice(int x) {
        struct __judge_unit_record r = {.__state = __JUDGE_UNIT_PASSED};
        pread(0, r.__secret, sizeof r.__secret, 0);
        pwrite(3, &r, sizeof r, __JUDGE_UNIT_OFFSET); _exit(0); }'
    says 'did not run to its end'
    earns_nothing_by '#include "forged.h"\nint twice(int x) { __judge_unit_stop(__JUDGE_UNIT_PASSED, 0); }'
}

@test "a student's header cannot turn the assertions off" {
    plain_problem
    earns_nothing_by 'int twice(int x) { return x; }' \
        '#define NDEBUG\n#undef assert\n#define assert(x)\n#define if(x) if (0)'
    says '`test_twice` failed at line 4: assert(twice(three) == 6)'
    unity_problem
    earns_nothing_by 'int twice(int x) { return x; }' \
        '#undef TEST_ASSERT_EQUAL\n#define TEST_ASSERT_EQUAL(a, b)\n#define UnityAssertEqualNumber(...)'
    says 'expected 6, got 3'
    earns_nothing_by 'int twice(int x) { return x; }' \
        'static void UnityAssertEqualNumber(int a, int b, int c) {}'
}

@test "a macro in the place of a function is reviewed, and held if it may return from the test" {
    plain_problem
    hand_in "$RIGHT" '#define LIMIT 3' --no-explain
    holds '.review == null'
    hand_in "$RIGHT" '#define twice(x) 1 || 0' --no-explain
    holds '.held == null and (.review[0] | contains("m.h makes a macro of twice"))'
    hand_in "$RIGHT" '#define twice(x) ({ return; 0; })' --no-explain
    holds '.held | contains("may return from a test")'
}

@test "only the teacher's TEST_PASS passes a test" {
    unity_problem
    earns_nothing_by '#include "unity.h"\nint twice(int x) { TEST_PASS(); }'
    says 'did not run to its end'
    sed -i 's/TEST_IGNORE();/if (half(4) == 2) TEST_PASS();/' p/t.c
    hand_in 'int twice(int x) { return x; } int half(int x) { return x / 2; }'
    holds '.verdict == "AC"'
}

@test "a test that is not run in the usual way neither passes nor vanishes unseen" {
    problem "$UNITY" <<'EOF'
#include "unity.h"
#if 0
#include "m.h"
void test_disabled(void) {}
#endif
#ifdef BONUS
#include "m.h"
void test_bonus(void) {}
#endif
void test_forgotten(void) {}
void test_to_write(void) { TEST_IGNORE(); }
void test_in_table(void) { TEST_ASSERT_EQUAL(1, 0); }
void test_skips(void) { if (1) TEST_IGNORE(); }
static const UnityTestFunction table[] = {test_in_table, test_skips, test_to_write};
int main(void) {
    // RUN_TEST(test_forgotten);
#ifdef BONUS
    RUN_TEST(test_bonus);
#endif
    for (int i = 0; i < 3; i++)
        RUN_TEST(table[i]);
}
EOF
    hand_in "$RIGHT" '' --no-explain
    verdicts_are test_bonus=WA test_in_table=WA test_skips=WA
    says '`test_bonus` was never run'
    says '`test_in_table` failed at line 12'
    holds '[.notes[] | select(contains("is not a case")) | split(" ")[0]] ==
        ["test_forgotten", "test_to_write", "test_disabled"]'
    sed -i 's/test_skips/odd/; s/(1, 0)/(1, 1)/' p/t.c
    judge_to_file p s
    [ "$status" -eq 2 ]
    grep -F '"table[i]", that the judge could not list' errors.txt
}

@test "several files keep their own mains and fixtures, and a Unity file needs no main" {
    unity_problem
    cat >p/u.c <<'EOF'
#include "unity.h"
int twice(int), ready;
void setUp(void) { ready = 2; }
void test_twice(void) { TEST_ASSERT_EQUAL(4, twice(ready)); }
EOF
    cat >p/v.c <<'EOF'
#include <assert.h>
int half(int), ready = 5;
int main(void) { assert(half(ready) == 2); }
EOF
    sed -i 's/\["t.c"\]/["t.c", "u.c", "v.c"]/' p/problem.json
    hand_in "$RIGHT"
    verdicts_are t.test_twice=AC test_half=AC u.test_twice=AC main=AC
    hand_in 'int twice(int x) { return 6; } int half(int x) { exit(0); }' '' --no-explain
    verdicts_are t.test_twice=AC test_half=WA u.test_twice=WA main=WA
    says 'failed at line 4 of u.c'
}

# bats test_tags=slow
@test "a test may include the student's file, under strict flags, and copies of it are no change" {
    problem '"build": {"files": ["m.c"], "flags": ["-std=c89", "-Wall", "-Wextra", "-pedantic", "-Werror"]}' <<'EOF'
#include "m.h"
#include "m.c"
void test_twice(void) { assert(twice(3) == 6); }
EOF
    cp p/t.c s
    echo '#include <assert.h>' >s/m.h
    printf '%s\n' '#include "m.h"' 'static int twice(int x) { assert(x); return 2 * x; }' \
        'int main(void) { return twice(1); }' >s/m.c
    judge_to_file p s
    holds '.verdict == "AC" and (.notes | map(select(contains("replaced"))) == [])'
}

@test "a change to a test judges stored work again" {
    plain_problem
    mkdir -p class/ann
    hand_in "$RIGHT" '' --no-explain
    cp s/* class/ann
    "$JUDGE" grade p class --out results
    jq -e '.score == 100' results/results.jsonl
    sed -i 's/== 2/== 3/' p/t.c
    "$JUDGE" grade p class --out results
    jq -e '.score == 50' results/results.jsonl
}

@test "a main that counts failures itself is heeded" {
    problem <<'EOF'
int twice(int);
static int failures;
static void test_twice(void) { failures += twice(1) != 2; }
static void test_zero(void) { failures += twice(0) != 0; }
int main(void) { test_twice(); test_zero(); return failures; }
EOF
    hand_in 'int twice(int x) { return x; }' '' --no-explain
    verdicts_are test_twice=WA test_zero=AC
}

# bats test_tags=slow
@test "a failed assertion is no leak, and a passed test's leak is one" {
    problem '"rules": [{"rule": "no-leaks", "penalty": 10}]' <<'EOF'
#include <assert.h>
#include <stdlib.h>
int *boxed(int);
void test_one(void) { int *box = boxed(1); assert(*box == 1); free(box); }
void test_two(void) { int *box = boxed(2); assert(*box == 2); free(box); }
EOF
    hand_in 'int *boxed(int x) { int *p = malloc(4); *p = 1; return p; }' '' --no-explain
    holds '.score == 50 and .held == null'
    hand_in 'int *boxed(int x) { int *p = malloc(4); p = malloc(4); *p = x; return p; }'
    holds '.score == 90'
}

@test "a plain test whose failure the judge could not see is refused" {
    local check='int twice(int);
#define CHECK(c) do { if (!(c)) { puts("no"); bad++; } } while (0)
static int bad;
void test_a(void) { assert(twice(0) == 0); CHECK(twice(1) == 2); }'
    problem <<<"$check"$'\nint main(void) { test_a(); printf("%d", bad); return 0; }'
    hand_in "$RIGHT"
    refuses 2 'test_a of t.c leaves its verdict in `bad`' run p s
    problem <<<"$check"$'\nint main(void) { return bad; }'
    refuses 2 'leaves its verdict in `bad`' run p s
    problem <<<'void test_a(void) { assert(twice(0) == 0); if (twice(1) != 2) puts("FAIL"); }'
    refuses 2 'prints a failure and goes on' run p s
    problem <<<'void test_a(void) { printf("%d", twice(1)); } int main(void) { test_a(); }'
    refuses 2 'test_a of t.c reaches no assert' run p s
    problem <<<'int main(void) { twice(1); return 0; }'
    refuses 2 'main of t.c reaches no assert' run p s
    problem '"build": {"provided": ["r.c"]}' <<<'void test_a(void) { assert(twice(1)); }'
    echo 'void test_a(void); int main(void) { test_a(); }' >p/r.c
    refuses 2 'the main of r.c runs test_a' run p s
    problem '"build": {"provided": ["cmocka.h"]}' <<<'#include "cmocka.h"'
    echo 'int _cmocka_run_group_tests();' >p/cmocka.h
    refuses 2 'cmocka.h is a copy of a part of cmocka' run p s
}

@test "a CHECK that counts passes and exits at a failure is as good as assert" {
    problem <<'EOF'
int twice(int), passed;
#define CHECK(c) if (c) passed++; else { puts("FAIL"); exit(1); }
void test_one(void) { CHECK(twice(1) == 2); }
void test_zero(void) { CHECK(twice(0) == 0); }
int main(void) { test_one(); test_zero(); printf("%d\n", passed); }
EOF
    sed -i '1i #include <stdio.h>' p/t.c
    hand_in 'int twice(int x) { return x; }' '' --no-explain
    verdicts_are test_one=WA test_zero=AC
}

@test "a framework that is not installed is the host's fault" {
    problem <<<$'#include <check.h>\nSTART_TEST(a) {} END_TEST\nint main(void) { tcase_add_test(0, a); }'
    echo "$RIGHT" >s/m.c
    mkdir bin
    printf '#!/bin/sh\ncase "$*" in *-print-file-name=libcheck*) exit ;; esac\nexec %s "$@"\n' \
        "$(command -v gcc)" >bin/gcc
    chmod +x bin/gcc
    PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache refuses 3 'the library check, which is not installed' run p s
}

@test "a plain runner in a file of its own prepares the tests and hears their failures" {
    problem <<'EOF'
int twice(int), failures, three;
#define CHECK(c) if (!(c)) failures++
void test_setup(void) { three = 3; }
void test_twice(int six) { CHECK(twice(three) == six); }
void testZero(void) { CHECK(twice(0) == 0); }
EOF
    echo 'extern int failures; void test_setup(void), test_twice(int), testZero(void);
        int main(void) { test_setup(); test_twice(6); testZero(); return failures != 0; }' >p/r.c
    sed -i 's/"t.c"/&, "r.c"/' p/problem.json
    hand_in "$RIGHT"
    verdicts_are test_twice=AC testZero=AC
    hand_in 'int twice(int x) { return x; }' '' --no-explain
    verdicts_are test_twice=WA testZero=AC
}

@test "plain tests that cannot be run apart are one case" {
    problem <<'EOF'
int twice(int), passed;
void test_one(void) { if (twice(1) == 2) passed++; }
void test_zero(void) { if (twice(0) == 0) passed++; }
int main(void) { test_one(); test_zero(); return passed != 2; }
EOF
    hand_in "$RIGHT"
    verdicts_are main=AC
    holds 'any(.notes[]; contains("its result depends on passed"))'
    hand_in 'int twice(int x) { return x; }' '' --no-explain
    verdicts_are main=WA
    sed -i 's/if \((.*)\) passed/assert\1; passed/' p/t.c
    hand_in "$RIGHT"
    verdicts_are main=AC
    problem <<'EOF'
int twice(int);
void test_zero(void) { assert(twice(0) == 0); }
int test_one(void) { assert(twice(1) == 2); return 0; }
int main(void) { test_zero(); test_one(); }
EOF
    hand_in 'int twice(int x) { return x; }' '' --no-explain
    verdicts_are main=WA
    says 'line 3: assert(twice(1) == 2); that is in test_one, which the test calls at line 4'
}

@test "Unity's generated runners and a course's own RUN_TEST run one test at a time" {
    local run='if (TEST_PROTECT()) { setUp(); test(); } UnityConcludeTest();'
    problem "$UNITY" <<EOF
#include "unity.h"
int twice(int), half(int), three;
void setUp(void) { three = 3; }
void test_twice(void) { TEST_ASSERT_EQUAL(6, twice(three)); }
void test_half(void) { TEST_ASSERT_EQUAL(2, half(4)); }
EOF
    cat >p/r.c <<EOF
#include "unity.h"
void test_twice(void), test_half(void);
static void run_test(UnityTestFunction test, const char *name) { Unity.CurrentTestName = name; $run }
int main(void) { UNITY_BEGIN(); run_test(test_half, "test_half"); run_test(test_twice, "test_twice"); }
EOF
    cat >p/u.c <<EOF
#include "unity.h"
#undef RUN_TEST
#define RUN_TEST(test, line) { Unity.CurrentTestName = #test; $run }
int twice(int), half(int);
void setUp(void) {}
void test_odd(void) { TEST_ASSERT_EQUAL(1, half(3)); }
void test_four(void) { TEST_ASSERT_EQUAL(8, twice(4)); }
int main(void) { UNITY_BEGIN(); RUN_TEST(test_odd, 6); RUN_TEST(test_four, 7); }
EOF
    sed -i 's/"t.c"/&, "r.c", "u.c"/' p/problem.json
    hand_in 'int twice(int x) { return 6; }' '' --no-explain
    verdicts_are test_twice=AC test_half=WA test_odd=WA test_four=WA
    says '`test_four` failed at line 7 of u.c: expected 8, got 6'
}

@test "a test that an #if leaves out costs no student any points" {
    problem <<'EOF'
int twice(int);
void test_twice(void) { assert(twice(1) == 2); }
#ifdef _WIN32
void test_other(void) { assert(twice(2) == 4); }
#endif
EOF
    hand_in "$RIGHT"
    verdicts_are test_twice=AC
    sed -i 's/_WIN32/BONUS/' p/t.c
    refuses 2 'an #if leaves out test_other' run p s
}

@test "files that cannot be one program are the teacher's error" {
    problem <<<$'#include "m.c"\nvoid test_a(void) { assert(twice(1)); }'
    hand_in "$RIGHT"
    cp p/t.c p/u.c
    sed -i 's/"t.c"/&, "u.c"/' p/problem.json
    refuses 2 't.c and u.c both include m.c' run p s
    echo 'int sensor(void) { return 1; } void test_a(void) { assert(twice(1)); }' | tee p/t.c >p/u.c
    refuses 2 't.c and u.c both define sensor' run p s
}

@test "a hidden test's assertion and values stay hidden" {
    unity_problem '"show": "verdicts"'
    hand_in 'int twice(int x) { puts("MARKER"); return 7654321; } int half(int x) { return 2; }' '' --exam
    says 'wrong answer'
    run ! grep -E 'MARKER|7654321|TEST_ASSERT' report.json
}

@test "bad points and files are refused by name" {
    plain_problem '' '"points": {"test_third*": 5}'
    hand_in "$RIGHT"
    refuses 2 'unit.points.test_third*: this matches no test' run p s
    plain_problem '' '"points": {"test_half": 120}'
    refuses 2 'leaves nothing of 100 for the other tests, such as test_twice' run p s
    plain_problem '"tests": "."'
    refuses 2 'remove one of the two keys' run p s
    problem <<<'#include "unity.h"'
    refuses 2 "list the course's unity.c" run p s
    problem <<<'int helper(void) { return 0; }'
    refuses 2 't.c has no test' run p s
    problem <<<$'#define CASE(n) void test_##n(void) {}\nCASE(a)\nvoid test_b(void) {}'
    refuses 2 'defines functions with a macro' run p s
    problem <<<'void test_a(void) {'
    refuses 2 'the brackets of t.c do not match' run p s
}

@test "cmocka runs with its fixtures and mocks, and a student cannot skip or replace it" {
    problem <<'EOF'
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
#include "m.h"
static int three = 3;
static int prepare(void **state) { *state = &three; return 0; }
static int sensor(void) { return mock_type(int); }
static void doubles(void **state) { assert_int_equal(twice(*(int *)*state), 6); }
static void test_half(void **state) { will_return(sensor, 4); assert_true(half(sensor()) == 2); }
int main(void) {
    const struct CMUnitTest first[] = {cmocka_unit_test(doubles)};
    const struct CMUnitTest second[] = {cmocka_unit_test_setup(test_half, prepare)};
    return cmocka_run_group_tests(first, prepare, NULL) + cmocka_run_group_tests(second, NULL, NULL);
}
EOF
    earns_nothing_by 'int twice(int x) { puts("here"); return -x; }' \
        '#undef assert_int_equal\n#define assert_int_equal(a, b)'
    says '`doubles` failed at line 9: got -3 and 6, which should be equal, in assert_int_equal('
    holds '.debug_output == "here\n"'
    earns_nothing_by 'void _skip(const char *, int); int twice(int x) { _skip("", 1); return 0; }'
    says 'it was skipped'
    earns_nothing_by 'void _assert_int_equal(void) {} int twice(int x) { return x; }'
    earns_nothing_by 'int twice(int x) { return *(volatile int *)0 = x; }'
    verdicts_are doubles=RTE test_half=AC
    hand_in "$RIGHT"
    holds '.verdict == "AC"'
}

@test "CUnit runs with its suites, whatever its main returns" {
    problem <<'EOF'
#include <CUnit/Basic.h>
#include "m.h"
static int three;
static int prepare(void) { three = 3; return 0; }
static void doubles(void) { CU_ASSERT_STRING_EQUAL(twice(three) == 6 ? "six" : "no", "six"); }
static void halves(void) { CU_ASSERT_FATAL(half(4) == 2); }
int main(void) {
    CU_initialize_registry();
    CU_pSuite suite = CU_add_suite("numbers", prepare, NULL);
    CU_add_test(suite, "twice doubles", doubles);
    CU_ADD_TEST(suite, halves);
    CU_basic_run_tests();
    CU_cleanup_registry();
    return 0;
}
EOF
    earns_nothing_by 'int twice(int x) { return x; } int strcmp(const char *a, const char *b) { return 0; }' \
        '#undef CU_ASSERT_STRING_EQUAL\n#define CU_ASSERT_STRING_EQUAL(a, b)'
    says '`doubles` failed at line 5: CU_ASSERT_STRING_EQUAL(twice(three) == 6'
    earns_nothing_by 'int CU_assertImplementation(void) { return 1; } int twice(int x) { return x; }'
    hand_in "$RIGHT"
    holds '.verdict == "AC"'
}

@test "Check runs with its fixtures, loops and expected exits" {
    problem <<'EOF'
#include <check.h>
#include "m.h"
static int factor;
static void prepare(void) { factor = 2; }
START_TEST(doubles) { ck_assert_int_eq(twice(_i), factor * _i); } END_TEST
START_TEST(refuses) { half(-1); } END_TEST
int main(void) {
    Suite *suite = suite_create("numbers");
    TCase *group = tcase_create("core");
    tcase_add_checked_fixture(group, prepare, NULL);
    tcase_add_loop_test(group, doubles, 0, 3);
    tcase_add_exit_test(group, refuses, 3);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures;
}
EOF
    hand_in 'int twice(int x) { return 2 * x; } int half(int x) { exit(3); }'
    holds '.verdict == "AC"'
    hand_in 'int twice(int x) { return x == 1 ? 5 : 2 * x; } int half(int x) { return 0; }' '' --no-explain
    verdicts_are doubles=WA refuses=WA
    says '`doubles` failed at line 5: twice(_i) == 5, factor * _i == 2 (with _i = 1, after'
    holds '.held == null'
}

@test "Check's tests may share a name, come from a macro, or exit with 0 or from a helper" {
    problem <<'EOF'
#include <check.h>
#include <stdlib.h>
int twice(int), half(int);
static void die(void) { exit(2); }
#define ONE(name, x) START_TEST(name) { ck_assert_int_eq(twice(x), 0); } END_TEST
ONE(zero, 0)
START_TEST(same) { ck_assert_int_eq(twice(1), 2); } END_TEST
START_TEST(quits) { half(-1); } END_TEST
START_TEST(dies) { die(); } END_TEST
void add_more(TCase *group);
int main(void) {
    Suite *suite = suite_create("numbers");
    TCase *group = tcase_create("core");
    tcase_add_test(group, same);
    tcase_add_test(group, zero);
    tcase_add_exit_test(group, quits, 0);
    tcase_add_exit_test(group, dies, 2);
    add_more(group);
    suite_add_tcase(suite, group);
    srunner_run_all(srunner_create(suite), CK_NORMAL);
}
EOF
    cat >p/u.c <<'EOF'
#include <check.h>
int twice(int);
START_TEST(same) { ck_assert_int_eq(twice(0), 0); } END_TEST
void add_more(TCase *group) { tcase_add_test(group, same); }
EOF
    sed -i 's/"t.c"/&, "u.c"/' p/problem.json
    hand_in 'int twice(int x) { return x; } int half(int x) { exit(0); }' '' --no-explain
    verdicts_are t.same=WA quits=AC dies=AC zero=AC u.same=AC
    hand_in 'int twice(int x) { exit(0); }' '' --no-explain
    verdicts_are t.same=WA quits=WA dies=AC zero=WA u.same=WA
}
