/* Stands between a file of tests and Check, which is kept from forking. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <check.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "judge_unit.h"

#define TAG "judge_chosen"

void __judge_unit_check_add(TCase *group, const TTest *test, int signal_number, int status,
                            int start, int end);
void __judge_unit_check_all(SRunner *runner, enum print_output mode);
void __judge_unit_check_named(SRunner *runner, const char *suite, const char *group,
                              enum print_output mode);
void __judge_unit_check_tagged(SRunner *runner, const char *suite, const char *group,
                               const char *included, const char *excluded, enum print_output mode);

static TTest stand_in;
static TFun body;
static TCase **groups; /* those that have the chosen test */
static size_t group_count;
static int expected_signal, expected_status, may_exit, next_may_exit;
static int is_loop, first_round, last_round, unfinished_rounds;
static sigjmp_buf ending;

/* Check tries this to choose a clock, and has another way. The sandbox would report the call. */
__attribute__((__weak__)) int timer_create(clockid_t clock, struct sigevent *event,
                                           timer_t *timer) {
    (void)clock, (void)event, (void)timer;
    return -1;
}

static void on_expected_signal(int signal_number) {
    (void)signal_number;
    siglongjmp(ending, 1);
}

static void on_any_exit(int status, void *unused) {
    (void)unused;
    if (__judge_unit_awaits_exit && (status & 255) == expected_status)
        siglongjmp(ending, 1);
}

/* With no fork, Check cannot itself see a test that is meant to exit or to crash. */
static void run_body(int iteration) {
    __judge_unit_begin();
    if (!unfinished_rounds++)
        last_round = iteration;
    if (expected_signal)
        signal(expected_signal, on_expected_signal);
    if (may_exit)
        on_exit(on_any_exit, NULL);
    __judge_unit_awaits_exit = may_exit;
    if (!sigsetjmp(ending, 1)) {
        body(iteration);
        if (expected_signal || expected_status) {
            __judge_unit_say(expected_signal ? "it returned, where it should have raised a signal"
                                             : "it returned, where it should have exited");
            __judge_unit_stop(__JUDGE_UNIT_FAILED, 0);
        }
    }
    __judge_unit_awaits_exit = 0;
    if (expected_signal)
        signal(expected_signal, SIG_DFL);
    unfinished_rounds--;
    __judge_unit_end();
    __judge_unit_returned();
}

void __judge_unit_check_may_exit(void) {
    next_may_exit = 1;
}

/* It takes the place of _tcase_add_test. */
void __judge_unit_check_add(TCase *group, const TTest *test, int signal_number, int status,
                            int start, int end) {
    const int is_exit_test = status || next_may_exit;
    next_may_exit = 0;
    if (!__judge_unit_wants((__judge_unit_function)test->fn, test->name))
        return;
    may_exit = is_exit_test;
    is_loop = end - start > 1;
    first_round = start;
    stand_in = *test;
    stand_in.fn = run_body;
    body = test->fn;
    expected_signal = signal_number;
    expected_status = status;
    groups = realloc(groups, ++group_count * sizeof *groups);
    groups[group_count - 1] = group;
    _tcase_add_test(group, &stand_in, 0, 0, start, end);
}

static void say_round(void) {
    char text[100];
    __builtin_snprintf(text, sizeof text, " (with _i = %d%s)", last_round,
                       last_round == first_round ? ""
                                                 : ", after the earlier rounds in one process");
    __judge_unit_say(text);
}

/* These take the places of its ways to run tests. The tag keeps other groups' fixtures from
 * running. */
void __judge_unit_check_all(SRunner *runner, enum print_output mode) {
    const TestResult *failure;
    (void)mode;
    while (group_count)
        tcase_set_tags(groups[--group_count], TAG);
    /* Its temporary file can be only in the working folder. */
    setenv("TEMP", ".", 1);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_tagged(runner, NULL, NULL, TAG, NULL, CK_SILENT);
    if (!srunner_ntests_failed(runner))
        return;
    failure = srunner_failures(runner)[0];
    __judge_unit_forget();
    __judge_unit_say(tr_msg((TestResult *)failure));
    if (is_loop && unfinished_rounds)
        say_round();
    __judge_unit_stop(__JUDGE_UNIT_FAILED, tr_lno((TestResult *)failure));
}

void __judge_unit_check_named(SRunner *runner, const char *suite, const char *group,
                              enum print_output mode) {
    (void)suite, (void)group;
    __judge_unit_check_all(runner, mode);
}

void __judge_unit_check_tagged(SRunner *runner, const char *suite, const char *group,
                               const char *included, const char *excluded, enum print_output mode) {
    (void)included, (void)excluded;
    __judge_unit_check_named(runner, suite, group, mode);
}
