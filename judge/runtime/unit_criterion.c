/* Stands between a file of tests and Criterion, and takes the place of its runner, which would
 * start this program again for each test. Its macros, messages, comparisons and redirections are
 * the library's own. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <criterion/criterion.h>
#include <criterion/logging.h>
#include <criterion/new/assert.h>
#include <criterion/parameterized.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "judge_unit.h"

/* The linker gathers what Test and TestSuite define. */
extern struct criterion_test *__start_cr_tst[] __attribute__((__weak__));
extern struct criterion_test *__stop_cr_tst[] __attribute__((__weak__));
extern struct criterion_suite *__start_cr_sts[] __attribute__((__weak__));
extern struct criterion_suite *__stop_cr_sts[] __attribute__((__weak__));
void __judge_report_leaks(void) __attribute__((__weak__));

const struct criterion_test *__judge_unit_criterion_test;
const struct criterion_suite *__judge_unit_criterion_suite;

static struct copy {
    struct criterion_test test;
    struct criterion_suite suite;
    struct criterion_test_extra_data options, suite_options;
    int may_exit;
} * copies, *chosen;
static size_t copy_count;

/* It is shared with every process that the test forks. */
static volatile struct { int is_in_body, has_ended, failed_pid, signal_number; } * progress;
static void *parameter;
static size_t parameter_number; /* counts from 1 */

static __thread struct {
    long double value;
    int is_known;
} operands[2];

/* The originals have public names, by which a student's code could make a test expect its crash.
 * This runs before any of that code. */
static void copy_tests(void) {
    struct criterion_test **test;
    struct criterion_suite **suite;
    copies = calloc(__stop_cr_tst - __start_cr_tst + 1, sizeof *copies);
    for (test = __start_cr_tst; test < __stop_cr_tst; test++) {
        struct copy *copy = &copies[copy_count];
        if (!*test)
            continue;
        copy_count++;
        copy->test = **test;
        copy->options = *(*test)->data;
        copy->may_exit = copy->options.exit_code;
        if (copy->options.exit_code >= __JUDGE_UNIT_STATED_STATUS / 2)
            (*test)->data->exit_code -= __JUDGE_UNIT_STATED_STATUS;
        copy->suite.name = copy->test.category;
        for (suite = __start_cr_sts; suite < __stop_cr_sts && !copy->suite.data; suite++) {
            if (*suite && !__judge_unit_strcmp((*suite)->name, copy->suite.name)) {
                copy->suite = **suite;
                copy->suite_options = *(*suite)->data;
            }
        }
    }
}
__attribute__((__used__,
               __section__(".preinit_array"))) static void (*const start)(void) = copy_tests;

/* Several threads or processes may fail, and the first is the one that is told. It ends only its
 * own process. */
static void begin_failure(void) {
    const int first =
        progress ? __sync_val_compare_and_swap(&progress->failed_pid, 0, getpid()) : 0;
    while (first == getpid())
        pause();
    if (first)
        exit(0);
    __judge_unit_forget();
}

__attribute__((__noreturn__)) static void end_failure(int state, int line) {
    char text[64];
    snprintf(text, sizeof text, " (with parameter %lu)", (unsigned long)parameter_number);
    if (parameter_number)
        __judge_unit_say(text);
    __judge_unit_stop(state, line);
}

__attribute__((__noreturn__)) static void fail_with(const char *reason) {
    begin_failure();
    __judge_unit_say(reason);
    end_failure(__JUDGE_UNIT_FAILED, 0);
}

void __judge_unit_criterion_operand(int side, long double value) {
    operands[side].value = value;
    operands[side].is_known = 1;
}

void __judge_unit_criterion_passed(void) {
    operands[0].is_known = operands[1].is_known = 0;
}

static void say_number(const char *before, long double value) {
    char text[64];
    int is_whole = value > -1e19L && value < 2e19L &&
                   (value < 0 ? (long long)value == value : (unsigned long long)value == value);
    snprintf(text, sizeof text, is_whole ? "%.0Lf" : "%.15Lg", value);
    __judge_unit_say(before);
    __judge_unit_say(text);
}

/* Criterion's own words only repeat the assertion, which the judge quotes. */
void __judge_unit_criterion_assert(struct criterion_assert_stats *stats) {
    const char *message = stats->message ? stats->message : "";
    const char *strings = strstr(message, " is false: actual=`");
    const int is_stock = !__judge_unit_strncmp(message, "The expression ", 15);
    begin_failure();
    if (is_stock)
        message = strings ? strings + sizeof " is false:" : "";
    __judge_unit_say(message);
    if (operands[0].is_known && operands[1].is_known) {
        say_number(*message ? "; got " : "got ", operands[0].value);
        say_number(" and ", operands[1].value);
    }
    end_failure(__JUDGE_UNIT_FAILED, (int)stats->line);
}

static void say_node(const struct cri_assert_node *node, const char **separator) {
    unsigned i;
    for (i = 0; i < CRI_ASSERT_MAX_PARAMS && node->params[i].name; i++) {
        if (node->params[i].type != CRI_ASSERT_RT_STR)
            continue;
        __judge_unit_say(*separator);
        __judge_unit_say(node->params[i].name);
        __judge_unit_say(" is ");
        __judge_unit_say(node->params[i].data);
        *separator = ", ";
    }
    for (i = 0; i < node->nchild; i++)
        say_node(&node->children[i], separator);
}

