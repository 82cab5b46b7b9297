// The problems of one grading run, and the keys that tell whether a stored report still holds.
#pragma once

#include "base/json.h"
#include "evaluate/evaluate.h"
#include "explain/tutor.h"

#define MOST_PROBLEMS 64

// Starts as {.judging}. Each array has an item a problem.
struct course {
    struct judging judging;
    struct problem *problems;
    struct suite *suites;
    struct tutor *tutors;
    size_t count;
    // Each of a problem's files, the options and the judge's version: the same on every machine.
    struct key *rules;
};
#define AUTO_COURSE AUTO(course_free)

bool course_load(struct course *course, char *const names[], size_t count, struct error *error);
// Makes the cases. This is the part that needs the sandbox and the compiler.
bool course_open(struct course *course, struct error *error);
void course_free(struct course *course);
// [{"id", "title", "max_score"}]
json_t *course_to_json(const struct course *course);
// Of all that decides the report. False if there is no compiler for the source.
bool course_key(const struct course *course, size_t problem, const struct source *source,
                struct key *key, struct error *error);
