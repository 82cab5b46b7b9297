// Checks a course's rules on a submission that has been built and run.
#pragma once

#include "evaluate/result.h"
#include "problem/rules.h"

// Adds a deduction for each broken rule, and takes their points off the result's score. A rule that
// cannot be checked costs nothing, and puts the result up for review. False means that the host
// failed.
bool check_rules(const struct rules *rules, const struct source *source, struct result *result,
                 struct deductions *deductions, struct error *error);
