// A problem whose cases are the tests in a course's own files of unit tests.
#pragma once

#include "problem/problem.h"

bool read_unit(const struct node *root, struct problem *problem, struct error *error);
