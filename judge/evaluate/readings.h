// A second chance for a submission whose failure may be due to how the test files were read.
#pragma once

#include "evaluate/evaluate.h"

// Judges it again in each other reading of the suite in which it may do better, and leaves the best
// result. That result's `suite` is the reading's, so whatever runs a case again gives the same
// bytes.
bool try_other_readings(const struct source *source, const struct judge_options *judging,
                        struct result *result, struct error *error);
// False if a checker program fails on the teacher's own answers in this reading, or rejects one.
bool reading_suits_checker(struct suite *reading);
