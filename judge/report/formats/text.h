// The report on one screen.
#pragma once

#include "base/json.h"

void render_text(const json_t *report, bool colour, struct buffer *out);
// Only its first line: the verdict and the score.
void render_headline(const json_t *report, bool colour, struct buffer *out);
// Only the part that an "explanation" object gives.
void render_explanation(const json_t *explanation, bool colour, struct buffer *out);
