// A bound that depends on the rest of the input, such as "len(nums) - 1".
#pragma once

#include "base/error.h"
#include "value/type.h"

#define MAX_COLUMNS 8

// What formulas can name. Each parameter has two slots: its value or length, and its rows' length.
// A method's parameters follow the constructor's, and the last slots hold the current row.
enum {
    METHOD_SLOTS = 2 * MAX_PARAMS,
    ROW_SLOTS = 2 * METHOD_SLOTS,
    SLOT_COUNT = ROW_SLOTS + MAX_COLUMNS,
};

struct scope {
    int64_t slots[SLOT_COUNT];
};

// What is known of the slots before there is an input. Starts as {0}.
struct variables {
    char names[SLOT_COUNT][72]; // such as "len(nums)"; empty if the slot cannot be named
    struct range ranges[SLOT_COUNT];
};

struct formula;

// Integers and variables, with + - * / and brackets. NULL on failure.
struct formula *formula_parse(const char *text, const struct variables *variables,
                              struct error *error);
// Takes the formula, and returns it multiplied by the factor.
struct formula *formula_times(struct formula *formula, int64_t factor);
void formula_free(struct formula *formula);
// As it was written.
const char *formula_text(const struct formula *formula);
// Results stop at the ends of int64_t. Division rounds toward zero.
int64_t formula_value(const struct formula *formula, const struct scope *scope);
// Holds every value that the formula can take.
struct range formula_range(const struct formula *formula, const struct variables *variables);
// The formula may be NULL.
bool formula_uses(const struct formula *formula, size_t slot);
