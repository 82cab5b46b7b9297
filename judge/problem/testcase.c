#include "problem/testcase.h"

#include "run/run.h"

const struct channel_row channels[] = {
    [CHANNEL_INPUT] = {.ending = ".in"},
    [CHANNEL_GIVEN_FILE] = {.ending = ".files"},
    [CHANNEL_STATUS] = {.ending = ".status"},
    [CHANNEL_OUTPUT] = {.ending = ".ans"},
    [CHANNEL_ERRORS] = {.ending = ".err", .collect = run_open_errors},
    [CHANNEL_WRITTEN_FILE] = {.ending = ".written", .collect = run_open_file},
};

static const struct expectation usual[] = {{.channel = CHANNEL_STATUS},
                                           {.channel = CHANNEL_OUTPUT}};

static const struct expectation *list_of(const struct testcase *testcase, size_t *count) {
    *count = testcase->setup.expected ? testcase->setup.expected_count : COUNT(usual);
    return testcase->setup.expected ? testcase->setup.expected : usual;
}

const struct expectation *case_expectation(const struct testcase *testcase, enum channel channel) {
    size_t count;
    const struct expectation *list = list_of(testcase, &count);
    for (size_t i = 0; i < count; i++)
        if (list[i].channel == channel)
            return &list[i];
    return NULL;
}

double case_worth(const struct testcase *testcase) {
    return testcase->setup.check ? testcase->setup.check->worth : 1;
}

int case_status(const struct testcase *testcase) {
    return case_expectation(testcase, CHANNEL_STATUS)->status;
}

struct expectation *case_expect_status(struct testcase *testcase, int status) {
    size_t count;
    const struct expectation *old = list_of(testcase, &count);
    struct expectation *list = xcalloc(count, sizeof *list);
    for (size_t i = 0; i < count; i++) {
        list[i] = old[i];
        if (old[i].channel == CHANNEL_STATUS)
            list[i].status = status;
    }
    testcase->setup.expected = list;
    testcase->setup.expected_count = count;
    return list;
}

void case_expect_no_answer(struct testcase *testcase) {
    testcase->setup.expected = case_expectation(testcase, CHANNEL_STATUS);
    testcase->setup.expected_count = 1;
}
