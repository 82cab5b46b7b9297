// The problems of one grading run, and the keys that tell whether a stored report still holds.
#pragma once

#include "base/json.h"
#include "evaluate/evaluate.h"
#include "explain/context.h"

#define MAX_PROBLEMS 64

// Starts as {.judging}. Each array has an item a problem.
struct assignment {
    struct judge_options judging;
    struct problem *problems;
    struct suite *suites;
    struct explain_context *explain_contexts;
    size_t count;
    // Each of a problem's files, the options and the judge's version: the same on every machine.
    struct hash *rules;
};
#define AUTO_ASSIGNMENT AUTO(assignment_free)

bool assignment_load(struct assignment *assignment, char *const names[], size_t count,
                     struct error *error);
// Makes the cases. This is the part that needs the sandbox and the compiler.
bool assignment_open(struct assignment *assignment, struct error *error);
void assignment_free(struct assignment *assignment);
// [{"id", "title", "max_score"}]
json_t *assignment_to_json(const struct assignment *assignment);
// Of all that decides the report. False if there is no compiler for the source.
bool assignment_key(const struct assignment *assignment, size_t problem,
                    const struct source *source, struct hash *key, struct error *error);
