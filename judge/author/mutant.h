// What becomes of one mutant: the suite kills it, or else a hunt tries to tell it apart.
#pragma once

#include "author/hunt.h"
#include "author/mutate.h"

// How far `verify` hunts. A mutant meets the very inputs that its parent has passed.
#define AUDIT_ROUNDS (2 * BAIT_KINDS)

enum fate {
    FATE_NOT_COMPILED,
    FATE_KILLED,
    FATE_HOLE,      // it passes the suite, but is wrong
    FATE_UNDEFINED, // it passes the suite, and fails elsewhere as its memory happens to lie
    FATE_NOT_TOLD_APART,
    FATE_COUNT,
};

// What all the mutants of a problem share.
struct arena {
    const struct suite *suite;
    struct solver reference;
    atomic_size_t *kills; // for each case
};

// A right solution, which mutants are made from.
struct parent {
    char *name; // as the report shows it
    struct source source;
    struct executable executable;
    bool is_reference;
    double slowest_ms;
};

void parent_free(struct parent *parent);

// Thread-safe. For a hole, adds the keys of hunt_describe to `details`.
bool mutant_try(struct arena *arena, const struct parent *parent, const struct mutation *mutation,
                enum fate *fate, json_t *details, struct error *error);
