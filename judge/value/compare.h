// Whether an answer is the expected one, and if not, where it first differs.
#pragma once

#include "value/value.h"

// {0} asks for the very same value.
struct leeway {
    int unordered_depth;       // arrays down to this depth may be in any order; 1 is the outermost
    double absolute, relative; // a double is right within either
};

// The indexes that lead to an item, from the outside in. In a tree they count as its JSON does,
// nulls included. The last may be past the end of one of the two sequences.
struct item_place {
    size_t indexes[MAX_TYPE_DEPTH + 2];
    size_t depth;
};

// Sorts both, where their order is free. The place is then one in the sorted values.
bool values_match(struct value *expected, struct value *got, const struct leeway *leeway,
                  struct item_place *place);
