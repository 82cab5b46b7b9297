// Whether a value is a right answer: by the problem's checker function, or else by "compare".
#pragma once

#include "problem/problem.h"
#include "problem/testcase.h"
#include "value/compare.h"

struct leeway problem_leeway(const struct problem *problem);
// Sets `right` to how many of the answers are right before the first wrong one. Thread-safe.
bool count_right_values(const struct problem *problem, const struct testcase cases[],
                        const struct buffer answers[], size_t count, size_t *right,
                        struct error *error);
