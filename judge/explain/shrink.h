// From a failing input to one that is small enough to work by hand.
#pragma once

#include "explain/differential.h"

// Improves `failure` until no edit and no search finds a simpler one, or the test is over.
bool minimise(struct differential *test, struct failure *failure, struct error *error);
