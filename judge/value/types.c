#include "value/types.h"

const struct type types[] = {
    {"int", RANK_SCALAR, ITEM_NUMBER, 8, {INT32_MIN, INT32_MAX}, "int"},
    {"long", RANK_SCALAR, ITEM_NUMBER, 8, {INT64_MIN, INT64_MAX}, "long long"},
    {"bool", RANK_SCALAR, ITEM_TRUTH, 8, {0, 1}, "bool"},
    {"string", RANK_LIST, ITEM_LETTER, 1, {0, 0}, NULL},
    {"int[]", RANK_LIST, ITEM_NUMBER, 4, {INT32_MIN, INT32_MAX}, NULL},
    {"int[][]", RANK_GRID, ITEM_NUMBER, 4, {INT32_MIN, INT32_MAX}, NULL},
};
const size_t type_count = COUNT(types);

const struct type *type_named(const char *name) {
    for (size_t i = 0; i < type_count; i++)
        if (equal(types[i].name, name))
            return &types[i];
    return NULL;
}
