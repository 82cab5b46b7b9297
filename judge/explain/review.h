// Looks for faults behind the points that a submission earned. No grade moves.
#pragma once

#include "evaluate/evaluate.h"
#include "explain/explain.h"

// Adds to the result's `remarks` and `review`. It always asks whether the result depends on memory
// that was never set. Accepted work is also told of sure mistakes that its text or its warnings
// show, and with the option `review` it is searched for more. Thread-safe.
void review_result(struct explain_context *context, const struct source *source,
                   const struct judge_options *judging, const struct explanation *explanation,
                   struct result *result);
