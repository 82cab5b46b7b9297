// A line of results.jsonl: one student and one problem.
#pragma once

#include "base/json.h"

enum row_status {
    ROW_GRADED,
    ROW_MISSING,
    ROW_AMBIGUOUS,
    ROW_UNREADABLE,
    ROW_JUDGE_ERROR,
};

const char *row_status_name(enum row_status status);
// ROW_JUDGE_ERROR if the row has none that is known.
enum row_status row_status_of(const json_t *row);
// Of the first row; `field` is "id" or "name".
const char *rows_student(const json_t *rows, const char *field);

// All of one student's rows together.
struct total {
    enum row_status status; // graded if some are, and the rest are merely missing
    double score, max_score;
    bool late;
};

struct total rows_total(const json_t *rows);
