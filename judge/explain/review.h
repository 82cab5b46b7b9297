// Looks for faults in accepted work. What it finds are notes, and no grade moves.
#pragma once

#include "evaluate/evaluate.h"
#include "explain/context.h"

// Adds to the result's `notes` and, with `review`, to its `review`. Without that option it starts
// no process, and tells only of sure mistakes that the text or the judged build's warnings show.
// Thread-safe.
void review_accepted(struct explain_context *context, const struct source *source,
                     const struct judge_options *judging, struct result *result);
