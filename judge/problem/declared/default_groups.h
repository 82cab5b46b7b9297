// The groups of a problem that declares none.
#pragma once

#include "problem/schema.h"
#include "value/domain.h"

// Which default cases a problem gets: what "defaults" says, or else 1 if the first release could
// read the problem, and 2 if not.
bool read_defaults(const struct node *root, int *version, struct error *error);
// The "groups", as they would be written in problem.json. `lists_all` allows them to be a list of
// every input, where there are few.
json_t *default_groups(const struct signature *signature, int version, bool lists_all);
