// A problem's cases for one seed. Their bytes stay in the cache, and are read as they are needed.
#pragma once

#include "base/cache.h"
#include "problem/solution.h"

#define DEFAULT_SEED 1

// Starts as {0}.
struct suite {
    const struct problem *problem;
    uint64_t seed;
    struct hash key;        // changes with the problem, its programs, the seed and the toolchain
    struct testcase *cases; // in the order of the problem's
    size_t case_count;
    int file;
    unsigned reading; // flags of `enum reading`
    // The same cases in each other reading that changes any. They own nothing but their `cases`.
    struct suite *others;
    size_t other_count;
    _Atomic bool suits_checker; // it was found to, by reading_suits_checker
};
#define AUTO_SUITE AUTO(suite_close)

// A reference that fails, or disagrees with a sample, is an ERROR_INPUT.
bool suite_open(const struct problem *problem, uint64_t seed, int jobs, struct suite *suite,
                struct error *error);
void suite_close(struct suite *suite);

// write_case.c: A case as files, which a folder of tests would read back.

// Writes STEM.in and STEM.ans, and STEM.args and the like if the case has them.
bool write_case(const struct suite *suite, size_t index, const char *stem, struct error *error);
// The same for a text problem, but with the files unrepaired, so that they take the same programs.
bool write_case_as_saved(const struct suite *suite, size_t index, const char *stem,
                         struct error *error);
// Writes what `--input` reads beside that input file: the arguments, environment, given files and
// status; and the expected errors. It replaces no file, and fails if an older one there would be
// read as a part of the case.
bool write_beside_input(const struct case_plan *plan, const char *input, struct error *error);
