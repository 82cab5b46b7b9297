#include "explain/explain.h"

#include "problem/declared/declared.h"
#include "value/rules.h"

enum input_style {
    VARIED,   // as the shrinker draws them
    TWEAKED,  // the same, with a few items made special
    LEANING,  // values on both sides of zero, but more on one, so that running sums drift
    CORNERED, // sizes at and beside their bounds
    BRED,     // a case of the generator's, tweaked: it has a structure that chance never builds
};

// Small first: a small failure is the cheapest to find and to shrink.
static const struct kind {
    enum input_style style;
    size_t max_items;
} kinds[STRESS_KINDS] = {
    {TWEAKED, 4},   {VARIED, 9},           {TWEAKED, 16},    {LEANING, 30},
    {VARIED, 30},   {TWEAKED, 100},        {LEANING, 400},   {VARIED, 2500},
    {BRED, 100000}, {CORNERED, MAX_ITEMS}, {LEANING, 10000}, {VARIED, MAX_ITEMS},
};

static const struct cell *any_cell(const struct cells *cells, struct random *random) {
    int64_t size = (int64_t)cells->count;
    // The first and the last are where loops go wrong.
    int64_t places[] = {0, size - 1, random_below(random, size), random_below(random, size)};
    return &cells->items[places[random_below(random, COUNT(places))]];
}

static struct cells any_cells(const struct signature *signature, const struct input *input,
                              struct random *random) {
    size_t index = random_below(random, (int64_t)input->count);
    const struct domain *domain = input_param(signature, index)->domain;
    // A size stays as it was drawn, or the repair would blow a small input up.
    return domain->size_power ? (struct cells){0} : cells_of(domain, &input->values[index]);
}

// A bound, zero, or another item of the input, give or take one: what `<` and `<=` disagree on.
static void make_special(const struct cell *cell, const struct cells *donors,
                         struct random *random) {
    struct range bounds = cell->domain->values.range;
    __int128 other = donors->count ? cell_get(any_cell(donors, random)) : 0;
    __int128 choices[] = {bounds.low, bounds.high, 0, other, other, -other};
    __int128 step = choices[random_below(random, COUNT(choices))];
    if (random_below(random, 2))
        step += random_below(random, 2) ? 1 : -1;
    cell_set(cell, step);
}

static void tweak(const struct signature *signature, struct input *input, struct random *random) {
    for (int64_t changes = 1 + random_below(random, 3); changes; changes--) {
        AUTO_CELLS struct cells cells = any_cells(signature, input, random);
        AUTO_CELLS struct cells donors = any_cells(signature, input, random);
        if (cells.count)
            make_special(any_cell(&cells, random), &donors, random);
    }
}

static void lean(const struct domain *domain, struct value *value, struct random *random) {
    if (domain->size_power || domain->graph)
        return;
    struct range range = leaf_domain(domain)->values.range;
    if (random_below(random, 2))
        range = range_near_zero(range, 2 << random_below(random, 6));
    int64_t *end = random_below(random, 2) ? &range.high : &range.low;
    *end = range_clamp(range, *end - (int64_t)((__int128)*end * random_below(random, 8) / 8));
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    for (size_t i = 0; i < cells.count; i++)
        cell_set(&cells.items[i], random_in(random, range));
}

static struct range near_an_end(struct range bounds, struct random *random) {
    int64_t choices[] = {bounds.low, bounds.low + (bounds.low < bounds.high), bounds.high - 1,
                         bounds.high};
    int64_t size = range_clamp(bounds, choices[random_below(random, COUNT(choices))]);
    return (struct range){size, size};
}

// The input may then need repair.
static bool draw_stress_input(const struct signature *signature, const struct kind *kind,
                              struct random *random, struct input *input) {
    struct draws draws = draws_whole(signature);
    for (size_t i = 0; kind->style == CORNERED && i < input_width(signature); i++) {
        struct draw *draw = &draws.of[i];
        draw->rows = near_an_end(draw->rows, random);
        draw->cols = near_an_end(draw->cols, random);
        if (input_param(signature, i)->domain->size_power)
            draw->values = near_an_end(draw->values, random);
    }
    if (!draw_varied(signature, draws, kind->max_items, random, input))
        return false;
    for (size_t i = 0; kind->style == LEANING && i < input->count; i++)
        lean(input_param(signature, i)->domain, &input->values[i], random);
    if (kind->style != VARIED && kind->style != LEANING)
        tweak(signature, input, random);
    return true;
}

bool stress_round(const struct suite *suite, size_t round, size_t max_inputs,
                  struct input_list *list, struct error *error) {
    const struct problem *problem = suite->problem;
    const struct kind *kind = &kinds[round % STRESS_KINDS];
    AUTO_FREE char *label = xformat("stress %zu", round);
    struct random random = random_stream(suite->seed, label);
    AUTO_FREE size_t *parents = NULL;
    size_t parent_count = 0;
    for (size_t i = 0; kind->style == BRED && i < problem->case_count; i++)
        if (problem->recipes[problem->cases[i].recipe].generate && !problem->cases[i].is_secret)
            *PUSH(parents, parent_count) = i;
    const struct signature *signature = &problem->signature;
    for (size_t tried = 0; tried < max_inputs && !input_list_is_full(list); tried++) {
        struct input input = {0};
        if (parent_count) {
            size_t parent = parents[random_below(&random, (int64_t)parent_count)];
            if (!declared_input_decode(problem, suite->cases[parent].input, &input, error))
                return false;
            tweak(signature, &input, &random);
        } else if (!draw_stress_input(signature, kind, &random, &input)) {
            continue;
        }
        if (!signature_has_rules(signature) || input_repair(signature, &input))
            input_list_add(list, input);
        else
            input_free(&input);
    }
    return input_list_validate(list, problem, error);
}

size_t stress_round_size(const struct differential *differential) {
    const size_t when_each_costs_a_process = 16;
    return differential_is_quick(differential) ? MAX_INPUT_LIST : when_each_costs_a_process;
}

bool stress_try_round(const struct suite *suite, size_t round, struct differential *test,
                      size_t *tried, struct failure *failure, struct error *error) {
    AUTO_INPUT_LIST struct input_list list = {0};
    size_t place;
    if (!stress_round(suite, round, stress_round_size(test), &list, error) ||
        !differential_first_failure(test, list.inputs, list.count, &place, failure, error))
        return false;
    if (place < list.count)
        *tried = place + 1;
    else
        *tried = differential_is_over(test) ? 0 : list.count;
    return true;
}
