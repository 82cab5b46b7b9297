// A line of results.jsonl: one student and one problem.
#pragma once

#include "base/json.h"

// In the order in which they hold up a student's total.
enum row_status {
    ROW_GRADED,
    ROW_MISSING,
    ROW_AMBIGUOUS,
    ROW_UNREADABLE,
    ROW_JUDGE_ERROR,
};

// The part of a row that a grade is computed from.
struct row {
    enum row_status status;
    double score, max_score; // the score is 0 unless it is graded
    bool late;
    int days_late;     // 0 unless the assignment has a late policy
    bool days_assumed; // it is known to be late, but not by how much
    bool is_disputed;  // the roster disagrees on how late it is
    int days_marked;   // by the roster, if so
};

const char *row_status_name(enum row_status status);
// A row that has no known status, or is graded and has no score, counts as the judge's error.
struct row row_parse(const json_t *json);
// Whether work was handed in, but has no grade.
bool row_is_held(struct row row);
// The score of a row or a total, or its status if it has none.
json_t *outcome_to_json(enum row_status status, double score);
// Adds the row to {ID: {PROBLEM: outcome}}.
void outcomes_add(json_t *outcomes, const json_t *json);
// Names the students who fail a problem in the same way, and is the same on every run. NULL if the
// row is no failure.
char *row_failure_group(const json_t *json);
