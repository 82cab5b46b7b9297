// The folder data/, as a tree of groups and as the problem's cases.
#pragma once

#include "problem/icpc/package.h"
#include "problem/problem.h"

// The problem's groups are `sample` and `secret`. In a scoring problem, each group directly within
// `secret` is one of its own.
bool read_data(struct problem *problem, struct error *error);
void data_node_free(struct data_node *node);
// The group at that path; NULL if there is none.
const struct data_node *find_data_group(const struct data_node *root, const char *path);
// Whether the group's grader looks at that child at all.
bool counts_child(const struct data_node *group, const struct data_node *child);
// A group's score from the scores of its children, of which there is at least one.
double aggregate_scores(const struct group_rules *rules, const double scores[], size_t count);

#define INVALID_INPUTS "invalid_input"
// A group whose children are all the inputs below that folder of data/. NULL on failure.
struct data_node *read_invalid_inputs(struct package *package, struct error *error);
