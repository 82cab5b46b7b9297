/* Stands between a file of tests and cmocka. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "judge_unit.h"

int __judge_unit_cmocka(const char *group, const struct CMUnitTest *tests, size_t count,
                        CMFixtureFunction set_up, CMFixtureFunction tear_down);

static const int crashes[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
static struct sigaction handlers[sizeof crashes / sizeof *crashes];
static FILE *output, *errors, *kept;
static const struct CMUnitTest *test;
static CMFixtureFunction group_set_up, group_tear_down;
static int has_returned;

static ssize_t keep(void *unused, const char *bytes, size_t length) {
    size_t i;
    (void)unused;
    for (i = 0; i < length; i++)
        __judge_unit_put(bytes[i]);
    return (ssize_t)length;
}

/* cmocka would catch a crash and go on, and the student would never learn its line. */
static void leave_cmocka(void) {
    size_t i;
    for (i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &handlers[i], NULL);
    stdout = output;
    stderr = errors;
    __judge_unit_begin();
}

static void enter_cmocka(void) {
    stdout = stderr = kept;
}

static int run_fixture(CMFixtureFunction fixture, void **state) {
    int status;
    leave_cmocka();
    status = fixture ? fixture(state) : 0;
    __judge_unit_end();
    enter_cmocka();
    return status;
}

static int set_up_group(void **state) {
    return run_fixture(group_set_up, state);
}

static int tear_down_group(void **state) {
    return run_fixture(group_tear_down, state);
}

static int set_up_test(void **state) {
    return run_fixture(test->setup_func, state);
}

/* Every test has this one, since a failure jumps past the end of run_body. */
static int tear_down_test(void **state) {
    return run_fixture(test->teardown_func, state);
}

static void run_body(void **state) {
    leave_cmocka();
    test->test_func(state);
    __judge_unit_end();
    enter_cmocka();
    has_returned = 1;
}

static void run_chosen(const char *group) {
    static const cookie_io_functions_t keeper = {NULL, keep, NULL, NULL};
    struct CMUnitTest alone = *test;
    size_t i;
    int failures;
    alone.test_func = run_body;
    alone.setup_func = test->setup_func ? set_up_test : NULL;
    alone.teardown_func = tear_down_test;
    for (i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], NULL, &handlers[i]);
    output = stdout;
    errors = stderr;
    if (!kept)
        setbuf(kept = fopencookie(NULL, "w", keeper), NULL);
    has_returned = 0;
    __judge_unit_forget();
    enter_cmocka();
    failures = _cmocka_run_group_tests(group, &alone, 1, group_set_up ? set_up_group : NULL,
                                       group_tear_down ? tear_down_group : NULL);
    stdout = output;
    stderr = errors;
    if (failures || !has_returned)
        __judge_unit_stop(failures ? __JUDGE_UNIT_FAILED : __JUDGE_UNIT_SKIPPED, 0);
    __judge_unit_returned();
}

/* It takes the place of _cmocka_run_group_tests. */
int __judge_unit_cmocka(const char *group, const struct CMUnitTest *tests, size_t count,
                        CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    group_set_up = set_up;
    group_tear_down = tear_down;
    for (test = tests; test < tests + count; test++)
        if (test->test_func &&
            __judge_unit_wants((__judge_unit_function)test->test_func, test->name))
            run_chosen(group);
    return 0;
}
