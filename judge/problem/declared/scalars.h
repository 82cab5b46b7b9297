// Reads ranges and alphabets: the bounds of scalars, and of lengths.
#pragma once

#include "problem/schema.h"
#include "value/domain.h"

// [minimum, maximum], or one value for both, inside `allowed`. Each is a number or a formula.
bool read_formula_bounds(const struct node *node, struct range allowed,
                         const struct variables *variables, struct bounds *bounds,
                         struct error *error);
// The keys that bound a scalar of the type. The list ends with NULL.
const char *const *scalar_keys(const struct type *type);
// Reads those keys of the object into a domain whose type is set.
bool read_scalar(const struct node *object, const struct variables *variables,
                 struct domain *domain, struct error *error);
// The same for a number whose range is the node itself.
bool read_number_range(const struct node *node, const struct variables *variables,
                       struct domain *domain, struct error *error);
