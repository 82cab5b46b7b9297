// The "explanation" of a report.
#pragma once

#include "explain/explain.h"

// NULL if there is nothing to say.
json_t *explanation_to_json(const struct problem *problem, const struct explanation *explanation);
// Only the keys that tell of a failing input.
json_t *failure_to_json(const struct problem *problem, const struct failure *failure);
