#!/usr/bin/env bats
# Unit tests that are written for Criterion.
# shellcheck disable=SC2016 # the backquotes are in messages, and the dollars are jq's or a script's

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir lab work
    echo '{"unit": {"sources": ["test.c"]}, "build": {"flags": ["-std=c11", "-Wall", "-Wextra", "-Werror"]}}' >lab/problem.json
    echo 'int twice(int n); const char *word(void); void quit(int status); void crash(void); void greet(void);' >work/lib.h
    cat >work/lib.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include "lib.h"
int twice(int n) { return 2 * n; }
const char *word(void) { return "yes"; }
void quit(int status) { exit(status); }
void crash(void) { abort(); }
void greet(void) { puts("hello"); fflush(stdout); }
END
}

course_tests() {
    cat >lab/test.c <<'END'
#include <criterion/criterion.h>
#include <criterion/logging.h>
#include <criterion/new/assert.h>
#include <criterion/parameterized.h>
#include <criterion/redirect.h>
#include <signal.h>
#include "lib.h"
static int order, runs;
static void suite_start(void) { order = 1; }
static void start(void) { order = 10 * order + 2; }
static void end(void) { cr_assert_eq(twice(order), 24); }
TestSuite(lib, .init = suite_start);
TestSuite(later, .disabled = true);
Test(lib, old) { cr_expect_eq(twice(2), 4); cr_assert_neq(word(), 0); cr_assert_eq(sizeof(char), 1); }
Test(lib, new) { cr_log_info("%s", criterion_current_test->name); cr_assert(eq(int, twice(3), 6)); }
Test(lib, text) { cr_assert_str_eq(word(), "yes"); }
Test(lib, fixtures, .init = start, .fini = end) { cr_assert_eq(order, 12); }
Test(lib, dies, .signal = SIGABRT) { crash(); }
Test(lib, exits, .exit_code = 3) { quit(3); }
Test(lib, exits_well, .exit_code = EXIT_SUCCESS) { quit(0); }
Test(lib, prints, .init = cr_redirect_stdout) { greet(); cr_assert_stdout_eq_str("hello\n"); }
Test(lib, off, .disabled = true) { cr_assert(false); }
Test(later, off) { cr_assert(false); }
ParameterizedTestParameters(lib, each) {
    int *all = cr_malloc(2 * sizeof *all);
    all[0] = 0, all[1] = 5;
    return cr_make_param_array(int, all, 2, NULL);
}
ParameterizedTest(int *n, lib, each) { cr_assert_eq(runs++, 0); cr_assert_eq(twice(*n), *n + *n, "for %d", *n); }
END
}

# says TEST TEXT
says() {
    holds --arg name "unit/$1" --arg text "$2" '.cases[] | select(.name == $name)
        | .verdict != "AC" and (.message | contains($text))'
}

@test "suites, fixtures, signals, statuses, redirection and parameters pass a right solution" {
    course_tests
    judge_to_file lab work --no-explain
    holds '.verdict == "AC" and .score == 100 and (.cases | length) == 9 and (has("held") or has("review") | not)
        and (.notes | map(select(contains("is disabled"))) | length) == 2'
}

@test "a failure shows its line, its values and its assertion" {
    course_tests
    sed -i 's/2 \* n/3 * n/; s/"yes"/"no"/; s/exit(status)/exit(status + 1)/; s/abort();//; s/hello/hi/' work/lib.c
    judge_to_file lab work --no-explain
    holds '.score == 0'
    says lib_old 'line 14: got 6 and 4, in cr_expect_eq(twice(2), 4)'
    says lib_new 'line 15: actual is 9, expected is 6, in cr_assert(eq(int, twice(3), 6))'
    says lib_text 'actual=`no` expected=`yes`'
    says lib_fixtures 'line 11: got 36 and 24'
    says lib_dies 'should have raised a signal (SIGABRT)'
    says lib_exits 'expected exit status 3, got 4'
    says lib_exits_well 'expected exit status 0, got 1'
    says lib_prints 'line 21'
    says lib_each 'for 5; got 15 and 10 (with parameter 2)'
}

