// From the samples and groups of problem.json to the list of cases.
#pragma once

#include "problem/problem.h"
#include "problem/schema.h"

bool plan_cases(const struct node *root, struct problem *problem, struct error *error);
void plan_free(struct problem *problem);
// The "groups" of a problem that declares none, as they would be written in problem.json.
json_t *default_groups(const struct signature *signature);
