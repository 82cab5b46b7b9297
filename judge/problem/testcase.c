#include "problem/testcase.h"

int case_status(const struct testcase *testcase) {
    return testcase->setup.status;
}

struct expectation *case_expect_status(struct testcase *testcase, int status) {
    testcase->setup.status = status;
    return NULL;
}

void case_expect_no_answer(struct testcase *testcase) {
    testcase->setup.ignores_output = true;
}
