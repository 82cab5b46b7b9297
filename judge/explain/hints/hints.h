// Hints from the wrong solutions that a problem's author wrote.
#pragma once

#include "evaluate/result.h"
#include "explain/input_list.h"
#include "problem/problem.h"
#include "problem/suite.h"

// known_mistakes.c: The known-wrong solutions of a problem that carry a hint.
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

// match_slow.c: Names a slow solution's mistake: it is slow and quick on the same cases as a known
// slow one.

// Sets `found` to the first that matches, or to NULL.
bool match_slow_mistake(const struct mistakes *mistakes, const struct result *result,
                        const struct mistake **found, struct error *error);

// probes.c: The fixed cases on which solutions are compared with each other: some of the suite's
// and, for a declared problem, more that are drawn.

// Starts as {0}.
struct probes {
    struct testcase *cases; // the smallest first
    size_t count;
    int64_t bytes; // of their inputs
    struct case_list drawn;
    struct answers drawn_answers;
};

// `reference` is used only for a declared problem.
bool probes_make(const struct suite *suite, const struct solution *reference, struct probes *probes,
                 struct error *error);
void probes_free(struct probes *probes);

// transposed.c: The probes with the rows and columns of their grids exchanged. Where that changes
// no answer, a known mistake on these is the same mistake made the other way round: with its loops,
// or with the branches that break its ties, in the other order.

// Fills `transposed` with a case for each probe. It stays empty unless the problem has a grid, and
// the reference gives every transposed probe the same answer as the original.
bool probes_transpose(const struct probes *probes, const struct solution *reference,
                      struct probes *transposed, struct error *error);
