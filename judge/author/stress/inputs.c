#include "author/stress/inputs.h"

#include "problem/declared/cases.h"

enum style {
    VARIED,   // as the shrinker draws them
    TWEAKED,  // the same, with a few items made special
    LEANING,  // values on both sides of zero, but more on one, so that running sums drift
    CORNERED, // sizes at and beside their bounds
    BRED,     // a case of the generator's, tweaked: it has a structure that chance never builds
};

// Small first: a small failure is the cheapest to find and to shrink.
static const struct kind {
    enum style style;
    size_t max_items;
} kinds[STRESS_KINDS] = {
    {TWEAKED, 4},   {VARIED, 9},           {TWEAKED, 16},    {LEANING, 30},
    {VARIED, 30},   {TWEAKED, 100},        {LEANING, 400},   {VARIED, 2500},
    {BRED, 100000}, {CORNERED, MAX_ITEMS}, {LEANING, 10000}, {VARIED, MAX_ITEMS},
};

static int64_t *any_item(const struct value *value, struct random *random) {
    int64_t size = (int64_t)value_size(value);
    // The first and the last are where loops go wrong.
    int64_t places[] = {0, size - 1, random_below(random, size), random_below(random, size)};
    return &value->items[places[random_below(random, COUNT(places))]];
}

// A bound, zero, or another item of the input, give or take one: what `<` and `<=` disagree on.
static int64_t special_item(const struct input *input, struct range bounds, struct random *random) {
    const struct value *donor = &input->values[random_below(random, (int64_t)input->count)];
    __int128 other = value_size(donor) ? *any_item(donor, random) : 0;
    __int128 choices[] = {bounds.low, bounds.high, 0, other, other, -other};
    __int128 item = choices[random_below(random, COUNT(choices))];
    if (random_below(random, 2))
        item += random_below(random, 2) ? 1 : -1;
    return (int64_t)MAX(bounds.low, MIN(item, bounds.high));
}

static void tweak(const struct signature *signature, struct input *input, struct random *random) {
    for (int64_t changes = 1 + random_below(random, 3); changes; changes--) {
        size_t i = random_below(random, (int64_t)input->count);
        int64_t item = special_item(input, signature->params[i].bounds.values, random);
        if (value_size(&input->values[i]))
            *any_item(&input->values[i], random) = item;
    }
}

static void lean(struct value *value, struct range bounds, struct random *random) {
    struct range range =
        random_below(random, 2) ? bounds : range_near_zero(bounds, 2 << random_below(random, 6));
    int64_t *end = random_below(random, 2) ? &range.high : &range.low;
    *end = range_clamp(range, *end - (int64_t)((__int128)*end * random_below(random, 8) / 8));
    for (size_t i = 0; i < value_size(value); i++)
        value->items[i] = random_in(random, range);
}

static struct range near_an_end(struct range bounds, struct random *random) {
    int64_t choices[] = {bounds.low, bounds.low + 1, bounds.high - 1, bounds.high};
    int64_t size = range_clamp(bounds, choices[random_below(random, COUNT(choices))]);
    return (struct range){size, size};
}

static struct input draw_stress_input(struct signature signature, const struct kind *kind,
                                      struct random *random) {
    for (size_t i = 0; kind->style == CORNERED && i < signature.count; i++) {
        struct bounds *bounds = &signature.params[i].bounds;
        bounds->rows = near_an_end(bounds->rows, random);
        bounds->cols = near_an_end(bounds->cols, random);
    }
    struct input input = draw_varied(&signature, kind->max_items, random);
    for (size_t i = 0; kind->style == LEANING && i < signature.count; i++)
        lean(&input.values[i], signature.params[i].bounds.values, random);
    if (kind->style != VARIED && kind->style != LEANING)
        tweak(&signature, &input, random);
    return input;
}

bool stress_round(const struct suite *suite, size_t round, size_t max_inputs,
                  struct input_list *list, struct error *error) {
    const struct problem *problem = suite->problem;
    const struct kind *kind = &kinds[round % STRESS_KINDS];
    AUTO_FREE char *label = xformat("hunt %zu", round);
    struct random random = random_stream(suite->seed, label);
    AUTO_FREE size_t *parents = NULL;
    size_t parent_count = 0;
    for (size_t i = 0; kind->style == BRED && i < problem->case_count; i++)
        if (problem->recipes[problem->cases[i].recipe].generate)
            *PUSH(parents, parent_count) = i;
    while (list->count < max_inputs && !input_list_is_full(list)) {
        struct input input;
        if (!parent_count)
            input = draw_stress_input(problem->signature, kind, &random);
        else if (declared_input_decode(
                     problem,
                     suite->cases[parents[random_below(&random, (int64_t)parent_count)]].input,
                     &input, error))
            tweak(&problem->signature, &input, &random);
        else
            return false;
        input_list_add(list, input);
    }
    return true;
}
