// author/ holds a teacher's tools for setting a problem. They judge with the same functions as
// `judge run`, so what they find holds for students too.
//
// This one proves a problem and its cases sound. It runs a list of checks, and each adds its faults
// to one report.
#pragma once

#include "author/verify/verification.h"
#include "evaluate/evaluate.h"
#include "problem/icpc/jury.h"

// verify.c

// The report that docs/authoring.md describes. NULL means that the checks could not be run.
json_t *verify_problem(const struct problem *problem, const struct judge_options *judging,
                       progress_report *progress, struct error *error);

// check_variety.c: Warns if the cases of a declared problem have too few different answers.

// False only if the host failed.
bool check_variety(struct verification *verification, struct error *error);

// expectation.c: Whether an example submission of a package does what its folder, and
// submissions.yaml, say.

// `fault` stays NULL if it does, and is otherwise as in "gets AC, where WA is required".
bool judge_against_rules(const struct suite *suite, const struct jury_submission *submission,
                         const struct judge_options *judging, struct result *result, char **fault,
                         struct error *error);
