#include "value/draw.h"

#include "value/rules.h"

enum {
    EXACT_ATTEMPTS = 4,
    MAX_ATTEMPTS = 200,
};

const char *const pattern_names[PATTERN_COUNT + 1] = {
    "uniform",    "constant",    "extremes",   "mostly_low", "mostly_high",     "ascending",
    "descending", "alternating", "magnitudes", "mirrored",   "nearly_mirrored", "nearly_ascending",
};
const char *const shape_names[SHAPE_COUNT + 1] = {
    "random", "chain", "left_chain", "zigzag",     "balanced", "star",
    "ring",   "lasso", "self_loop",  "many_short", "few_long", "square",
};
const char *const relation_names[RELATION_COUNT + 1] = {
    "none", "present", "absent", "pair_sum", "sum", "equal", "shuffled",
};

struct range range_near_zero(struct range range, int64_t reach) {
    __int128 simplest = range_clamp(range, 0);
    return (struct range){(int64_t)MAX(range.low, simplest - reach),
                          (int64_t)MIN(range.high, simplest + reach)};
}

struct draw draw_whole(const struct domain *domain) {
    struct draw draw = {.rows = {1, 1}, .cols = {1, 1}};
    if (domain_is_nested(domain))
        draw.rows = domain->length.range;
    for (; domain->item; domain = domain->item)
        draw.cols = domain->length.range;
    draw.values = domain->values.range;
    return draw;
}

struct draws draws_whole(const struct signature *signature) {
    struct draws draws = {0};
    for (size_t i = 0; i < input_width(signature); i++)
        draws.of[i] = draw_whole(input_param(signature, i)->domain);
    return draws;
}

static bool draw_once(const struct signature *signature, const struct draws *draws,
                      struct random *random, struct input *input) {
    struct scope scope = {0};
    input->count = input_width(signature);
    for (size_t i = 0; i < input->count; i++)
        if (!build_param(input_param(signature, i)->domain, &draws->of[i], &scope, random,
                         &input->values[i]))
            return false;
    bool may_be_illegal = signature_has_rules(signature);
    for (size_t i = 0; i < input->count; i++) {
        may_be_illegal |= draws->of[i].relation != RELATION_NONE;
        relate(signature, i, draws->of[i].relation, random, input);
    }
    return !may_be_illegal || input_repair(signature, input);
}

// Moves each end outward, by a quarter of its distance from zero and one more.
static void widen(struct range *range, struct range whole) {
    __int128 low = (__int128)range->low - llabs(range->low / 4) - 1;
    __int128 high = (__int128)range->high + llabs(range->high / 4) + 1;
    *range = (struct range){(int64_t)MAX(low, whole.low), (int64_t)MIN(high, whole.high)};
}

bool draw_input(const struct signature *signature, const struct draws *draws, struct random *random,
                struct input *input) {
    struct draws asked = *draws;
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        if (draw_once(signature, &asked, random, input))
            return true;
        input_free(input);
        for (size_t i = 0; attempt >= EXACT_ATTEMPTS && i < input_width(signature); i++) {
            struct draw whole = draw_whole(input_param(signature, i)->domain), *draw = &asked.of[i];
            widen(&draw->rows, whole.rows);
            widen(&draw->cols, whole.cols);
            widen(&draw->values, whole.values);
            // In the end a number is often tried small, in case only small ones leave room.
            bool tries_small = attempt > MAX_ATTEMPTS / 4 && attempt % 2;
            draw->pattern = tries_small ? PATTERN_MAGNITUDES : PATTERN_UNIFORM;
            draw->relation = RELATION_NONE;
        }
    }
    return false;
}

// Half of the time the upper part of what fits, since larger inputs hide fewer mistakes.
static struct range draw_extent(struct range bounds, int64_t most, struct random *random) {
    int64_t top = range_clamp(bounds, most);
    int64_t bottom = random_below(random, 2) ? bounds.low : range_clamp(bounds, top - top / 4);
    int64_t extent = random_in(random, (struct range){bottom, top});
    return (struct range){extent, extent};
}

