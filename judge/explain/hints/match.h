// Names a student's mistake by its behaviour: the same wrong answers as a known-wrong solution.
#pragma once

#include "explain/context.h"

// Sets `found` to the best match, or to NULL when none is convincing. The context has its mistakes.
bool match_mistake(struct explain_context *context, const struct solution *student, int jobs,
                   const struct mistake **found, struct error *error);
