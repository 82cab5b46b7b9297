// Hunts for an input on which one submission fails.
#pragma once

#include "author/hunt.h"
#include "evaluate/evaluate.h"

struct stress_order {
    const struct judging *judging;
    int seconds;
    bool save; // pin what is found in problem.json
    progress_report *progress;
};

// The report that docs/authoring.md describes. A submission that does not compile is an
// ERROR_INPUT.
json_t *stress_submission(const struct suite *suite, const struct source *source,
                          const struct stress_order *order, struct error *error);
