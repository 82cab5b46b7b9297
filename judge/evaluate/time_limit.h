// The time limit of a package that states none, from the time that its accepted submissions take.
#pragma once

#include "problem/suite.h"

bool time_limit_is_derived(const struct problem *problem);
// Gives the problem's own limit, or the derived one, which is measured once and kept in the cache.
// For the latter, it adds a sentence to `notes` unless that is NULL. Thread-safe.
bool time_limit_find(const struct suite *suite, int jobs, int *ms, struct strings *notes,
                     struct error *error);
