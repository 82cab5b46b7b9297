// A case on which a solution fails, and how it fails there.
#pragma once

#include "evaluate/judge_case.h"

// Starts as {0}, whose verdict VERDICT_SKIPPED stands for "none".
struct failure {
    struct testcase testcase; // its bytes are a suite's, or those below
    struct judgement judgement;
    struct input input; // the same input as values, if the problem is declared
    struct buffer input_bytes, answer_bytes;
};
#define AUTO_FAILURE AUTO(failure_free)

// For a case of the suite. The judgement is left to the caller.
bool failure_set_case(struct failure *failure, const struct problem *problem,
                      const struct testcase *testcase, struct error *error);
// Frees `to`, gives it what `from` holds, and leaves `from` empty.
void failure_move(struct failure *to, struct failure *from);
void failure_free(struct failure *failure);
