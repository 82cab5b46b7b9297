// `judge verify` of an ICPC package: its inputs, and its example submissions.
#pragma once

#include "author/verify/verification.h"
#include "evaluate/evaluate.h"

// The report is that of verify_problem, with "submissions", and "skipped" for what could not be
// run. NULL means that the host failed.
json_t *verify_package(const struct problem *problem, const struct judge_options *judging,
                       progress_report *progress, struct error *error);
