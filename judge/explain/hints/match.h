// Names a student's mistake by its behaviour: the same wrong answers as a known-wrong solution.
#pragma once

#include "explain/hints/fingerprint.h"
#include "explain/hints/known_mistakes.h"

// Sets `found` to the best match, or to NULL when none is convincing.
bool match_mistake(const struct probes *probes, const struct mistakes *mistakes,
                   const struct solution *student, int jobs, const struct mistake **found,
                   struct error *error);
