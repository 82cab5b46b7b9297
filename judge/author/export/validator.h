// The validators of an exported package.
#pragma once

#include "problem/suite.h"

bool can_export_validator(const struct problem *problem, struct error *error);
// Writes output_validators/, if the default one would not do, and adds its keys to `yaml`.
bool export_output_validator(const struct suite *suite, const char *package, struct buffer *yaml,
                             struct error *error);
// The format requires one. It accepts just the files that were exported, which are known to be
// valid.
bool export_input_validator(const struct strings *inputs, const char *package, struct error *error);
