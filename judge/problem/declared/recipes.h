// From the samples and groups of problem.json to the list of cases.
#pragma once

#include "problem/problem.h"

bool plan_samples(const struct node *root, struct problem *problem, struct error *error);
bool plan_groups(const struct node *root, struct problem *problem, struct error *error);
// The "groups" that the problem gets if it declares none.
json_t *problem_default_groups(const struct problem *problem);
