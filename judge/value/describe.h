// Domains, and values that are too large to show, in a few words.
#pragma once

#include "value/domain.h"

// Such as "200x200", "length 5", "7 nodes" or "3 calls"; "" for a scalar.
char *value_describe_size(const struct value *value);
// Such as "200x200, all 100".
char *value_describe(const struct value *value);
// Such as "grid: 200x200, all 100; k: 3".
char *input_describe(const struct signature *signature, const struct input *input);
// Such as "length 1 to n, values 0 to 9, sorted".
char *domain_describe(const struct domain *domain);
