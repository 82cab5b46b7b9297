// A built solution on the suite, up to its first failure. That is all that a verdict needs, and it
// spares a slow solution the time limit of every further group.
#pragma once

#include "explain/explain.h"
#include "problem/suite.h"

// Starts as {0}.
struct first_failure {
    struct failure failure; // its verdict is VERDICT_SKIPPED if every case passed
    size_t failed_case;
    double slowest_ms; // of the cases that passed
};
#define AUTO_FIRST_FAILURE AUTO(first_failure_free)

// Thread-safe. `order` lists the index of every case; NULL stands for the listed order.
bool first_failure_find(const struct suite *suite, const struct solution *solution,
                        const size_t order[], struct first_failure *first, struct error *error);
enum verdict first_failure_verdict(const struct first_failure *first);
// "small/ties-2: expected 3, got 5", once a case has failed.
char *first_failure_message(const struct first_failure *first, const struct solution *solution);
void first_failure_free(struct first_failure *first);
