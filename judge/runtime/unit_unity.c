/* Stands between a file of tests and the course's own copy of Unity. */
#include "judge_unit.h"
#include "unity.h"

void __judge_unit_unity(UnityTestFunction function, const char *name, int line);
void __judge_unit_unity_conclude(void);

static UnityTestFunction body;

static void run_body(void) {
    __judge_unit_begin();
    body();
    __judge_unit_end();
    __judge_unit_returned();
}

static void start(UnityTestFunction function) {
    body = function;
    Unity.TestFailures = Unity.TestIgnores = 0;
    __judge_unit_forget();
}

static void conclude(void) {
    if (Unity.TestFailures)
        __judge_unit_stop(__JUDGE_UNIT_FAILED, 0);
    if (Unity.TestIgnores)
        __judge_unit_stop(__JUDGE_UNIT_SKIPPED, 0);
}

/* It takes the place of UnityDefaultTestRun, which RUN_TEST calls. */
void __judge_unit_unity(UnityTestFunction function, const char *name, int line) {
    if (!__judge_unit_wants(function, name))
        return;
    start(function);
    UnityDefaultTestRun(run_body, name, line);
    conclude();
}

int __judge_unit_unity_is_chosen(void) {
    return __judge_unit_wants(0, Unity.CurrentTestName);
}

/* It takes the place of UnityConcludeTest, with which a course's own runner ends each test. */
void __judge_unit_unity_conclude(void) {
    if (__judge_unit_unity_is_chosen()) {
        UnityConcludeTest();
        conclude();
    }
    start(0);
}

void __judge_unit_run_unity(const struct __judge_unit_test *test) {
    UnityBegin("");
    if (test->__function)
        __judge_unit_unity(test->__function, test->__name, 0);
}
