// Writes a problem as an ICPC package in the legacy format, which both Kattis and DOMjudge read.
//
// Theory of operation
//
// export.c writes the cases of one seed, their groups and the solutions that are programs.
// validator.c finds an output validator that judges as the problem does, and statement.c turns the
// statement into LaTeX. What would change a verdict and has no place in a package is refused.
#pragma once

#include "problem/suite.h"

// Fails, naming the cause, if the problem cannot be a package.
bool can_export(const struct problem *problem, struct error *error);
// `folder` must be empty. The notes say what the package lacks of the problem.
bool export_package(const struct suite *suite, const char *folder, struct strings *notes,
                    struct error *error);
