/* Stands between a file of tests and the course's copy of Unity's groups, unity_fixture.c. */
#include "judge_unit.h"
#include "unity_fixture.h"

void __judge_unit_fixture(unityfunction *set_up, unityfunction *body, unityfunction *tear_down,
                          const char *title, const char *group, const char *name, const char *file,
                          unsigned line);

static unityfunction *parts[3];

static void run_part(int index) {
    __judge_unit_begin();
    parts[index]();
    __judge_unit_end();
}

static void run_set_up(void) {
    run_part(0);
}

static void run_body(void) {
    run_part(1);
    __judge_unit_returned();
}

static void run_tear_down(void) {
    run_part(2);
}

/* It takes the place of UnityTestRunner. The judge calls TEST(stack, pop) stack_pop. */
void __judge_unit_fixture(unityfunction *set_up, unityfunction *body, unityfunction *tear_down,
                          const char *title, const char *group, const char *name, const char *file,
                          unsigned line) {
    char joined[512];
    __builtin_snprintf(joined, sizeof joined, "%s_%s", group, name);
    if (!__judge_unit_wants(0, joined))
        return;
    parts[0] = set_up;
    parts[1] = body;
    parts[2] = tear_down;
    Unity.TestFailures = Unity.TestIgnores = 0;
    __judge_unit_forget();
    UnityTestRunner(run_set_up, run_body, run_tear_down, title, group, name, file, line);
    if (Unity.TestFailures || Unity.TestIgnores)
        __judge_unit_stop(Unity.TestFailures ? __JUDGE_UNIT_FAILED : __JUDGE_UNIT_SKIPPED, 0);
}

void __judge_unit_run_fixture(const struct __judge_unit_test *test) {
    UnityBegin("");
    test->__function();
}
