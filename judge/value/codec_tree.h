// What the spellings of a tree share.
#pragma once

#include "value/tree.h"
#include "value/value.h"

// Fills a tree of the right count from its nodes and their numbers, level by level.
// False if the children that the nodes have do not add up to one tree.
bool tree_fill(struct value *tree, const struct tree_node nodes[], const int64_t numbers[]);

// People list a tree level by level, with a null for each missing child but the last ones.
struct tree_entry {
    int64_t number;
    bool is_null;
};

// The caller frees the entries.
struct tree_entry *tree_to_entries(const struct value *tree, size_t *count);
// False if a number has no parent. Extra nulls at the end are allowed.
bool tree_from_entries(const struct tree_entry entries[], size_t count, struct value *tree);
