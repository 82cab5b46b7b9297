// Whether an example submission of a package does what its folder, and submissions.yaml, say.
#pragma once

#include "evaluate/evaluate.h"
#include "problem/icpc/jury.h"

// `fault` stays NULL if it does, and is otherwise as in "gets AC, where WA is required".
bool judge_against_rules(const struct suite *suite, const struct jury_submission *submission,
                         const struct judge_options *judging, struct result *result, char **fault,
                         struct error *error);
