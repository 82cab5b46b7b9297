// The type table: all that the judge knows about each type of parameter and result.
#pragma once

#include "base/random.h"
#include "base/strings.h"

enum rank {
    RANK_SCALAR,
    RANK_LIST,
    RANK_GRID,
};

enum item_kind {
    ITEM_NUMBER,
    ITEM_TRUTH,  // 0 or 1
    ITEM_LETTER, // a position in the parameter's alphabet
};

struct type {
    const char *name;
    enum rank rank;
    enum item_kind item;
    int item_size; // on the wire
    struct range widest;
    const char *result_name; // in C and C++; NULL if it cannot be a result
};

extern const struct type types[];
extern const size_t type_count;

const struct type *type_named(const char *name);
