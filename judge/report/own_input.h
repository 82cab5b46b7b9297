// `judge run --input`: a submission on one input of the user's, with what it printed.
#pragma once

#include "evaluate/evaluate.h"

// Returns {"verdict", "message", "output", ...}. The verdict is null if the submission ran well and
// there is no reference to say whether its answer is right. NULL means that it could not be run.
json_t *report_on_own_input(const struct problem *problem, const struct source *source,
                            const char *input_path, const struct judge_options *judging,
                            struct error *error);
void render_own_input(const json_t *report, bool colour, struct buffer *out);
