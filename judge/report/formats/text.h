// The report on one screen.
#pragma once

#include "base/json.h"

void render_text(const json_t *report, bool colour, struct buffer *out);
// Only its first line: the verdict and the score.
void render_headline(const json_t *report, bool colour, struct buffer *out);
// Only the part that an "explanation" object gives.
void render_explanation(const json_t *explanation, bool colour, struct buffer *out);
// The label of a cell on the explanation's path; NULL if the path does not cross it.
const char *path_label_at(const json_t *explanation, size_t row, size_t col);
