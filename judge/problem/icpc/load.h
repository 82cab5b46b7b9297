// Loads an ICPC problem package.
#pragma once

#include "problem/icpc/files.h"
#include "problem/problem.h"

// Loads the folder or zip that `problem->folder` names. For a zip, that becomes the unpacked
// folder.
bool package_load(struct problem *problem, struct error *error);
// Takes NULL.
void package_free(struct package *package);
