// What explaining needs from a problem. It is built on the first rejection, so an accepted
// submission pays nothing for it, and is then shared by all threads.
#pragma once

#include <pthread.h>

#include "explain/hints/hints.h"

// Starts as {.suite}.
struct explain_context {
    const struct suite *suite;
    pthread_mutex_t programs_lock, mistakes_lock;
    bool has_programs, has_mistakes, has_transposed;
    struct program reference, path_hook;
    struct mistakes mistakes;
    struct probes probes, transposed;
    struct known_answers *answers, *transposed_answers;
};
#define AUTO_EXPLAIN_CONTEXT AUTO(explain_context_free)

// Each is thread-safe, and does nothing once it has succeeded.
// A declared problem's reference and path hook.
bool explain_load_programs(struct explain_context *context, struct error *error);
// The known mistakes and the probes.
bool explain_load_mistakes(struct explain_context *context, int jobs, struct error *error);
// The transposed probes, after explain_load_mistakes.
bool explain_load_transposed(struct explain_context *context, struct error *error);
// After explain_load_programs.
struct solution explain_reference(const struct explain_context *context);
void explain_context_free(struct explain_context *context);

// hints/match.c: Names a student's mistake by its behaviour. Each sets `found`, or makes it NULL
// when no mistake is convincing. The context has its mistakes.

// The known mistake whose wrong answers are most like the student's.
bool match_mistake(struct explain_context *context, const struct solution *student, int jobs,
                   const struct mistake **found, struct error *error);
// The first known slow one that is slow and quick on the same cases.
bool match_slow_mistake(const struct mistakes *mistakes, const struct result *result,
                        const struct mistake **found, struct error *error);
