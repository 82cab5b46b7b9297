// The two tables of grades: grades.csv for a spreadsheet, and the roster filled in for upload.
#pragma once

#include "grading/roster/roster.h"

void grades_add_heading(const json_t *problems, struct buffer *out);
void grades_add_student(const json_t *rows, struct buffer *out);

// Notes the student's grade, unless some row needs a person's attention or all are missing.
void upload_note_student(struct roster *roster, const json_t *rows);
// The roster from its header row on, with only the cells of noted grades changed.
void upload_render(const struct roster *roster, struct buffer *out);
