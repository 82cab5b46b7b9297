// From a failing input to one that is small enough to work by hand.
#pragma once

#include "explain/differential.h"

// Improves `failure` until no edit and no search finds a simpler one, or the differential test is
// stopped. The effort is counted in inputs, not in time, so the result is the same on every run
// that finishes.
bool minimise(struct differential *differential, struct failure *failure, struct error *error);
