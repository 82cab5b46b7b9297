// One solution on one case. This is the only place where a run becomes a verdict: judging,
// shrinking, hints, mutants and stress all come here.
#pragma once

#include "evaluate/checkers/checker.h"
#include "evaluate/verdict.h"

// Starts as {0}.
struct judgement {
    enum verdict verdict; // VERDICT_SKIPPED if the run was called off
    struct response response;
    struct ruling ruling;
    bool is_near_limit;   // its time was so near the limit that it was timed again
    bool is_cut_off;      // it was stopped below the output limit, since it could not be right
    unsigned worse_views; // on a terminal, the set of those in which it would earn less
};
#define AUTO_JUDGEMENT AUTO(judgement_free)

// How near the time limit, on either side, a result is left to chance by one run.
#define NEAR_LIMIT_FACTOR 1.5

// Both are thread-safe, and `stop` may be NULL. False means that the host or the checker failed.
// The working folder is gone when they return.
bool judge_case(const struct solution *solution, const struct testcase *testcase,
                const struct stop *stop, struct judgement *judgement, struct error *error);
// For a grade: a run that comes near the time limit is repeated, and the best time counts
// among the runs that got the same verdict.
bool judge_timed_case(const struct solution *solution, const struct testcase *testcase,
                      const struct stop *stop, struct judgement *judgement, struct error *error);
// unflushed.c: Adds to the output of a run that crashed or hung what it had printed but not yet
// flushed. That is for showing, and the verdict stays.
bool judgement_recover_output(const struct solution *solution, const struct testcase *testcase,
                              struct judgement *judgement, struct error *error);
// Why it was not accepted. Without `may_quote` the sentence gives away no input or answer.
char *judgement_reason(const struct solution *solution, const struct testcase *testcase,
                       const struct judgement *judgement, bool may_quote);
// What a function printed, or what a program wrote to standard error; NULL if nothing.
char *debug_output_of(const struct solution *solution, const struct run *run);
// Frees `to`, gives it what `from` holds, and leaves `from` empty.
void judgement_move(struct judgement *to, struct judgement *from);
void judgement_free(struct judgement *judgement);
