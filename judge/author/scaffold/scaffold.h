// A small, whole problem for an author to start from.
#pragma once

#include "base/error.h"
#include "base/strings.h"

// The folder must be new or empty. Adds the paths of the files that it writes to `written`.
// `kind` is "text", or the name of a folder in examples/problems, which is built into the judge.
bool scaffold_problem(const char *folder, const char *kind, struct strings *written,
                      struct error *error);
