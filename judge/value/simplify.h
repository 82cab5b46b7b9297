// Simpler versions of an input. Every one is within the declared bounds.
#pragma once

#include "value/input.h"

// An input with more items is described in a line, so its single values do not matter.
#define SHOWN_ITEMS 64

enum edit_kind {
    EDIT_DROP_ROWS,
    EDIT_DROP_COLS,
    EDIT_FILL,   // set a run of items to `operand`
    EDIT_DIVIDE, // move all items toward zero, dividing by `operand`
};

struct edit {
    enum edit_kind kind;
    size_t param;
    int64_t start, length, operand;
};

// Starts as {0}.
struct edits {
    struct edit *items;
    size_t count;
};
#define AUTO_EDITS AUTO(edits_free)

// Each lists edits with the boldest first. Applying them over and over comes to an end.
void list_shape_edits(const struct signature *signature, const struct input *input,
                      struct edits *edits);
void list_value_edits(const struct signature *signature, const struct input *input,
                      struct edits *edits);
// Fills that make a large value one number throughout, which is the easiest kind to describe.
void list_flat_edits(const struct signature *signature, const struct input *input,
                     struct edits *edits);
struct input edit_apply(const struct signature *signature, const struct input *input,
                        const struct edit *edit);
void edits_free(struct edits *edits);
bool value_is_flat(const struct value *value);
