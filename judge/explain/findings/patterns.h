// Mistakes that show in the tokens, and that compilers do not warn of or cannot say how to repair.
#pragma once

#include "explain/findings/finding.h"

void find_patterns(const struct code *code, struct findings *findings);
// Only the arrays whose size is a variable with no value yet, as in "int n, a[n];".
void find_unset_sizes(const struct code *code, struct findings *findings);
// The variable in "name = (type *)malloc(...)"; or NULL.
const struct variable *allocated_variable(const struct code *code, size_t call);
