// A small, whole problem for an author to start from.
#pragma once

#include "base/error.h"
#include "base/strings.h"

// The folder must be new or empty. Adds the paths of the files that it writes to `written`.
bool scaffold_problem(const char *folder, struct strings *written, struct error *error);
