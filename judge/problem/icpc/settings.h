// What problem.yaml says, with the time limit that DOMjudge keeps beside it.
#pragma once

#include "problem/icpc/package.h"
#include "problem/problem.h"

// Refuses, by name, a kind of problem that the judge cannot judge.
bool read_settings(struct problem *problem, struct error *error);
// Gives a validator the standard and the room that the package's submissions are built with.
void build_as_package_does(const struct problem *problem, struct build_recipe *recipe);
