// One student's grade. Each problem is rescaled to its points and adjusted; then come the sum,
// lateness, and the adjustments of the whole assignment.
#pragma once

#include "grading/lateness.h"
#include "grading/results/adjustments.h"
#include "report/row.h"

// What the teacher must decide before there is a total.
struct total_question {
    const char *problem; // NULL if it is about all
    char *message;
    json_t *lines; // those of adjustments.csv that would settle it
};

struct total {
    enum row_status status; // graded if some rows are, and the rest are merely missing
    double score, max_score;
    bool late;
    bool days_assumed; // a penalty by the day was taken for work whose time is not known
    uint64_t settled;  // a bit a problem
    json_t *changes;   // to the sum, as [{"change", "comment"}]
    struct total_question *questions;
    size_t question_count;
};
#define AUTO_TOTAL AUTO(total_free)

struct grade_rules {
    const struct outline *outline;
    struct late_policy late;
    const struct adjustments *adjustments;
};

// Checks the rows that are for this student or for one of `groups`, the failure groups of the
// student's rows. It is an error if two of them disagree.
bool total_check(const struct grade_rules *rules, const char *id, const json_t *groups,
                 struct error *error);
// Rewrites each row that changes: its own numbers move to "judged", and "changes" says why. The
// student gets the total too, and borrows its changes.
struct total total_compute(const struct grade_rules *rules, struct transcript *student);
// Whether the teacher has decided the score, so that the problem needs no further look.
bool total_is_settled(const struct total *total, size_t problem);
void total_free(struct total *total);
// Whether one of `groups` is the one that the adjustment names.
bool adjustment_fits_groups(const struct adjustment *adjustment, const json_t *groups);
