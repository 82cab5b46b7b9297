// Reads the keys that say which values a parameter may have.
#pragma once

#include "problem/schema.h"
#include "value/domain.h"

#define DOMAIN_KEYS                                                                                \
    "rows", "cols", "length", "values", "alphabet", "decimals", "columns", "item", "sorted",       \
        "distinct", "search_tree", "graph"

// Fills in the domain of a parameter whose name and type are set, and adds the parameter to the
// variables at `slot`.
bool read_domain(const struct node *node, struct param *param, size_t slot,
                 struct variables *variables, struct error *error);
