#include "explain/explain.h"

#include "problem/declared/declared.h"

bool failure_set_case(struct failure *failure, const struct problem *problem,
                      const struct testcase *testcase, struct error *error) {
    failure->testcase = *testcase;
    return !problem_is_declared(problem) ||
           declared_input_decode(problem, testcase->input, &failure->input, error);
}

void failure_move(struct failure *to, struct failure *from) {
    failure_free(to);
    *to = *from;
    *from = (struct failure){0};
}

void failure_free(struct failure *failure) {
    judgement_free(&failure->judgement);
    input_free(&failure->input);
    buffer_free(&failure->input_bytes);
    buffer_free(&failure->answer_bytes);
    *failure = (struct failure){0};
}
