// Names a student's mistake by its behaviour: the same wrong answers as a known-wrong solution.
#pragma once

#include "explain/mistakes.h"
#include "explain/quiz.h"

// Sets `found` to the best match, or to NULL when none is convincing.
bool recognise(const struct quiz *quiz, const struct mistakes *mistakes,
               const struct solver *student, int jobs, const struct stop *stop,
               const struct mistake **found, struct error *error);