static int64_t ceiling_root(int64_t number) {
    int64_t side = 1;
    while (side * side < number)
        side++;
    return side;
}

static void draw_sizes(const struct domain *domain, struct draw *draw, int64_t max_items,
                       struct random *random) {
    int64_t shortest = draw->cols.low, side = ceiling_root(max_items);
    bool is_nested = domain_is_nested(domain);
    // Rows whose length follows from their count, or that nest again, grow as a square.
    if (is_nested && (domain->item->length.low || domain_is_nested(domain->item)))
        draw->rows.high = range_clamp(draw->rows, side);
    bool rows_first = random_below(random, 2);
    struct range *first = rows_first ? &draw->rows : &draw->cols;
    struct range *second = rows_first ? &draw->cols : &draw->rows;
    bool squarish = second->high >= side && random_below(random, 4);
    *first = draw_extent(*first, squarish ? side : max_items / MAX(second->low, 1), random);
    *second = draw_extent(*second, max_items / MAX(first->low, 1), random);
    if (is_nested && !domain->rectangular)
        draw->cols.low = shortest;
}

static struct range draw_range(struct range bounds, int64_t unit, struct random *random) {
    static const int64_t reaches[] = {1, 2, 4, 9, 30, 1000, 1000000};
    struct range range = bounds;
    if (random_below(random, 2))
        range = range_near_zero(bounds, unit * reaches[random_below(random, COUNT(reaches))]);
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

static void draw_style(const struct signature *signature, size_t index, struct draw *draw,
                       struct random *random) {
    const struct domain *domain = input_param(signature, index)->domain;
    const struct domain *leaf = leaf_domain(domain);
    draw->values = draw_range(draw->values, leaf->unit, random);
    if (random_below(random, 4) == 0)
        draw->pattern =
            random_below(random, domain->rectangular ? PATTERN_MAGNITUDES : PATTERN_COUNT);
    bool has_shape = domain->graph || domain->methods || domain->type->kind == TYPE_TREE;
    if (has_shape && random_below(random, 3) == 0)
        draw->shape = random_below(random, SHAPE_STAR + 1);
    if (!can_relate(signature, index, RELATION_PRESENT))
        return;
    do
        draw->relation = random_below(random, RELATION_COUNT);
    while (draw->relation != RELATION_NONE && !can_relate(signature, index, draw->relation));
}

bool draw_varied(const struct signature *signature, struct draws draws, size_t max_items,
                 struct random *random, struct input *input) {
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        struct draw *draw = &draws.of[i];
        int64_t most = (int64_t)max_items;
        draw_sizes(domain, draw, most, random);
        if (domain->size_power)
            draw->values = draw_extent(
                draw->values, domain->size_power > 1 ? ceiling_root(most) : most / 2 + 1, random);
        else
            draw_style(signature, i, draw, random);
    }
    return draw_input(signature, &draws, random, input);
}

// A few items more or fewer, for a rule such as "the length is even".
static void loosen_size(struct range *size, struct range whole) {
    *size = (struct range){range_clamp(whole, size->low - size->low / 8 - 1),
                           range_clamp(whole, MIN(size->high, INT64_MAX - 3) + 3)};
}

struct draws draws_vary(const struct signature *signature, struct draws draws,
                        struct random *random) {
    bool keeps_sizes = random_below(random, 2);
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        struct draw whole = draw_whole(domain), *draw = &draws.of[i];
        if (!keeps_sizes) {
            loosen_size(&draw->rows, whole.rows);
            loosen_size(&draw->cols, whole.cols);
        }
        if (domain->size_power) {
            if (!keeps_sizes)
                loosen_size(&draw->values, whole.values);
            continue;
        }
        if (random_below(random, 2)) {
            draw->values = whole.values;
            draw->pattern = PATTERN_UNIFORM;
        }
        struct range values = draw->values;
        draw_style(signature, i, draw, random);
        if (random_below(random, 2))
            draw->values = values;
    }
    return draws;
}
