// Mutants: right solutions with one small change, which the cases should reject.
#pragma once

#include "author/stress/stress.h"
#include "lang/source.h"

// operators.c: Small slips that can be made in a source file: another operator, a constant that is
// off by one.
struct mutation {
    const struct source *source;
    size_t offset, length; // of the text that is replaced
    int line;
    char replacement[24];
};

// Starts as {0}; `items` is to be freed.
struct mutations {
    struct mutation *items;
    size_t count;
};

// Adds all the mutations of a C or C++ source's principal file, in the order of its text.
void list_mutations(const struct source *source, struct mutations *mutations);
struct source mutation_apply(const struct mutation *mutation);
// Counts from 1.
int mutation_column(const struct mutation *mutation);

// run.c: What becomes of one mutant: the suite kills it, or else a search tries to tell it apart.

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
