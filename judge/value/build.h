// One parameter, built as a draw asks. Only draw.c needs this.
#pragma once

#include "value/draw.h"

// The scope holds the parameters before it, and gains this one. False if it has no legal value.
// The value is to be freed either way.
bool build_param(const struct domain *domain, const struct draw *draw, struct scope *scope,
                 struct random *random, struct value *value);
