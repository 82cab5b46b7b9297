// Simpler versions of an input. Every one is legal.
#pragma once

#include "value/domain.h"

enum edit_kind {
    EDIT_DROP_ITEMS, // a run of the items of one sequence; `operand` says which
    EDIT_DROP_COLS,  // a run of the items of every row
    EDIT_FILL,       // set a run of scalars to the step `operand`
    EDIT_FLATTEN,    // the same for all of them, even if that step is not simpler
    EDIT_DIVIDE,     // move all scalars toward zero, dividing by `operand`
    EDIT_RENAME,     // in every parameter, set the scalars at the step `start` to `operand`
    EDIT_DIVIDE_ALL, // divide in every parameter
    EDIT_OPEN_RING,  // take a list's cycle away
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
void edits_free(struct edits *edits);
bool value_is_flat(const struct domain *domain, const struct value *value);

// In these, `result` starts as {0}, and stays so if the rules leave no such input.
bool edit_apply(const struct signature *signature, const struct input *input,
                const struct edit *edit, struct input *result);
// One of the drops, with a few scalars changed to make up for what it lost.
bool input_neighbour(const struct signature *signature, const struct input *input,
                     const struct edits *drops, struct random *random, struct input *result);
// The start of the input, with no sequence longer than `side` unless it must be. Where there are
// only numbers, each is cut down instead.
bool input_corner(const struct signature *signature, const struct input *input, int64_t side,
                  struct input *result);
