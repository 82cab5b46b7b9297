// A suspect against the reference, on inputs of the judge's choosing.
#pragma once

#include "evaluate/verdict.h"

// The most inputs that duel_first_failure takes at once.
#define DUEL_BATCH 512

// One thread uses a duel at a time.
struct duel {
    struct solver suspect, reference;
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
// none does before the duel is stopped, `index` is `count` and `failure` is left alone. An input
// that the reference cannot answer is passed over.
bool duel_first_failure(struct duel *duel, const struct input inputs[], size_t count, size_t *index,
                        struct failure *failure, struct error *error);
// False if each input costs the suspect a process.
bool duel_is_quick(const struct duel *duel);
void failure_free(struct failure *failure);
// Frees `to`, gives it what `from` holds, and leaves `from` empty.
void failure_move(struct failure *to, struct failure *from);

// Inputs gathered for one call of duel_first_failure. Starts as {0}.
struct batch {
    struct input *inputs;
    size_t count, items;
};
#define AUTO_BATCH AUTO(batch_free)

// Takes the input's values.
void batch_add(struct batch *batch, struct input input);
bool batch_is_full(const struct batch *batch);
void batch_free(struct batch *batch);
