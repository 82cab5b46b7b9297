// A declared problem's failing input and its two answers, as a report's "explanation" has them.
#pragma once

#include "explain/failure.h"

void put_declared_failure(json_t *explanation, const struct problem *problem,
                          const struct failure *failure);
