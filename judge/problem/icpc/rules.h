// From the settings of a group or a case to how it is checked and scored.
#pragma once

#include "problem/icpc/package.h"

// Whether the package's groups are graded by the legacy keys. It goes by the files present.
bool find_grading_style(struct package *package, struct error *error);
// What the group `data` inherits from problem.yaml.
json_t *root_settings(const struct package *package);
// A copy of what the groups and cases within a group take over from it.
json_t *inherited_settings(const json_t *settings);
// Puts the settings of a group's or a case's own file over those that it has.
void override_settings(json_t *settings, json_t *own);
// Call it once the group's children are there. It gives its cases their checks too.
bool read_group_rules(const struct package *package, struct data_node *group, struct error *error);
// Adds the arguments for the input validator of that name.
bool input_validator_flags(const struct data_node *testcase, const char *name,
                           struct strings *flags, struct error *error);