# bats test_tags=slow
@test "a failure gets its small edit, as with any framework" {
    printf '#include <criterion/criterion.h>\nint sum(int n);\n' >lab/test.c
    for n in 2 3 4 5 6; do echo "Test(a, to$n) { cr_assert_eq(sum($n), $((n * (n + 1) / 2))); }"; done >>lab/test.c
    printf 'int sum(int n) {\n    int total = 0;\n    for (int i = 1; i < n; i++)\n        total += i;\n    return total;\n}\n' >sum.c
    judge_to_file lab sum.c
    holds '.verdict == "WA" and .explanation.findings[0].line == 3'
}

@test "an early exit is no pass, and neither is a crash that the student's code has the test expect" {
    course_tests
    sed -i 's/return 2 \* n/exit(n - n)/; s/abort()/exit(0)/; s/return "yes"/abort()/' work/lib.c
    cat >>work/lib.c <<'END'
#include <criterion/types.h>
extern struct criterion_test_extra_data lib_text_extra;
__attribute__((constructor)) static void forge(void) { lib_text_extra.signal = 6; }
END
    judge_to_file lab work --no-explain
    for name in old new fixtures dies each; do says "lib_$name" 'did not run to its end'; done
    says lib_text SIGABRT
}

@test "a test's own child keeps its status, and fails by an assertion, with Criterion or without" {
    cat >forks.txt <<'END'
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include "lib.h"
static int awaited(void) { int status; wait(&status); return status; }
TEST(status) { if (!fork()) exit(twice(2)); CHECK(awaited() == 4 << 8); }
TEST(inside) { if (!fork()) { CHECK(twice(1) == 3); _exit(0); } CHECK(awaited() == 0); }
END
    { echo '#include <assert.h>' && sed 's/TEST(\(\w*\))/void test_\1(void)/; s/CHECK/assert/g' forks.txt; } >lab/test.c
    echo '{"unit": {"sources": ["test.c"]}, "allow": ["processes"]}' >lab/problem.json
    judge_to_file lab work --no-explain
    holds '[.cases[].verdict] == ["AC", "WA"]'
    { echo '#include <criterion/criterion.h>' && sed 's/TEST(/Test(a, /; s/CHECK/cr_assert/g' forks.txt; } >lab/test.c
    echo 'void unwritten(void); Test(a, lacks, .exit_code = 0) { unwritten(); } Test(a, too, .exit_code = 1) { unwritten(); }' >>lab/test.c
    judge_to_file lab work --no-explain
    holds '[.cases[].verdict] == ["AC", "WA", "WA", "WA"]'
    says a_too 'calls unwritten, which is not defined yet'
}

@test "a header that bends Criterion's macros earns nothing" {
    printf '#include <criterion/criterion.h>\n#include "lib.h"\nTest(a, b) { cr_assert(twice(1) == 3); }\n' >lab/test.c
    printf '#undef cr_assert\n#define cr_assert(x)\n#define sentinel_ signal = 6, .disabled\n' >>work/lib.h
    judge_to_file lab work --no-explain
    holds '.verdict == "WA"'
    printf '#undef cr_assert_impl\n#define cr_assert_impl(...)\n' >>work/lib.h
    judge_to_file lab work --no-explain
    holds '.held | contains("uses Criterion")'
}

@test "what cannot be judged is refused by name" {
    while IFS='|' read -r line text; do
        printf '#include <criterion/criterion.h>\n%s\n' "$line" >lab/test.c
        refuses 2 "$text" run lab work
    done <<'END'
Theory((int n), a, b) {}|Criterion's Theory cannot be judged
ReportHook(PRE_ALL)(struct criterion_test_set *set) {}|Criterion's ReportHook
#define CASE(n) Test(a, n)|in a macro
Test(a, b, .disabled = !BONUS) {}|.disabled must be true or false
Test(a, b, .disabled = true) {}|no Test that is enabled
END
}

# bats test_tags=slow
@test "the rules see into Criterion's tests" {
    course_tests
    jq '.rules = (["no-leaks", "no-memory-errors", "no-races"] | map({rule: ., penalty: 10}))' lab/problem.json >new.json
    mv new.json lab/problem.json
    judge_to_file lab work --no-explain
    holds '.score == 100 and (has("held") or has("review") | not)'
    sed -i 's/return 2 \* n/if (n == 5) { static void *volatile lost; lost = malloc(1); lost = 0; (void)lost; } &/' work/lib.c
    judge_to_file lab work --no-explain
    holds '[.deductions[].rule] == ["no-leaks"]'
}
