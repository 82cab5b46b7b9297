// Differential testing: a candidate against the reference, on inputs of the judge's choosing.
#pragma once

#include "explain/failure.h"
#include "explain/input_list.h"

// One thread uses it at a time.
struct differential {
    struct solution candidate, reference;
    enum verdict wanted;     // the failure that counts; VERDICT_SKIPPED for any
    const struct stop *stop; // or NULL
    struct budget *budget;   // or NULL
    int jobs;
    // Each input gets its own process. This turns itself on when sharing one proves misleading.
    bool one_by_one;
    size_t unanswered; // counts the inputs that the reference failed on
    double input_ms;   // what the latest inputs cost, each
};

// Replaces `failure` with that of the first input that fails, and sets `index` to its place. Such a
// failure is confirmed by fresh runs of both. If none is found before the test is over, `index` is
// `count` and `failure` is left alone. An input that the validator rejects, or that the reference
// cannot answer, is passed over.
bool differential_first_failure(struct differential *test, const struct input inputs[],
                                size_t count, size_t *index, struct failure *failure,
                                struct error *error);
// False if each input costs the candidate a process.
bool differential_is_quick(const struct differential *test);
// It was stopped, or its budget is spent.
bool differential_is_over(const struct differential *test);
