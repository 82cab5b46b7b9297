// Searches for an input on which one submission fails.
#pragma once

#include "author/stress/search.h"
#include "evaluate/evaluate.h"

struct stress_request {
    const struct judge_options *judging;
    int seconds;
    bool save; // pin what is found in problem.json
    progress_report *progress;
};

// The report that docs/authoring.md describes. A submission that does not compile is an
// ERROR_INPUT.
json_t *stress_submission(const struct suite *suite, const struct source *source,
                          const struct stress_request *request, struct error *error);
