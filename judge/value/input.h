// A function's parameters with their bounds, and values for them.
//
// Every value is a grid of integers: a list has one row, and a scalar is 1 by 1. So drawing,
// checking and shrinking are each written once, for all types.
#pragma once

#include "base/error.h"
#include "runtime/wire.h"
#include "value/types.h"

#define MAX_PARAMS WIRE_MAX_VALUES
#define MAX_ITEMS 4000000

struct bounds {
    struct range rows, cols, values;
};

struct param {
    char *name;
    const struct type *type;
    struct bounds bounds;
    char *alphabet; // of a string
};

struct signature {
    struct param params[MAX_PARAMS];
    size_t count;
    const struct type *result;
};

struct value {
    int rows, cols;
    int64_t *items;
};

// Starts as {0}.
struct input {
    struct value values[MAX_PARAMS];
    size_t count;
};
#define AUTO_INPUT AUTO(input_free)

// The items are left unset.
struct value value_make(int rows, int cols);
size_t value_size(const struct value *value);

void input_free(struct input *input);
struct input input_copy(const struct input *input);
// Frees `to`, gives it the values of `from`, and leaves `from` empty.
void input_move(struct input *to, struct input *from);
// The number of items in all its values.
size_t input_size(const struct input *input);
bool input_equal(const struct input *a, const struct input *b);
// Fails, naming the parameter, if a size or an item is out of bounds.
bool input_check(const struct signature *signature, const struct input *input, struct error *error);
// One line, such as "grid: 200x200, all 100".
char *input_describe(const struct signature *signature, const struct input *input);
