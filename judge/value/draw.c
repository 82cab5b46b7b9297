#include "value/draw.h"

const char *const pattern_names[PATTERN_COUNT + 1] = {
    "uniform",     "constant",  "extremes",   "mostly_low",
    "mostly_high", "ascending", "descending", "alternating",
};

static int compare_ascending(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static int compare_descending(const void *a, const void *b) {
    return compare_ascending(b, a);
}

static int64_t draw_item(const struct draw *draw, const struct value *value, size_t index,
                         struct random *random) {
    struct range range = draw->bounds.values;
    switch (draw->pattern) {
    case PATTERN_CONSTANT:
        return index ? value->items[0] : random_in(random, range);
    case PATTERN_EXTREMES:
        return random_below(random, 2) ? range.high : range.low;
    case PATTERN_MOSTLY_LOW:
        return random_below(random, 8) ? range.low : random_in(random, range);
    case PATTERN_MOSTLY_HIGH:
        return random_below(random, 8) ? range.high : random_in(random, range);
    case PATTERN_ALTERNATING:
        return (index / value->cols + index % value->cols) % 2 ? range.high : range.low;
    default:
        return random_in(random, range);
    }
}

struct value draw_value(const struct draw *draw, struct random *random) {
    int rows = (int)random_in(random, draw->bounds.rows);
    int cols = (int)random_in(random, draw->bounds.cols);
    struct value value = value_make(rows, cols);
    for (size_t i = 0; i < value_size(&value); i++)
        value.items[i] = draw_item(draw, &value, i, random);
    if (draw->pattern == PATTERN_ASCENDING || draw->pattern == PATTERN_DESCENDING)
        qsort(value.items, value_size(&value), sizeof *value.items,
              draw->pattern == PATTERN_ASCENDING ? compare_ascending : compare_descending);
    return value;
}

struct range range_near_zero(struct range range, int64_t reach) {
    __int128 simplest = range_clamp(range, 0);
    return (struct range){(int64_t)MAX(range.low, simplest - reach),
                          (int64_t)MIN(range.high, simplest + reach)};
}

// Half of the time the upper part of what fits, since larger inputs hide fewer mistakes.
static struct range draw_extent(struct range bounds, int64_t most, struct random *random) {
    int64_t top = range_clamp(bounds, most);
    int64_t bottom = random_below(random, 2) ? bounds.low : range_clamp(bounds, top - top / 4);
    int64_t extent = random_in(random, (struct range){bottom, top});
    return (struct range){extent, extent};
}

static void draw_shape(struct bounds *bounds, int64_t max_items, struct random *random) {
    bool rows_first = random_below(random, 2);
    struct range *first = rows_first ? &bounds->rows : &bounds->cols;
    struct range *second = rows_first ? &bounds->cols : &bounds->rows;
    int64_t side = 1;
    while (side * side < max_items)
        side++;
    bool squarish = second->high >= side && random_below(random, 4);
    *first = draw_extent(*first, squarish ? side : max_items / MAX(second->low, 1), random);
    *second = draw_extent(*second, max_items / MAX(first->low, 1), random);
}

static struct range draw_range(struct range bounds, struct random *random) {
    static const int64_t reaches[] = {1, 2, 4, 9, 30, 1000, 1000000};
    struct range range = bounds;
    if (random_below(random, 2))
        range = range_near_zero(bounds, reaches[random_below(random, COUNT(reaches))]);
    int64_t cut = random_in(random, range);
    switch (random_below(random, 4)) {
    case 0:
        return (struct range){range.low, cut};
    case 1:
        return (struct range){cut, range.high};
    default:
        return range;
    }
}

struct input draw_varied(const struct signature *signature, size_t max_items,
                         struct random *random) {
    struct input input = {.count = signature->count};
    for (size_t i = 0; i < signature->count; i++) {
        struct draw draw = {signature->params[i].bounds, PATTERN_UNIFORM};
        draw_shape(&draw.bounds, (int64_t)max_items, random);
        draw.bounds.values = draw_range(draw.bounds.values, random);
        if (random_below(random, 4) == 0)
            draw.pattern = random_below(random, PATTERN_COUNT);
        input.values[i] = draw_value(&draw, random);
    }
    return input;
}
