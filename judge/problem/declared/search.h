// Cases that are searched for, by trying inputs on the reference.
//
// Theory of operation
//
// A trial is an input with a summary of the reference's answer: its kind, such as "true", "empty"
// or "as long as the input", and how large and how varied it is. search.c makes thousands of small
// trials, and breeds more from those whose answers are rare or extreme. It then tries designs
// (value/designs.h) at a middling size, and builds the most promising at full size. At each size
// it keeps the best trials, and near misses of them. Last, it adds small trials that meet a mark
// (lang/mutants/probes.h) which none of those does.
//
// Its budgets count inputs, items and the reference's steps, so every machine finds the
// same. Stored problems depend on that: a change to any of it needs a new number for "defaults".
#pragma once

#include "lang/mutants/probes.h"
#include "problem/solution.h"
#include "value/designs.h"

// search.c

// The words of a recipe's "search", from SEARCH_EDGE on. The list ends with NULL.
extern const char *const search_names[];
// How many cases it looks for at each of those sizes.
extern const size_t search_counts[];

// Stores the input of each case whose recipe has a "search" in `maker->found`.
bool search_cases(struct case_maker *maker, const struct program *reference, struct error *error);

// trials.c

enum {
    ANSWER_KINDS = 64,
    // A crash costs two short runs, but a run that is too slow costs the whole time limit.
    MAX_FAILURES = 100,
    SLOW_FAILURE = MAX_FAILURES / 2,
};

struct summary {
    unsigned kind;     // below ANSWER_KINDS
    int64_t magnitude; // a number itself, or else how many scalars it has
    int64_t variety;   // how often an item differs from the one before it
    int64_t size;      // in scalars
    uint64_t hash;
};

struct trial {
    struct input input;
    struct design design; // if it was built from one
    struct summary answer;
    bool is_answered; // the input is valid, and the reference gave an answer of a fair size
    bool is_taken;
};

// Starts as {0}.
struct trials {
    struct trial **items;
    size_t count;
    size_t asked;       // the first so many have been put to the reference
    json_t *seen;       // the hashes of their inputs
    int failures;       // of the reference; after a few, it is asked no more
    int64_t items_used; // by their inputs and answers
};

// Starts as {0}.
struct oracle {
    struct solution plain;
    struct solution reference; // what is asked: `counting` if there is one, or else as `plain`
    struct probed_program probed;
    struct program counting;
    int slowness;    // 0 to 2, by the steps that it takes on the first sample
    bool works;      // on the first sample; if not, making the cases will tell the author why
    bool runs_alone; // each input takes a process of its own
};

// Takes the input. NULL if it is there already.
struct trial *trials_add(struct trials *trials, struct input *input);
void trials_free(struct trials *trials);

// In these, false means that the host failed.
// Finds out whether the reference can take many inputs in one process, by the samples.
bool oracle_open(const struct problem *problem, const struct program *reference,
                 struct oracle *oracle, struct error *error);
void oracle_close(struct oracle *oracle);
// Sets `found` to the first of these trials that meets a new mark, or to `count`, and adds those.
bool trials_find_mark(const struct oracle *oracle, struct trial *const trials[], size_t count,
                      char *marks, size_t *found, struct error *error);
// Whether the reference answers them all in few steps. False too if it cannot count them.
bool trials_are_cheap(const struct oracle *oracle, const struct trials *trials, bool *are_cheap,
                      struct error *error);
// Answers the trials that are new.
bool trials_ask(const struct oracle *oracle, struct trials *trials, bool alone,
                struct error *error);
// Asks again in fresh processes, as a case is judged.
bool trial_confirm(const struct oracle *oracle, struct trials *trials, struct trial *trial,
                   struct error *error);
// The most scalars that an answer to that input may have.
int64_t fair_answer_size(const struct input *input);
