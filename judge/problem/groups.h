// What problem.json says of groups: their points, how those are earned, and what students see.
#pragma once

#include "problem/problem.h"

// The keys that read_group_options reads.
#define GROUP_OPTION_KEYS "points", "scoring", "show"
#define MAX_GROUPS 100

// The group's `scoring` is left as it is unless the key is there.
bool read_group_options(const struct node *node, struct group *group, struct error *error);
// Reads "groups" for a problem whose groups are the subfolders of its tests.
bool read_folder_groups(const struct node *root, struct problem *problem, struct error *error);
// Applies the problem's own "show" to the groups that have none.
bool read_default_show(const struct node *root, struct problem *problem, struct error *error);
const char *show_name(enum show show);
