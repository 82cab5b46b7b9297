// Mutants: right solutions with one small change, which the cases should reject. The suite kills
// one, or else a search tries to tell it apart.
#pragma once

#include "author/stress/stress.h"
#include "lang/mutants/mutants.h"

// How far `verify` searches. A mutant meets the very inputs that its original has passed.
#define VERIFY_ROUNDS (2 * STRESS_KINDS)

enum mutant_outcome {
    MUTANT_NOT_COMPILED,
    MUTANT_KILLED,
    MUTANT_HOLE,      // it passes the suite, but is wrong
    MUTANT_UNDEFINED, // it passes the suite, and fails elsewhere as its memory happens to lie
    MUTANT_NOT_TOLD_APART,
    MUTANT_OUTCOME_COUNT,
};

// What all the mutants of a problem share.
struct mutation_run {
    const struct suite *suite;
    struct solution reference;
    atomic_size_t *kills; // for each case
};

// A right solution, which mutants are made from.
struct original {
    char *name; // as the report shows it
    char *file; // the same, but for a folder the source within it
    struct source source;
    struct program executable;
    bool is_reference;
    double slowest_ms;
};

void original_free(struct original *original);

// Thread-safe. For a hole, adds the keys of failure_describe to `details`.
bool mutant_try(struct mutation_run *mutation_run, const struct original *original,
                const struct mutation *mutation, enum mutant_outcome *outcome, json_t *details,
                struct error *error);
