// A candidate against the reference, on inputs of the judge's choosing.
#pragma once

#include "evaluate/verdict.h"

// The most inputs that differential_first_failure takes at once.
#define MAX_INPUT_LIST 512

// One thread uses a differential test at a time.
struct differential {
    struct solution candidate, reference;
    enum verdict wanted;     // the failure that counts; VERDICT_SKIPPED for any
    const struct stop *stop; // or NULL
    int jobs;
    // Each input gets its own process. This turns itself on when sharing one proves misleading.
    bool one_by_one;
    size_t unanswered; // counts the inputs that the reference failed on
};

// Always confirmed by fresh runs of both. Starts as {0}, with VERDICT_SKIPPED for "none".
struct failure {
    enum verdict verdict;
    struct input input;
    int64_t expected;
    struct response response;
};
#define AUTO_FAILURE AUTO(failure_free)

// Replaces `failure` with that of the first input that fails, and sets `index` to its place. If
// none does before the differential test is stopped, `index` is `count` and `failure` is left
// alone. An input that the reference cannot answer is passed over.
bool differential_first_failure(struct differential *differential, const struct input inputs[],
                                size_t count, size_t *index, struct failure *failure,
                                struct error *error);
// False if each input costs the candidate a process.
bool differential_is_quick(const struct differential *differential);
void failure_free(struct failure *failure);
// Frees `to`, gives it what `from` holds, and leaves `from` empty.
void failure_move(struct failure *to, struct failure *from);

// Inputs gathered for one call of differential_first_failure. Starts as {0}.
struct input_list {
    struct input *inputs;
    size_t count, items;
};
#define AUTO_INPUT_LIST AUTO(input_list_free)

// Takes the input's values.
void input_list_add(struct input_list *batch, struct input input);
bool input_list_is_full(const struct input_list *batch);
void input_list_free(struct input_list *batch);