/* The assertions of <criterion/new/assert.h> come here. */
void __judge_unit_criterion_node(const char *file, size_t line, struct cri_assert_node *root) {
    const char *separator = root->message && *root->message ? "; " : "";
    (void)file;
    begin_failure();
    __judge_unit_say(root->message);
    say_node(root, &separator);
    end_failure(__JUDGE_UNIT_FAILED, (int)line);
}

void __judge_unit_criterion_abort(void) {
    fail_with("it was aborted");
}

void __judge_unit_criterion_die(const char *message, ...) {
    fail_with(message);
}

void __judge_unit_criterion_skip(const char *message, ...) {
    (void)message;
    begin_failure();
    end_failure(__JUDGE_UNIT_SKIPPED, 0);
}

void __judge_unit_criterion_log(enum criterion_severity severity, const char *format, ...) {
    va_list arguments;
    (void)severity;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

/* Parameters reach a test through fork, so they need no shared memory. */
void *__judge_unit_criterion_malloc(size_t size) {
    return malloc(size);
}

void *__judge_unit_criterion_calloc(size_t count, size_t size) {
    return calloc(count, size);
}

void *__judge_unit_criterion_realloc(void *block, size_t size) {
    return realloc(block, size);
}

void __judge_unit_criterion_free(void *block) {
    free(block);
}

/* Test's own function calls these three in turn. */
void __judge_unit_criterion_set_up(void) {
    if (chosen->suite_options.init)
        chosen->suite_options.init();
    if (chosen->options.init)
        chosen->options.init();
}

static void miss_signal(int signal_number) {
    char text[100];
    snprintf(text, sizeof text, "it returned, where it should have raised a signal (%s)",
             signal_number == SIGABRT   ? "SIGABRT"
             : signal_number == SIGSEGV ? "SIGSEGV"
                                        : strsignal(signal_number));
    fail_with(text);
}

void __judge_unit_criterion_body(void (*body)(void)) {
    progress->is_in_body = 1;
    __judge_unit_awaits_exit = chosen->may_exit;
    if (chosen->options.kind_ == CR_TEST_PARAMETERIZED)
        ((void (*)(void *))body)(parameter);
    else
        body();
    __judge_unit_awaits_exit = 0;
    progress->is_in_body = 0;
    if (chosen->options.signal)
        miss_signal(chosen->options.signal);
    if (chosen->options.exit_code & 255)
        fail_with("it returned, where it should have exited");
}

void __judge_unit_criterion_tear_down(void) {
    if (chosen->options.fini)
        chosen->options.fini();
    if (chosen->suite_options.fini)
        chosen->suite_options.fini();
    progress->has_ended = 1;
}

/* To die of it would count as the program's crash. */
static void on_expected_signal(int signal_number) {
    progress->signal_number = signal_number;
    _exit(0);
}

static void await_signal(int signal_number) {
    static char room[64 * 1024];
    static struct sigaction action;
    static stack_t stack;
    stack.ss_sp = room;
    stack.ss_size = sizeof room;
    sigaltstack(&stack, NULL);
    action.sa_handler = on_expected_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal_number, &action, NULL);
}

static void weigh_ending(int status) {
    const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : progress->signal_number;
    char text[100];
    /* The child has left its reason in the record. */
    if (progress->failed_pid)
        exit(0);
    if (signal_number && signal_number == chosen->options.signal && progress->is_in_body)
        return;
    if (signal_number) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
        abort();
    }
    if (progress->has_ended)
        return;
    if (!chosen->may_exit || chosen->options.signal || !progress->is_in_body) {
        begin_failure();
        end_failure(__JUDGE_UNIT_UNFINISHED, 0);
    }
    snprintf(text, sizeof text, "expected exit status %d, got %d", chosen->options.exit_code & 255,
             WEXITSTATUS(status));
    if (WEXITSTATUS(status) != (chosen->options.exit_code & 255))
        fail_with(text);
}

static void run_in_child(void) {
    int status;
    pid_t child;
    progress->is_in_body = progress->has_ended = progress->signal_number = 0;
    fflush(NULL);
    child = fork();
    if (child < 0)
        fail_with("no process could be started for it");
    if (!child) {
        if (chosen->options.signal)
            await_signal(chosen->options.signal);
        chosen->test.test();
        if (__judge_report_leaks)
            __judge_report_leaks();
        fflush(NULL);
        _exit(0);
    }
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail_with("its process was lost");
    weigh_ending(status);
}

static void run_each_parameter(void) {
    struct criterion_test_params all = chosen->options.param_();
    if (!all.length)
        fail_with("it has no parameters, so nothing was tested");
    for (parameter_number = 1; parameter_number <= all.length; parameter_number++) {
        parameter = (char *)all.params + (parameter_number - 1) * all.size;
        run_in_child();
    }
    parameter_number = 0;
    if (all.cleanup)
        all.cleanup(&all);
}

void __judge_unit_run_criterion(const struct __judge_unit_test *test) {
    for (chosen = copies; chosen < copies + copy_count; chosen++)
        if (chosen->test.test == test->__function)
            break;
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (chosen == copies + copy_count || progress == MAP_FAILED)
        return;
    if (chosen->options.disabled || chosen->suite_options.disabled)
        __judge_unit_stop(__JUDGE_UNIT_SKIPPED, 0);
    __judge_unit_criterion_test = &chosen->test;
    __judge_unit_criterion_suite = &chosen->suite;
    __judge_unit_begin();
    if (chosen->options.kind_ == CR_TEST_PARAMETERIZED)
        run_each_parameter();
    else if (chosen->options.signal || chosen->may_exit)
        run_in_child();
    else
        chosen->test.test();
    if (progress->failed_pid)
        exit(0);
    __judge_unit_end();
    __judge_unit_returned();
}
