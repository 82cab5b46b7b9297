// Reads "function", "params" and "returns".
#pragma once

#include "problem/problem.h"
#include "problem/schema.h"

bool read_signature(const struct node *root, struct problem *problem, struct error *error);
