// A value of any type, and an input: one value for each parameter.
#pragma once

#include "base/memory.h"
#include "value/type.h"

// value.c

// The most scalars that one parameter may hold.
#define MAX_ITEMS 4000000
// An input with more items is described in a line, so its single values do not matter.
#define SHOWN_ITEMS 64

// A cell is one scalar: an integer, 0 or 1, a character's code, or what real_to_cell gives. Cells
// of one type compare as the scalars do.
//
// The type void stands for a tuple, whose items may differ in type. A class's calls are a tuple of
// tuples of arguments, and its answer is a tuple of results. Starts as {0}.
struct value {
    const struct type *type;
    size_t count;        // 1 for a scalar
    int64_t *cells;      // of a scalar or a sequence of scalars; else NULL
    struct value *items; // of any other sequence or a tuple; else NULL
    uint32_t *depths;    // of a tree's nodes; see below
    uint32_t method;     // of a call or its result
    uint32_t ring;       // of a list: how many of its last nodes form a cycle
};
#define AUTO_VALUE AUTO(value_free)

// Starts as {0}.
struct input {
    struct value values[MAX_PARAMS + 1];
    size_t count;
};
#define AUTO_INPUT AUTO(input_free)

int64_t real_to_cell(double real);
double cell_to_real(int64_t cell);
// For qsort.
int compare_cells(const void *a, const void *b);
int compare_values(const void *a, const void *b);

// Cells are 0, and items are {0}.
struct value value_make(const struct type *type, size_t count);
void value_free(struct value *value);
struct value value_copy(const struct value *value);
// Removes a run of a sequence's items.
void value_drop(struct value *value, size_t start, size_t length);
// Cuts a sequence short, or adds items as value_make leaves them.
void value_resize(struct value *value, size_t count);
void value_sort(struct value *value);
// The number of scalars in it, where an empty item counts as one.
size_t value_size(const struct value *value);
// What "total" counts: the scalars that are items of a sequence.
int64_t value_total(const struct value *value);
// The index of the node that a list's last one leads back to, or -1.
int64_t list_pos(const struct value *list);
// False if it is neither -1 nor the index of a node.
bool list_set_pos(struct value *list, int64_t pos);

void input_free(struct input *input);
struct input input_copy(const struct input *input);
// Frees `to`, gives it the values of `from`, and leaves `from` empty.
void input_move(struct input *to, struct input *from);
size_t input_size(const struct input *input);
// A total order on the inputs of one signature, with the smallest first.
int compare_inputs(const void *a, const void *b);
bool input_equal(const struct input *a, const struct input *b);

// tree.c: The shape of a binary tree.
//
// A tree's value holds its nodes from left to right (in order), each with its depth. The root is
// the shallowest node, and those on either side of it form its subtrees. So a search tree is just a
// sorted sequence, and it stays one when any run of nodes is dropped.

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

// compare.c: Whether an answer is the expected one, and if not, where it first differs.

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
