// What problem.json says of the build: "build" and "languages".
#pragma once

#include "problem/problem.h"

bool read_build(const struct node *root, struct problem *problem, struct error *error);
