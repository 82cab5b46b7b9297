// A problem's cases for one seed, with the reference's answers. They stay in the cache, and are
// read one at a time, so only their index is held in memory.
#pragma once

#include "base/cache.h"
#include "problem/solution.h"

#define DEFAULT_SEED 1

struct stored_case {
    int64_t offset, length;
    int64_t expected;
};

// Starts as {0}.
struct suite {
    const struct problem *problem;
    uint64_t seed;
    struct hash key; // changes with the problem, its programs, the seed and the toolchain
    struct stored_case *cases;
    int inputs;
};
#define AUTO_SUITE AUTO(suite_close)

// A reference that fails, or disagrees with a sample, is an ERROR_INPUT.
bool suite_open(const struct problem *problem, uint64_t seed, int jobs, struct suite *suite,
                struct error *error);
void suite_close(struct suite *suite);
// Thread-safe.
bool suite_input(const struct suite *suite, size_t index, struct input *input, struct error *error);
