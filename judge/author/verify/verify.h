// Proves a problem and its cases sound.
#pragma once

#include "author/stress/search.h"

// The report that docs/authoring.md describes. NULL means that the checks could not be run.
json_t *verify_problem(const struct problem *problem, uint64_t seed, int jobs,
                       progress_report *progress, struct error *error);
