// Which keys each YAML file of settings may have. One that is not read where it stands is refused
// if it seems meant to change a verdict or a score, and otherwise added to the package's warnings.
#pragma once

#include "problem/icpc/package.h"

#define LEGACY_KEYS "on_reject", "accept_score", "reject_score", "range", "grader_flags"
#define VALIDATOR_KEYS                                                                             \
    "output_validator_flags", "output_validator_args", "input_validator_flags",                    \
        "input_validator_args"

bool check_problem_keys(struct package *package, struct error *error);
// For what one file below data/ holds; `name` is its path in the package.
bool check_data_keys(struct package *package, const json_t *own, const char *name,
                     struct error *error);
