// How C and C++ spell a declared type, and how C spreads an array over several parameters.
#pragma once

#include "lang/binding.h"

// The ways in which solutions take the size of a grid's rows.
enum column_sizes {
    COLUMNS_SIZES,  // int* gridColSize
    COLUMNS_COUNT,  // int gridColSize, as LeetCode once had it
    COLUMNS_ABSENT, // where they follow from the problem, as in a triangle
};

// {0} is today's convention, and the others are older ones or common habits.
struct convention {
    enum column_sizes columns;
    bool column_sizes_first; // int** columnSizes comes before int* returnSize
    bool wide_sizes;         // size_t numsSize
};

// An innermost type and the stars that follow it.
struct c_type {
    enum type_kind kind;
    int stars;
};

struct c_param {
    struct c_type type;
    char *name;
    char *value; // the argument, in terms of the call's variables __a0, __a1... and __result
};

struct c_params {
    struct c_param *items;
    size_t count;
};
#define AUTO_C_PARAMS AUTO(c_params_free)

struct c_params c_params_of(const struct function *function, struct convention convention,
                            bool is_method);
void c_params_free(struct c_params *params);
// The name of the sizes at one level of an array: numsSize, numsColSize, numsColSize2...
char *c_size_name(const char *array, int level);

struct c_type c_type_of(const struct type *type);
// As a starter shows it.
char *c_type_name(struct c_type type);
// Every way in which a solution may spell it, the usual one first. These are for the call, so a
// node is named by its macro.
struct strings c_type_spellings(struct c_type type);
// For the call too: the spelling that the others convert to.
char *c_const_type_name(struct c_type type);
// The name of a class's function in C: "lRUCacheGet" for LRUCache and "get".
char *c_method_name(const char *class, const char *method);

char *cpp_type_name(const struct type *type);
// The same, for the call, where namespace std may not be in use.
char *cpp_qualified_type_name(const struct type *type);
