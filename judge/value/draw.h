// Seeded random values: a size and items from ranges, laid out in a pattern.
#pragma once

#include "value/input.h"

enum pattern {
    PATTERN_UNIFORM,
    PATTERN_CONSTANT,
    PATTERN_EXTREMES,
    PATTERN_MOSTLY_LOW,
    PATTERN_MOSTLY_HIGH,
    PATTERN_ASCENDING,
    PATTERN_DESCENDING,
    PATTERN_ALTERNATING,
    PATTERN_COUNT,
};
extern const char *const pattern_names[PATTERN_COUNT + 1]; // ends with NULL

struct draw {
    struct bounds bounds;
    enum pattern pattern;
};

struct value draw_value(const struct draw *draw, struct random *random);
// An input of any legal kind: the shape, the range of values and the pattern are all drawn.
// No parameter has more than `max_items` items, unless its bounds demand it.
struct input draw_varied(const struct signature *signature, size_t max_items,
                         struct random *random);
// The part of the range within `reach` of its simplest member, the one nearest to zero.
struct range range_near_zero(struct range range, int64_t reach);
