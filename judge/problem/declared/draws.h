// Reads what a recipe asks of each parameter: sizes, values, pattern, shape and relation.
#pragma once

#include "problem/schema.h"
#include "value/draw.h"

#define DRAW_KEYS "rows", "cols", "length", "values", "pattern", "shape", "relation"

bool read_draws(const struct node *recipe, const struct signature *signature, struct draws *draws,
                struct error *error);
// "rows" or "length", as the sequence was declared.
const char *outer_size_key(const struct domain *domain);
// A recipe's own "values" are for numbers; they would mean little to a bool or a string.
bool holds_numbers(const struct domain *domain);
// The names of an input's values.
struct strings input_names(const struct signature *signature);
