// A case as files, which a folder of tests would read back.
#pragma once

#include "problem/suite.h"

// Writes STEM.in and STEM.ans, and STEM.args and the like if the case has them.
bool write_case(const struct suite *suite, size_t index, const char *stem, struct error *error);
// The same for a text problem, but with the files unrepaired, so that they take the same programs.
bool write_case_as_saved(const struct suite *suite, size_t index, const char *stem,
                         struct error *error);
