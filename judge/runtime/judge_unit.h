#pragma GCC system_header
/* What a file of unit tests, the harness and the judge share. It is built with the teacher's flags,
 * so it and the harness keep to C89. Every name is a reserved one. */
#ifndef __JUDGE_UNIT
#define __JUDGE_UNIT

enum {
    /* Past the report of a watched build, in the file of descriptor 3. */
    __JUDGE_UNIT_OFFSET = 192 * 1024,
    __JUDGE_UNIT_SECRET_BYTES = 64,
    /* It is added to Criterion's .exit_code, so that a stated 0 differs from none. */
    __JUDGE_UNIT_STATED_STATUS = 1 << 16
};

/* The standard input. */
struct __judge_unit_request {
    char __secret[__JUDGE_UNIT_SECRET_BYTES];
    int __test;
};

enum __judge_unit_state {
    __JUDGE_UNIT_UNFINISHED,
    __JUDGE_UNIT_FAILED,
    __JUDGE_UNIT_SKIPPED,
    __JUDGE_UNIT_CUT_SHORT,
    __JUDGE_UNIT_LACKS_FUNCTION,
    __JUDGE_UNIT_NEVER_RUN,
    __JUDGE_UNIT_MAIN_FAILED,
    /* Only these come with the secret. */
    __JUDGE_UNIT_UNLISTED,
    __JUDGE_UNIT_LEFT_OUT,
    __JUDGE_UNIT_PASSED
};

struct __judge_unit_record {
    char __secret[__JUDGE_UNIT_SECRET_BYTES];
    int __state, __line;
    char __text[2048];
};

typedef void (*__judge_unit_function)(void);

struct __judge_unit_test {
    int __number;
    const char *__name;               /* NULL ends the list */
    __judge_unit_function __function; /* NULL if it is known only by name */
};

/* Each file of tests ends with one. Any of the functions may be NULL. */
struct __judge_unit_source {
    const struct __judge_unit_test *__tests;
    __judge_unit_function __main, __set_up, __tear_down;
    /* Runs a test that no main runs. */
    void (*__run)(const struct __judge_unit_test *);
};

/* The test that this process is for, and its file. */
extern const struct __judge_unit_test *__judge_unit_chosen;
extern const struct __judge_unit_source *__judge_unit_file;

/* Whether it is the chosen test, by its function or else its name. One that the judge has not
 * listed ends the run. */
int __judge_unit_wants(__judge_unit_function, const char *);
/* A test or a fixture goes between these. If it is left by a jump, the test has not passed. */
void __judge_unit_begin(void);
void __judge_unit_end(void);
/* The chosen test has returned. */
void __judge_unit_returned(void);
/* The teacher's TEST_PASS is about to jump. */
void __judge_unit_pass_early(void);
#define __JUDGE_UNIT_PASS_EARLY for (__judge_unit_pass_early();;)
/* These keep what the framework says, and forget it. */
void __judge_unit_put(int);
void __judge_unit_say(const char *);
void __judge_unit_forget(void);
void __judge_unit_stop(int, int) __attribute__((__noreturn__));
/* The teacher's main has returned that status, or the teacher's code calls exit on that line. */
void __judge_unit_exit(int, int) __attribute__((__noreturn__));

/* The test that is running is meant to exit, and its adapter waits for that. */
extern int __judge_unit_awaits_exit;
/* The test that is registered next is meant to exit. */
void __judge_unit_check_may_exit(void);
/* For a course's own runner of Unity tests, which has set the name of the next one. */
int __judge_unit_unity_is_chosen(void);

void __judge_unit_set_up(void);
void __judge_unit_tear_down(void);
void __judge_unit_run_plain(const struct __judge_unit_test *);
void __judge_unit_run_unity(const struct __judge_unit_test *);
void __judge_unit_run_fixture(const struct __judge_unit_test *);
void __judge_unit_run_criterion(const struct __judge_unit_test *);

/* It replaces Criterion's cr_assert_op_, which does not say what two numbers were. */
void __judge_unit_criterion_operand(int, long double);
#define __JUDGE_UNIT_IS_NUMBER(x)                                                                  \
    (__builtin_classify_type(x) <= 4 || __builtin_classify_type(x) == 8)
#define __JUDGE_UNIT_NUMBER(x) __builtin_choose_expr(__JUDGE_UNIT_IS_NUMBER(x), x, 0)
/* A number gets the type in which the two are compared, so that no warning is added. */
#define __JUDGE_UNIT_NOTED(side, number, other)                                                    \
    __extension__({                                                                                \
        __typeof__(number + other) __judge_value = (__typeof__(number + other))number;             \
        __judge_unit_criterion_operand(side, (long double)__judge_value);                          \
        __judge_value;                                                                             \
    })
#define __JUDGE_UNIT_OPERAND(side, x, other)                                                       \
    __builtin_choose_expr(                                                                         \
        __JUDGE_UNIT_IS_NUMBER(x) && __JUDGE_UNIT_IS_NUMBER(other),                                \
        __JUDGE_UNIT_NOTED(side, __JUDGE_UNIT_NUMBER(x), __JUDGE_UNIT_NUMBER(other)), x)
#define __JUDGE_UNIT_CRITERION_OP(stop, relation, actual, expected, ...)                           \
    CR_EXPAND(cr_assert_impl(stop,                                                                 \
                             __JUDGE_UNIT_OPERAND(0, (actual), (expected))                         \
                                 relation __JUDGE_UNIT_OPERAND(1, (expected), (actual)),           \
                             dummy, CRITERION_ASSERT_MSG_EXPR_FALSE, (""), __VA_ARGS__))

/* They take the places of the C library's, which a student may define. */
int __judge_unit_strcmp(const char *, const char *);
int __judge_unit_strncmp(const char *, const char *, __SIZE_TYPE__);
int __judge_unit_memcmp(const void *, const void *, __SIZE_TYPE__);

/* NDEBUG does not turn this one off. */
#define __JUDGE_UNIT_ASSERT(condition)                                                             \
    ((condition) ? (void)0                                                                         \
                 : (__judge_unit_forget(), __judge_unit_stop(__JUDGE_UNIT_FAILED, __LINE__)))
#define __JUDGE_UNIT_EXIT(status) __judge_unit_exit(status, __LINE__)

/* With no framework, main calls every test, and this makes the others do nothing. */
int __judge_unit_enter(int);
void __judge_unit_leave(const int *);
#define __JUDGE_UNIT_IF_CHOSEN(number)                                                             \
    const int __judge_runs __attribute__((__cleanup__(__judge_unit_leave))) =                      \
        __judge_unit_enter(number);                                                                \
    if (__judge_runs)

#endif
