// A built solution on the suite, up to its first failure. That is all that a verdict needs, and it
// spares a slow solution the time limit of every further group.
#pragma once

#include "explain/duel.h"
#include "problem/suite.h"

// Starts as {0}.
struct trial {
    struct failure failure; // its verdict is VERDICT_SKIPPED if every case passed
    size_t failed_case;
    double slowest_ms; // of the cases that passed
};
#define AUTO_TRIAL AUTO(trial_free)

// Thread-safe. `order` lists the index of every case; NULL stands for the listed order.
bool trial_run(const struct suite *suite, const struct solver *solver, const size_t order[],
               struct trial *trial, struct error *error);
enum verdict trial_verdict(const struct trial *trial);
// "small/ties-2: expected 3, got 5", for a trial that failed.
char *trial_message(const struct trial *trial, const struct solver *solver);
void trial_free(struct trial *trial);
