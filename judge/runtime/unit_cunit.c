/* Stands between a file of tests and CUnit. These take the places of its ways to run tests. */
#include <CUnit/CUnit.h>

#include "judge_unit.h"

CU_ErrorCode __judge_unit_cunit_test(CU_pSuite suite, CU_pTest test);
CU_ErrorCode __judge_unit_cunit_suite(CU_pSuite suite);
CU_ErrorCode __judge_unit_cunit_all(void);
void __judge_unit_cunit_interface(void);
CU_ErrorCode __judge_unit_cunit_list(void);

static CU_TestFunc body;

static void run_body(void) {
    __judge_unit_begin();
    body();
    __judge_unit_end();
    __judge_unit_returned();
}

CU_ErrorCode __judge_unit_cunit_test(CU_pSuite suite, CU_pTest test) {
    const CU_FailureRecord *failure;
    if (!__judge_unit_wants(test->pTestFunc, test->pName))
        return CUE_SUCCESS;
    if (!suite->fActive || !test->fActive)
        __judge_unit_stop(__JUDGE_UNIT_SKIPPED, 0);
    body = test->pTestFunc;
    test->pTestFunc = run_body;
    CU_run_test(suite, test);
    test->pTestFunc = body;
    failure = CU_get_failure_list();
    if (!failure)
        return CUE_SUCCESS;
    __judge_unit_forget();
    if (!failure->uiLineNumber)
        __judge_unit_say(failure->strCondition);
    __judge_unit_stop(__JUDGE_UNIT_FAILED, (int)failure->uiLineNumber);
}

CU_ErrorCode __judge_unit_cunit_suite(CU_pSuite suite) {
    CU_pTest test;
    for (test = suite ? suite->pTest : NULL; test; test = test->pNext)
        __judge_unit_cunit_test(suite, test);
    return CUE_SUCCESS;
}

CU_ErrorCode __judge_unit_cunit_all(void) {
    const CU_TestRegistry *registry = CU_get_registry();
    CU_pSuite suite;
    for (suite = registry ? registry->pSuite : NULL; suite; suite = suite->pNext)
        __judge_unit_cunit_suite(suite);
    return CUE_SUCCESS;
}

/* The others would wait for a key, or write a file. */
void __judge_unit_cunit_interface(void) {
    __judge_unit_cunit_all();
}

CU_ErrorCode __judge_unit_cunit_list(void) {
    return CUE_SUCCESS;
}
