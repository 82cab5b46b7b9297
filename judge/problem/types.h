// The type table: all that the judge knows about each type of parameter and result.
#pragma once

#include "base/random.h"
#include "base/text.h"
#include "compile/language.h"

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

// In the templates, $ stands for the parameter's name and @ for its struct __judge_argument.
struct type {
    const char *name;
    enum rank rank;
    enum item_kind item;
    int item_size; // on the wire
    struct range widest;
    const char *result_name; // in C and C++; NULL if it cannot be a result
    const char *declarations[LANGUAGE_COUNT];
    const char *c_types, *c_arguments, *cpp_argument; // see runtime/call_c.h; # is its index
};

extern const struct type types[];
extern const size_t type_count;

const struct type *type_named(const char *name);
