// What a run of `grade` or `merge` tells at its end. docs/grading.md lists the keys.
#pragma once

#include "base/json.h"

json_t *summary_begin(const char *folder);
// `before` maps a problem's id to the student's outcome in the last run, and may be NULL.
void summary_add_student(json_t *summary, const json_t *rows, const json_t *before);
// A row's score, or its status if it has none.
json_t *summary_outcome(const json_t *row);
bool summary_has_judge_errors(const json_t *summary);
void summary_render(const json_t *summary, struct buffer *out);
