// What explaining needs from a problem. It is built on the first rejection, so an accepted
// submission pays nothing for it, and is then shared by all threads.
#pragma once

#include <pthread.h>

#include "explain/mistakes.h"
#include "explain/quiz.h"

// Starts as {suite}.
struct tutor {
    const struct suite *suite;
    pthread_mutex_t programs_lock, mistakes_lock;
    bool has_programs, has_mistakes;
    struct executable reference, path_hook;
    struct mistakes mistakes;
    struct quiz quiz;
};
#define AUTO_TUTOR AUTO(tutor_free)

// Each is thread-safe, and does nothing once it has succeeded.
// The reference and the path hook.
bool tutor_load_programs(struct tutor *tutor, struct error *error);
// The known mistakes and the quiz. `stop` may be NULL.
bool tutor_load_mistakes(struct tutor *tutor, int jobs, const struct stop *stop,
                         struct error *error);
// After tutor_load_programs.
struct solver tutor_reference(const struct tutor *tutor);
void tutor_free(struct tutor *tutor);
