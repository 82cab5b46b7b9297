// What problem.yaml says, with the time limit that DOMjudge keeps beside it.
#pragma once

#include "problem/icpc/package.h"
#include "problem/problem.h"

// Refuses, by name, a kind of problem that the judge cannot judge.
bool read_settings(struct problem *problem, struct error *error);
// Adds a sentence for each thing in a loaded package that has no effect, and may be a slip.
void list_ignored_settings(const struct package *package, struct strings *warnings);
