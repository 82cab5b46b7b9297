/* The main of a program of unit tests. It runs the teacher's main, in which only the chosen test
 * does anything, and hands the judge's secret back if that test and that main both ran to their
 * ends. The secret is read before any code of the student's runs, and is written nowhere otherwise.
 *
 * The student's code shares this process. Code that is written against this harness can still find
 * the secret in memory, call the functions below once it has learnt their names in this problem, or
 * overwrite the test's own data. A header can undo the judge's push_macro with its own, and a file
 * can define a library function, such as strcmp, that a test names. Only a reader will see that. */
#include <sys/mman.h>
#include <sys/syscall.h>

#include "judge_unit.h"

void exit(int) __attribute__((__noreturn__));
void abort(void) __attribute__((__noreturn__));
void __judge_missing_function(const char *name);

/* The judge appends these. For each test: the file that has it, and the one whose main runs it. */
extern const struct __judge_unit_source *const __judge_unit_sources[];
extern const int __judge_unit_places[][2];

const struct __judge_unit_test *__judge_unit_chosen;
const struct __judge_unit_source *__judge_unit_file;
int __judge_unit_awaits_exit;

static struct __judge_unit_request request;
static struct __judge_unit_record *record;
static const struct __judge_unit_source *runner;
static long owner;
static unsigned said;
static int unfinished, has_returned, is_in_test;

