// Which pairs of programs can be alike at all, so that sim_c need not see the others.
//
// Each token of a run that two programs share lies in a window of SIM_RUN_TOKENS tokens that both
// have. An index from windows to programs thus gives an upper bound on sim_c's figure, and spends
// no time on two programs that share no window.
#pragma once

#include "base/memory.h"

// `percent` of the tokens of program `a` are in program `b` too.
struct likeness {
    size_t a, b;
    int percent;
};

// For qsort: the most alike first, and then the latest `a`.
int likeness_compare(const void *left, const void *right);

// The programs are as tokens_joined gives them. Gives the pairs with `a` before `b` whose bound is
// at least `min_percent`: the first `limit` of them, in the order above. The caller frees `pairs`.
size_t candidates_find(char *const programs[], size_t count, int min_percent, size_t limit,
                       struct likeness **pairs);
