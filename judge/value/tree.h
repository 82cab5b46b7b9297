// The shape of a binary tree.
//
// A tree's value holds its nodes from left to right (in order), each with its depth. The root is
// the shallowest node, and those on either side of it form its subtrees. So a search tree is just a
// sorted sequence, and it stays one when any run of nodes is dropped.
#pragma once

#include "base/memory.h"

#define NO_NODE UINT32_MAX

struct links {
    uint32_t left, right;
};

// A node as the wire lists them: level by level.
struct tree_node {
    uint32_t place; // from the left
    uint32_t depth;
    bool has_left, has_right;
};

// Turns any numbers into true depths. A smaller number is nearer the root; of equals, the leftmost.
void tree_settle(uint32_t depths[], size_t count);
// The nodes level by level. The caller frees them.
struct tree_node *tree_levels(const uint32_t depths[], size_t count);