/* A student may define a read or a write of their own, which would then see the secret. */
static long call_kernel(long number, long a, long b, long c, long d, long e, long f) {
#ifdef __x86_64__
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ __volatile__("syscall"
                         : "+a"(number)
                         : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                         : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ __volatile__("svc 0"
                         : "+r"(x0)
                         : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                         : "memory");
    return x0;
#endif
}

/* The record is mapped, so the program may close or reuse the descriptor. */
static void take_request(void) {
    static const struct __judge_unit_request blank;
    long mapped;
    owner = call_kernel(SYS_getpid, 0, 0, 0, 0, 0, 0);
    call_kernel(SYS_read, 0, (long)&request, sizeof request, 0, 0, 0);
    call_kernel(SYS_pwrite64, 0, (long)&blank, sizeof blank, 0, 0, 0);
    call_kernel(SYS_pwrite64, 3, (long)"", 1, __JUDGE_UNIT_OFFSET + sizeof *record - 1, 0, 0);
    mapped = call_kernel(SYS_mmap, 0, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, 3,
                         __JUDGE_UNIT_OFFSET);
    if (mapped < 0)
        __builtin_trap();
    record = (struct __judge_unit_record *)mapped;
}
__attribute__((__used__,
               __section__(".preinit_array"))) static void (*const start)(void) = take_request;

static int is_child(void) {
    return call_kernel(SYS_getpid, 0, 0, 0, 0, 0, 0) != owner;
}

static int has_no_framework(void) {
    return __judge_unit_file && __judge_unit_file->__run == __judge_unit_run_plain;
}

/* A child that met a missing function has ended in a way that the test may be waiting for. */
static int is_settled(void) {
    return record->__state == __JUDGE_UNIT_LACKS_FUNCTION;
}

void __judge_unit_put(int byte) {
    if (said + 1 >= sizeof record->__text || is_settled())
        return;
    record->__text[said++] = (char)byte;
    record->__text[said] = 0;
}

void __judge_unit_say(const char *text) {
    while (text && *text)
        __judge_unit_put(*text++);
}

void __judge_unit_forget(void) {
    if (!is_settled())
        record->__text[said = 0] = 0;
}

void __judge_unit_stop(int state, int line) {
    /* No compiler turns this loop into a call of a memcpy that may be the student's. */
    volatile char *secret = record->__secret;
    unsigned i;
    __judge_unit_awaits_exit = 0;
    if (is_settled())
        exit(0);
    /* A child of fork passes no test, and its parent must see it fail. */
    if (is_child()) {
        if (record->__state < __JUDGE_UNIT_UNLISTED && state < __JUDGE_UNIT_UNLISTED) {
            record->__state = state;
            record->__line = line;
        }
        if (has_no_framework())
            abort();
        exit(1);
    }
    record->__state = state;
    record->__line = line;
    for (i = 0; state >= __JUDGE_UNIT_UNLISTED && i < sizeof request.__secret; i++)
        secret[i] = request.__secret[i];
    exit(0);
}

static void stop_at_name(int state, const char *name) {
    __judge_unit_forget();
    __judge_unit_say(name);
    __judge_unit_stop(state, 0);
}

void __judge_missing_function(const char *name) {
    stop_at_name(__JUDGE_UNIT_LACKS_FUNCTION, name);
}

static int compare(const unsigned char *a, const unsigned char *b, __SIZE_TYPE__ most,
                   int is_text) {
    for (; most && *a == *b && (*a || !is_text); most--)
        a++, b++;
    return most ? *a - *b : 0;
}

int __judge_unit_memcmp(const void *a, const void *b, __SIZE_TYPE__ length) {
    return compare(a, b, length, 0);
}

int __judge_unit_strncmp(const char *a, const char *b, __SIZE_TYPE__ most) {
    return compare((const void *)a, (const void *)b, most, 1);
}

int __judge_unit_strcmp(const char *a, const char *b) {
    return __judge_unit_strncmp(a, b, __SIZE_MAX__);
}

static int is_test(const struct __judge_unit_test *test, __judge_unit_function function,
                   const char *name) {
    if (test->__function && function)
        return test->__function == function;
    return name && !__judge_unit_strcmp(name, test->__name);
}

int __judge_unit_wants(__judge_unit_function function, const char *name) {
    const struct __judge_unit_source *const *source;
    const struct __judge_unit_test *test;
    if (is_test(__judge_unit_chosen, function, name))
        return 1;
    for (source = __judge_unit_sources; *source; source++)
        for (test = (*source)->__tests; test->__name; test++)
            if (is_test(test, function, name))
                return 0;
    stop_at_name(__JUDGE_UNIT_UNLISTED, name);
    return 0;
}

void __judge_unit_begin(void) {
    unfinished++;
}

void __judge_unit_end(void) {
    unfinished--;
}

void __judge_unit_returned(void) {
    has_returned = 1;
}

void __judge_unit_pass_early(void) {
    unfinished--;
    has_returned = 1;
}

static void run_fixture(__judge_unit_function own, __judge_unit_function runners) {
    __judge_unit_begin();
    if (own || runners)
        (own ? own : runners)();
    __judge_unit_end();
}

void __judge_unit_set_up(void) {
    run_fixture(__judge_unit_file->__set_up, runner->__set_up);
}

void __judge_unit_tear_down(void) {
    run_fixture(__judge_unit_file->__tear_down, runner->__tear_down);
}

/* A test that the chosen one calls runs as a part of it. */
int __judge_unit_enter(int number) {
    if (!is_in_test && number != request.__test)
        return 0;
    __judge_unit_begin();
    return ++is_in_test;
}

void __judge_unit_leave(const int *depth) {
    if (!*depth)
        return;
    __judge_unit_end();
    is_in_test = *depth - 1;
    has_returned |= !is_in_test;
}

void __judge_unit_run_plain(const struct __judge_unit_test *test) {
    if (!test->__function)
        return;
    __judge_unit_set_up();
    test->__function();
    __judge_unit_tear_down();
}

/* With no framework, the status is how a main tells of failures that it has counted itself. */
void __judge_unit_exit(int status, int line) {
    const int is_plain = has_no_framework();
    if (__judge_unit_awaits_exit || is_child())
        exit(status);
    __judge_unit_forget();
    if (unfinished)
        __judge_unit_stop(status ? __JUDGE_UNIT_FAILED : __JUDGE_UNIT_CUT_SHORT, line);
    if (is_plain && status)
        __judge_unit_stop(__JUDGE_UNIT_MAIN_FAILED, line);
    if (is_plain && __judge_unit_chosen->__function == runner->__main)
        has_returned = 1;
    if (!has_returned && __judge_unit_file->__run)
        __judge_unit_file->__run(__judge_unit_chosen);
    if (unfinished)
        __judge_unit_stop(__JUDGE_UNIT_CUT_SHORT, 0);
    __judge_unit_stop(has_returned ? __JUDGE_UNIT_PASSED : __JUDGE_UNIT_NEVER_RUN, 0);
}

int main(int argc, char **argv) {
    const int *place = __judge_unit_places[request.__test];
    const struct __judge_unit_test *test;
    __judge_unit_file = __judge_unit_sources[place[0]];
    runner = __judge_unit_sources[place[1]];
    for (test = __judge_unit_file->__tests; test->__number != request.__test; test++)
        if (!test->__name)
            __judge_unit_stop(__JUDGE_UNIT_LEFT_OUT, request.__test);
    __judge_unit_chosen = test;
    __judge_unit_exit(runner->__main ? ((int (*)(int, char **))runner->__main)(argc, argv) : 0, 0);
}
