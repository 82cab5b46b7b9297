// What a run of `grade` or `merge` tells at its end. docs/grading-reference.md lists the keys.
#pragma once

#include "grading/results/total.h"

json_t *summary_begin(const char *folder);
// `before` maps a problem's id to the student's outcome in the last run, and may be NULL.
void summary_add_student(json_t *summary, const json_t *student, const struct total *total,
                         const json_t *before);
// `from` and `to` are as total_outcome gives them; `from` may be NULL.
void summary_add_total(json_t *summary, const json_t *student, json_t *from, json_t *to);
// The gradebook's `cell` was kept, where the judge would have written `grade`.
void summary_add_kept(json_t *summary, const json_t *student, const char *cell, double grade);
__attribute__((format(printf, 2, 3))) void summary_warn(json_t *summary, const char *format, ...);
bool summary_has_judge_errors(const json_t *summary);
void summary_render(const json_t *summary, struct buffer *out);
