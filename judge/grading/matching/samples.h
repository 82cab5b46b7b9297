// A trial of a program on a problem's samples, which tells an answer from the student's other
// files.
#pragma once

#include "base/json.h"
#include "evaluate/evaluate.h"
#include "explain/context.h"

enum sample_result {
    PASSES_NONE,
    PASSES_SOME,
    PASSES_ALL,
};

struct judge_options sample_options(const struct judge_options *judging);
enum sample_result sample_result_of(const json_t *report);
// By the words that this one file uses.
bool reads_input(const struct source *file);
// For a submission whose principal file nobody chose. Like `judge grade`, it drops each main that
// reads no input and passes no sample, if another program passes some.
bool drop_test_programs(struct explain_context *context, const struct judge_options *judging,
                        struct source *source, struct error *error);
