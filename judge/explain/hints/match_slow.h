// Names a slow solution's mistake: it is slow and quick on the same cases as a known slow one.
#pragma once

#include "evaluate/result.h"
#include "explain/hints/known_mistakes.h"

// Sets `found` to the first that matches, or to NULL.
bool match_slow_mistake(const struct mistakes *mistakes, const struct result *result,
                        const struct mistake **found, struct error *error);
