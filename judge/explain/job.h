// One submission while it is being explained. Only explain.c and counterexample.c see it.
#pragma once

#include "explain/explain.h"

struct explain_job {
    struct explain_context *context;
    const struct problem *problem;
    const struct source *source;
    struct result *result;
    const struct testcase *failed_case;
    enum verdict verdict;    // of that case
    bool sanitizer_objected; // to that case, under --sanitize
    bool may_vary;           // from run to run, so that no trial of a change proves anything
    bool is_unsteady;        // it was seen to
    int jobs;
    struct solution student;
    struct compilation sanitized;
    struct subject subject; // {0} unless the source is C or C++
    struct explanation *explanation;
};

// counterexample.c: Chooses the input that is shown, and describes how the program fails on it.
// That is the case that failed, a smaller input, or a stand-in for a secret case.

bool find_counterexample(struct explain_job *job, struct error *error);
// For a TLE. On a declared problem it also measures how the time grows.
bool find_slow_counterexample(struct explain_job *job, struct error *error);
// For a program that may not do the same twice. The case is made smaller only if it always fails
// so. `is_settled` says that the cause is known; it is also set if the runs turn out to differ.
bool find_varying_counterexample(struct explain_job *job, bool *is_settled, struct error *error);
