#include "problem/types.h"

// clang-format off
const struct type types[] = {
    {"int", RANK_SCALAR, ITEM_NUMBER, 8, {INT32_MIN, INT32_MAX}, "int",
     {"int $", "int $"},
     "int", "(int)@.__scalar", "(int)@.__scalar"},
    {"long", RANK_SCALAR, ITEM_NUMBER, 8, {INT64_MIN, INT64_MAX}, "long long",
     {"long long $", "long long $"},
     "__judge_long", "@.__scalar", "@.__scalar"},
    {"bool", RANK_SCALAR, ITEM_TRUTH, 8, {0, 1}, "bool",
     {"bool $", "bool $"},
     "_Bool", "(@.__scalar != 0)", "(@.__scalar != 0)"},
    {"string", RANK_LIST, ITEM_LETTER, 1, {0, 0}, NULL,
     {"char* $", "string $"},
     "__judge_string", "__JUDGE_AS(char *, @.__items)", "std::string((char *)@.__items)"},
    {"int[]", RANK_LIST, ITEM_NUMBER, 4, {INT32_MIN, INT32_MAX}, NULL,
     {"int* $, int $Size", "vector<int>& $"},
     "__judge_ints, int", "__JUDGE_AS(int *, @.__items), @.__size",
     "__judge_vector(@.__items, @.__size)"},
    {"int[][]", RANK_GRID, ITEM_NUMBER, 4, {INT32_MIN, INT32_MAX}, NULL,
     {"int** $, int $Size, int* $ColSize", "vector<vector<int>>& $"},
     "__judge_grid, int, COLS", "__JUDGE_AS(int **, @.__items), @.__size, COLS(#)",
     "__judge_vectors(@)"},
};
// clang-format on
const size_t type_count = COUNT(types);

const struct type *type_named(const char *name) {
    for (size_t i = 0; i < type_count; i++)
        if (equal(types[i].name, name))
            return &types[i];
    return NULL;
}
