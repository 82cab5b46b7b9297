// One submission on a suite of cases.
//
// Theory of operation
//
// evaluate.c builds the submission, and workers take cases from a schedule (schedule.c). Each case
// goes to judge_case.c, which runs it and asks the problem's checker (checkers/) about the answer.
// result.c then turns the cases' verdicts into the verdict and the score of the whole.
#pragma once

#include "evaluate/result.h"

// The options that `run` and `grade` share. All zero is a valid default, apart from the seed.
struct judge_options {
    uint64_t seed;
    int jobs;
    enum form form;
    int time_limit_ms, memory_limit_mib; // 0 for the problem's own
    bool all;                            // run the cases after a group's first failure too
    bool samples_only;                   // or the first few cases, where there are no samples
    bool sanitize;
    bool review;       // look for faults in accepted work too
    bool caches_build; // for a problem's own solution, whose warnings nobody reads
    bool no_explain;
    bool exam; // reveal no input, answer or hint
};

// Thread-safe. False means that the host failed, and there is no grade.
bool evaluate(const struct suite *suite, const struct source *source,
              const struct judge_options *judging, struct result *result, struct error *error);
// Only its first step. A language that the problem does not take is a build that failed.
bool build_submission(const struct problem *problem, const struct source *source, enum form form,
                      struct compilation *compilation, struct error *error);
