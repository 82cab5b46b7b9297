// Hints from the wrong solutions that a problem's author wrote.
#pragma once

#include <pthread.h>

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

// probes.c: The fixed cases on which solutions are compared with each other: some of the suite's
// and, for a declared problem, more that are drawn.

// Starts as {0}.
struct probes {
    struct testcase *cases; // the smallest first
    size_t count;
    int64_t bytes; // of their inputs
    struct case_list drawn;
    struct answers drawn_answers;
    struct known_answers *known; // what each known mistake has answered to them; or NULL
};

// `reference` is used only for a declared problem.
bool probes_make(const struct suite *suite, const struct solution *reference, struct probes *probes,
                 struct error *error);
void probes_free(struct probes *probes);

// The probes with the rows and columns of their grids exchanged. Where that changes
// no answer, a known mistake on these is the same mistake made the other way round: with its loops,
// or with the branches that break its ties, in the other order.
// Fills `transposed` with a case for each probe. It stays empty unless the problem has a grid, and
// the reference gives every transposed probe the same answer as the original.
bool probes_transpose(const struct probes *probes, const struct solution *reference,
                      struct probes *transposed, struct error *error);

// fingerprint.c: A solution's fingerprint: how it does on each probe.

enum probe_verdict {
    PROBE_UNKNOWN, // too slow, or not asked
    PROBE_RIGHT,
    PROBE_WRONG,
    PROBE_CRASH,
};

struct probe_result {
    enum probe_verdict verdict;
    uint64_t answer_hash;
    int64_t integer; // the answer, if it is one integer
};

bool probe_fails(struct probe_result result);

// Each fills in `results`, which has room for every probe.
// Answers `count` probes, from `first` on, in as few processes as it can.
bool fingerprint_part(const struct probes *probes, const struct solution *solution, size_t first,
                      size_t count, struct budget *budget, struct probe_result results[],
                      struct error *error);
// Answers them all. A solution that seems to keep state gets a process for each.
bool fingerprint_student(const struct probes *probes, const struct solution *student, int jobs,
                         struct probe_result results[], struct error *error);

// What one known mistake has answered so far, which is kept for the rest of a class. The two kinds
// of answer stay apart, so that a hint does not depend on who was judged before.
struct known_answers {
    pthread_mutex_t lock;
    struct probe_result *alone;    // each in a process of its own
    struct probe_result *together; // all of them, from shared processes
    bool has_together;
};

// Returns an array, with one item for each mistake.
struct known_answers *known_answers_make(size_t mistakes, const struct probes *probes);
void known_answers_free(struct known_answers *all);

// pace.c

// Finds the first known slow mistake that is slow and quick on the same cases; or NULL.
bool match_slow_mistake(const struct mistakes *mistakes, const struct result *result,
                        const struct mistake **found, struct error *error);
