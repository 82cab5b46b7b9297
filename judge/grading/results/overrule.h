// What the rows of adjustments.csv come to for one student, and how the student is told of them.
#pragma once

#include "grading/results/results.h"

// The adjustments of one student and one problem, or of the whole assignment, taken together.
struct overrule {
    const struct adjustment *score, *late; // the rows that count, or NULL
    const struct adjustment *clash;        // a row that disagrees with one of those, or NULL
    const struct adjustment *outdated[GRANT_COUNT]; // NULL if the student has a current one
    const struct adjustment *waiting; // it follows a total that there is not yet; or NULL
    int clash_line;
    double add, outdated_add;
    bool is_score_plain; // it replaces nothing, so the student need not be told that it was set
};

// Whom the rows are gathered for.
struct adjusted {
    const struct adjustments *adjustments;
    const char *id;       // "" for the page of a Moodle group
    const char *team;     // the group of such a page
    const json_t *groups; // as in a transcript
};

// It is an error if a row names a group of failures that nobody is in, or if two rows disagree.
bool overrule_check(const struct grade_rules *rules, const struct records *records,
                    struct error *error);
struct overrule overrule_gather(const struct adjusted *subject, size_t problem);
// Adds to `changes` each row that applies, in the order of the file.
void overrule_describe(const struct adjusted *subject, size_t problem,
                       const struct overrule *overrule, json_t *changes);
// Adds nothing if both are "".
void add_change(json_t *changes, const char *change, const char *comment);
