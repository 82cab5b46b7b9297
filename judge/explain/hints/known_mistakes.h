// The known-wrong solutions of a problem that carry a hint.
#pragma once

#include "problem/problem.h"

struct mistake {
    char *path;
    char *name, *hint;
    char *varied_constant; // the global of its `vary:` line, or NULL
    struct range varied_range;
    bool matches_inputs; // `match: inputs`
    bool is_slow;        // it is in time_limit_exceeded/
    struct program program;
};

// Starts as {0}.
struct mistakes {
    struct mistake *items;
    size_t count;
};
#define AUTO_MISTAKES AUTO(mistakes_free)

// Reads and builds them. A malformed comment or a file that does not compile is an ERROR_INPUT.
bool mistakes_load(const struct problem *problem, int jobs, struct mistakes *mistakes,
                   struct error *error);
void mistakes_free(struct mistakes *mistakes);
