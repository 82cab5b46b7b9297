// A value of any type, and an input: one value for each parameter.
#pragma once

#include "value/type.h"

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
    uint32_t *depths;    // of a tree's nodes; see tree.h
    uint32_t method;     // of a call or its result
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

void input_free(struct input *input);
struct input input_copy(const struct input *input);
// Frees `to`, gives it the values of `from`, and leaves `from` empty.
void input_move(struct input *to, struct input *from);
size_t input_size(const struct input *input);
// A total order on the inputs of one signature, with the smallest first.
int compare_inputs(const void *a, const void *b);
bool input_equal(const struct input *a, const struct input *b);
