// What a search for cases builds its inputs with: designs, which can be built at any size, and
// edits. Every input that comes out is legal. Stored problems depend on each random number that is
// taken here.
#pragma once

#include "value/draw.h"

// designs.c

// One idea for an input, such as "consecutive numbers around zero, shuffled".
struct design {
    uint64_t seed;
    size_t number;             // the first PLAIN_DESIGNS are the same for every seed
    const struct input *model; // a small input to enlarge, or NULL
};
#define PLAIN_DESIGNS 5

// How "ab" becomes longer. Designs with a model take these in turn.
enum growth {
    GROWTH_TILED,     // ababab
    GROWTH_STRETCHED, // aaabbb
    GROWTH_NESTED,    // as stretched, but each half of the model is repeated as a whole
    GROWTH_LATE,      // aaaaab
    GROWTH_EARLY,     // abbbbb
    GROWTHS,
};

// Bounds within which a reference is quick: about `items` items a parameter, and at most half of
// any declared size or number, since the work may grow with either.
struct draws draws_modest(const struct signature *signature, int64_t items);
// The declared bounds, with the greatest sizes divided.
struct draws draws_divided(const struct signature *signature, int64_t divisor);
// Builds it about as large as `room` allows. `input` starts as {0}, and stays so on failure.
bool design_build(const struct signature *signature, const struct design *design,
                  const struct draws *room, struct input *input);

// vary.c

enum change {
    CHANGE_SWAP_NEIGHBOURS,
    CHANGE_NUDGE,
    CHANGE_DROP,
    CHANGE_SWAP,
    CHANGE_COPY,
    CHANGE_REPEAT,
    CHANGE_TRIM, // drops the last item
    // Those above are the smallest that there are.
    CHANGE_REDRAW,
    CHANGE_RELATE,
    CHANGE_SPLICE,
    // Those below change every sequence alike, so that what links them is kept.
    CHANGE_JOIN, // adds the donor's items at the end
    CHANGE_FOLD, // leaves two or three different values
    CHANGE_COUNT,
};
#define SMALL_CHANGES CHANGE_REDRAW

// A copy of `input` with one change, which takes it no further out of `room`. New items come
// from `donor`. `result` starts as {0}, and stays so on failure.
bool input_vary(const struct signature *signature, const struct input *input, enum change change,
                const struct input *donor, const struct draws *room, struct random *random,
                struct input *result);
// Replaces a sequence with its items at those places, which may repeat.
void value_rearrange(struct value *value, const size_t places[], size_t count);
