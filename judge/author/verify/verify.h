// author/ holds a teacher's tools for setting a problem. They judge with the same functions as
// `judge run`, so what they find holds for students too.
//
// This one proves a problem and its cases sound. It runs a list of checks, and each adds its faults
// to one report.
#pragma once

#include "evaluate/evaluate.h"

// The report that docs/authoring.md describes. NULL means that the checks could not be run.
json_t *verify_problem(const struct problem *problem, const struct judge_options *judging,
                       progress_report *progress, struct error *error);
