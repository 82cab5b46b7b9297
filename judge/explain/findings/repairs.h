// Tests a suspicion by repairing a copy of the submission, and running that.
#pragma once

#include "explain/findings/subject.h"

// Gives evidence to the findings whose repairs matter on the failing case. It makes a few builds at
// the most, and none once a repair has worked.
bool try_repairs(struct subject *subject, struct findings *findings, struct error *error);
