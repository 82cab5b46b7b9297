// From what the user typed to a problem, whichever way it is stored.
#pragma once

#include "problem/problem.h"

#define AUTO_PROBLEM AUTO(problem_free)

// The folder of a problem that says it is one, by its path or by the id of an installed one; NULL
// if there is none. A bare folder of tests is not found, since any folder may hold test files.
char *problem_find(const char *name);
// `problem` starts as {0}, and is to be freed even on failure.
bool problem_load(const char *name, struct problem *problem, struct error *error);
void problem_free(struct problem *problem);
// Whether it is one of those that come with the judge, however it was named.
bool problem_is_installed(const struct problem *problem);
