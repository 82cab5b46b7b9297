// Which of a student's files answers which problem. Between two that fit, it never picks.
#pragma once

#include "grading/matching/students.h"
#include "grading/results/row.h"

struct match {
    enum row_status status;            // ROW_GRADED if there is a file to judge
    const struct submitted_file *file; // that file
    char *message;                     // why there is none; or else a note, or NULL
};

// Fills in one match a problem.
bool match_files(const struct class *class, const struct student *student, struct match *matches,
                 struct error *error);
