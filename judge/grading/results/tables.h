// The tables for a spreadsheet: grades.csv and similar.csv.
#pragma once

#include "grading/results/total.h"

void grades_add_heading(const json_t *problems, struct buffer *out);
void grades_add_student(const json_t *record, const struct total *total, struct buffer *out);
// `similar` is as similarity_find gives it.
void similar_render(const json_t *problems, const json_t *similar, struct buffer *out);
