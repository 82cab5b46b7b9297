// Stored problems rely on the order in which random numbers are taken here: the row count, the
// column count, and then the scalars from first to last.
#include "value/draw.h"

#include "value/rules.h"

enum {
    // How often the repeated items of an array that must be distinct are drawn again.
    REFILLS = 12
};

// The room that a value has where there is no "total". No share of it is ever too small.
#define NO_TOTAL (INT64_MAX / 2)

struct value_builder {
    struct draw draw;
    struct scope *scope;
    struct random *random;
    size_t cells, rows; // how many were built
    int64_t first_step;
};

static int64_t draw_length(struct range asked, struct range legal, struct random *random) {
    struct range range = {range_clamp(legal, asked.low), range_clamp(legal, asked.high)};
    return random_in(random, range);
}

// A single value moves to the nearest legal one. A range that misses them all is set aside.
static struct range fit_values(struct range asked, struct range legal) {
    if (asked.low < asked.high && (asked.high < legal.low || asked.low > legal.high))
        return legal;
    return (struct range){range_clamp(legal, asked.low), range_clamp(legal, asked.high)};
}

static int64_t draw_magnitude(struct range range, struct random *random) {
    int bits = 63 - __builtin_clzll(range_part(range, 2) | 1);
    int64_t reach = (int64_t)(UINT64_MAX >> (63 - random_below(random, MIN(bits + 2, 63))));
    return random_in(random, range_near_zero(range, reach));
}

static int64_t draw_step(const struct value_builder *builder, struct range range, size_t col) {
    struct random *random = builder->random;
    switch (builder->draw.pattern) {
    case PATTERN_CONSTANT:
        return builder->cells ? range_clamp(range, builder->first_step) : random_in(random, range);
    case PATTERN_EXTREMES:
        return random_below(random, 2) ? range.high : range.low;
    case PATTERN_MOSTLY_LOW:
        return random_below(random, 8) ? range.low : random_in(random, range);
    case PATTERN_MOSTLY_HIGH:
        return random_below(random, 8) ? range.high : random_in(random, range);
    case PATTERN_ALTERNATING:
        return (builder->rows + col) % 2 ? range.high : range.low;
    case PATTERN_MAGNITUDES:
        return draw_magnitude(range, random);
    default:
        return random_in(random, range);
    }
}

// Distinct items need as many values as there are items, and look alike without some to spare.
static struct range make_room(struct range range, struct range legal, size_t count) {
    __int128 lacking = 2 * (__int128)count - ((__int128)range.high - range.low + 1);
    if (lacking <= 0 || range.low == range.high)
        return range;
    return (struct range){(int64_t)MAX(legal.low, range.low - lacking),
                          (int64_t)MIN(legal.high, range.high + lacking)};
}

// Nearly mirrored leaves one pair as it was drawn.
static void mirror(const struct value_builder *builder, struct value *value) {
    int64_t half = (int64_t)value->count / 2, spared = -1;
    if (builder->draw.pattern == PATTERN_NEARLY_MIRRORED && half)
        spared = random_below(builder->random, half);
    for (int64_t i = 0; i < half; i++)
        if (i != spared)
            value->cells[value->count - 1 - i] = value->cells[i];
}

static bool build_cells(struct value_builder *builder, const struct domain *domain,
                        struct value *value) {
    struct range range = {0};
    for (size_t i = 0; i < value->count; i++) {
        const struct domain *scalar = cell_domain(domain, i);
        if (i == 0 || domain->columns) {
            struct range legal = bounds_at(&scalar->values, builder->scope);
            if (legal.low > legal.high)
                return false;
            range = fit_values(builder->draw.values, legal);
            if (domain->distinct)
                range = make_room(range, legal, value->count);
        }
        int64_t step = draw_step(builder, range, i);
        // Whole numbers are the doubles that tie, and that a person can work with.
        if (scalar->unit > 1 && random_below(builder->random, 3) == 0)
            step = range_clamp(range, step - step % scalar->unit);
        if (builder->cells++ == 0)
            builder->first_step = step;
        value->cells[i] = step_to_cell(scalar, step);
        if (domain->columns)
            builder->scope->slots[ROW_SLOTS + i] = value->cells[i];
    }
    if (is_mirrored(builder->draw.pattern) && !domain->columns)
        mirror(builder, value);
    if (value->depths)
        shape_tree(value, &builder->draw, builder->random);
    if (domain->may_cycle)
        shape_list(value, builder->draw.shape, builder->random);
    builder->rows++;
    return true;
}

// What the next of `count` items may take of the room, if each of the others needs `least`. One
// whose length is left to chance takes half of what it may, on average.
static int64_t share_of(int64_t room, size_t count, int64_t least, bool is_ragged) {
    int64_t others = (int64_t)count - 1, even = room / (int64_t)count;
    return is_ragged ? MIN(2 * even + 1, room - others * least) : even;
}

// The lengths at which a sequence fits in that room, or else the shortest.
static struct range lengths_in(const struct domain *domain, struct range legal, int64_t room,
                               const struct scope *scope) {
    int64_t each = domain_is_nested(domain) ? least_total(domain->item, scope) : 1;
    return (struct range){legal.low, each ? range_clamp(legal, room / each) : legal.high};
}

static bool build_value(struct value_builder *builder, const struct domain *domain, size_t count,
                        int64_t room, struct value *value);

// Builds the items from `start` on. `room` is the most that the value's total may be.
static bool build_items(struct value_builder *builder, const struct domain *domain, size_t start,
                        int64_t room, struct value *value) {
    const struct domain *item = domain->item;
    struct range asked = domain_is_nested(item) ? builder->draw.rows : builder->draw.cols;
    struct range legal = legal_lengths(item, builder->scope);
    if (legal.low > legal.high)
        return value->count == 0;
    int64_t least = least_total(item, builder->scope);
    bool is_ragged = !domain->rectangular && asked.low < asked.high;
    room -= value_total(value);
    for (size_t i = start; i < value->count; i++) {
        int64_t share = share_of(room, value->count - i, least, is_ragged);
        struct range fitting = lengths_in(item, legal, share, builder->scope);
        size_t length = domain->rectangular && i
                            ? value->items[0].count
                            : (size_t)draw_length(asked, fitting, builder->random);
        if (!build_value(builder, item, length, share, &value->items[i]))
            return false;
        room -= value_total(&value->items[i]);
    }
    return true;
}

static bool replace_repeats(struct value_builder builder, const struct domain *domain, int64_t room,
                            struct value *value) {
    size_t count = value->count;
    struct draw whole = draw_whole(domain);
    builder.draw.pattern = PATTERN_UNIFORM;
    drop_repeats(value);
    for (int round = 0; round < REFILLS && value->count < count; round++) {
        if (round >= 2)
            builder.draw.values = whole.values;
        if (round >= 4)
            builder.draw.cols.high = range_clamp(whole.cols, builder.draw.cols.high + round);
        size_t start = value->count;
        // Within a total, the new items can be longer only if they are fewer.
        if (domain->total && round >= 1)
            count =
                range_clamp(legal_lengths(domain, builder.scope), (int64_t)(start + count + 1) / 2);
        value_resize(value, count);
        if (!build_items(&builder, domain, start, room, value))
            return false;
        drop_repeats(value);
    }
    return true;
}

static bool build_value(struct value_builder *builder, const struct domain *domain, size_t count,
                        int64_t room, struct value *value) {
    *value = value_make(domain->type, count);
    if (value->cells)
        return build_cells(builder, domain, value);
    if (!build_items(builder, domain, 0, room, value))
        return false;
    if (domain->graph) {
        shape_graph(value, domain, graph_nodes(domain, builder->scope), builder->draw.shape,
                    builder->random);
        graph_repair(domain, value, (struct range){(int64_t)count, (int64_t)count}, builder->scope);
    }
    return !domain->distinct || replace_repeats(*builder, domain, room, value);
}

// Sorts all scalars as one run, so that a grid rises along its rows and down its columns.
static void sort_cells(const struct domain *domain, struct value *value, bool descending) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    AUTO_FREE int64_t *steps = xcalloc(cells.count, sizeof *steps);
    for (size_t i = 0; i < cells.count; i++)
        steps[i] = cell_get(&cells.items[i]);
    qsort(steps, cells.count, sizeof *steps, compare_cells);
    for (size_t i = 0; i < cells.count; i++)
        cell_set(&cells.items[i], steps[descending ? cells.count - 1 - i : i]);
}

static void apply_order(const struct domain *domain, enum pattern pattern, struct value *value,
                        struct random *random) {
    if (pattern != PATTERN_ASCENDING && pattern != PATTERN_DESCENDING &&
        pattern != PATTERN_NEARLY_ASCENDING)
        return;
    if (domain->item && (domain->item->columns || (domain->distinct && value->items)))
        value_sort(value);
    else
        sort_cells(domain, value, pattern == PATTERN_DESCENDING);
    if (pattern == PATTERN_NEARLY_ASCENDING && value->cells && value->count > 1) {
        int64_t *pair = &value->cells[random_below(random, (int64_t)value->count - 1)],
                first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
}

// A method that may be called now, by the weights; `method_count` if there is none.
static uint32_t draw_method(const struct domain *domain, const int64_t weights[], int64_t held,
                            struct random *random) {
    uint32_t chosen = domain->method_count;
    int64_t total = 0;
    for (uint32_t i = 0; i < domain->method_count; i++) {
        if (held < domain->methods[i].needs)
            continue;
        total += weights[i];
        if (random_below(random, total) < weights[i])
            chosen = i;
    }
    return chosen;
}

// An argument is often one that an earlier call had, since a key that was never stored tests
// little.
static void reuse_argument(const struct value *calls, size_t index, int64_t room,
                           struct value *argument, struct random *random) {
    if (!index || random_below(random, 2))
        return;
    const struct value *call = &calls->items[random_below(random, (int64_t)index)];
    for (size_t i = 0; i < call->count; i++)
        if (call->items[i].type == argument->type && !argument->items &&
            value_total(&call->items[i]) <= room) {
            value_free(argument);
            *argument = value_copy(&call->items[i]);
            if (argument->type->kind == TYPE_STRING && random_below(random, 3) == 0)
                value_resize(argument, random_below(random, (int64_t)argument->count + 1));
            return;
        }
}

// In a chain the first half of the calls fill the object, and the second half ask about it.
static void weigh_methods(const struct domain *domain, enum shape shape, bool is_early,
                          int64_t weights[], struct random *random) {
    for (size_t i = 0; i < domain->method_count; i++) {
        const struct function *method = &domain->methods[i];
        bool fills = method->adds > 0 || (method->result->kind == TYPE_VOID && !method->adds);
        weights[i] = 1 + fills + random_below(random, 3);
        if (shape == SHAPE_CHAIN && fills == is_early)
            weights[i] *= 1000;
    }
}

static bool build_within(const struct domain *domain, const struct draw *draw, int64_t room,
                         struct scope *scope, struct random *random, struct value *value);

// Its sequences share the room evenly.
static bool build_arguments(const struct function *method, const struct draw *draw, int64_t room,
                            struct scope *scope, struct random *random, struct value *calls,
                            size_t index) {
    struct value *call = &calls->items[index];
    int64_t sequences = 0, spare = room - least_call_total(method, scope);
    for (size_t i = 0; i < call->count; i++)
        sequences += method->params[i].type->item != NULL;
    for (size_t i = 0; i < call->count; i++) {
        const struct domain *domain = method->params[i].domain;
        int64_t share = least_total(domain, scope) + MAX(spare, 0) / MAX(sequences, 1);
        if (!build_within(domain, draw, share, scope, random, &call->items[i]))
            return false;
        if (i == 0)
            reuse_argument(calls, index, share, &call->items[i], random);
    }
    return true;
}

static bool build_calls(const struct domain *domain, const struct draw *draw, struct scope *scope,
                        struct random *random, struct value *calls) {
    struct draw each = {.rows = draw->cols, .cols = draw->cols, .values = draw->values};
    bool is_ordered = draw->pattern == PATTERN_ASCENDING || draw->pattern == PATTERN_DESCENDING;
    each.pattern = is_ordered ? PATTERN_UNIFORM : draw->pattern;
    int64_t weights[MAX_METHODS], held = 0, room = domain->total ? domain->total : NO_TOTAL;
    for (size_t i = 0; i < calls->count; i++) {
        if (i == 0 || i == calls->count / 2)
            weigh_methods(domain, draw->shape, i == 0, weights, random);
        uint32_t index = draw_method(domain, weights, held, random);
        if (index == domain->method_count)
            return false;
        const struct function *method = &domain->methods[index];
        held = MAX(held + method->adds, 0);
        struct value *call = &calls->items[i];
        *call = value_make(type_of(TYPE_VOID), method->param_count);
        call->method = index;
        int64_t share = share_of(room, calls->count - i, least_call_total(method, scope),
                                 each.cols.low < each.cols.high);
        if (!build_arguments(method, &each, share, scope, random, calls, i))
            return false;
        // An argument that was cut too short grows again in the repair.
        for (size_t j = 0; j < call->count; j++)
            room -= MAX(value_total(&call->items[j]), least_total(method->params[j].domain, scope));
    }
    return true;
}

static bool build_within(const struct domain *domain, const struct draw *draw, int64_t room,
                         struct scope *scope, struct random *random, struct value *value) {
    // Its items' bounds may depend on its own length.
    if (!domain->methods)
        scope->slots[domain->slot] = domain->length.range.high;
    struct range legal = domain->item ? legal_lengths(domain, scope) : (struct range){1, 1};
    if (legal.low > legal.high)
        return false;
    bool is_nested = domain_is_nested(domain);
    // What is not nested has one row, and a random number is spent on that too.
    if (!is_nested)
        random_next(random);
    if (domain->item && !domain->methods)
        legal = lengths_in(domain, legal, room, scope);
    int64_t count = draw_length(is_nested ? draw->rows : draw->cols, legal, random);
    if (domain->total) {
        count = range_clamp(legal, shape_total(domain, draw, count, random));
        room = MIN(room, domain->total);
    }
    // A tree that is its own mirror image has a root and two equal halves.
    if (domain->type->kind == TYPE_TREE && is_mirrored(draw->pattern) && count % 2 == 0)
        count = range_clamp(legal, count - 1);
    if (domain->methods) {
        *value = value_make(domain->type, count);
        if (!build_calls(domain, draw, scope, random, value))
            return false;
    } else {
        struct value_builder builder = {.draw = *draw, .scope = scope, .random = random};
        scope->slots[domain->slot] = count;
        if (!build_value(&builder, domain, count, room, value))
            return false;
    }
    apply_order(domain, draw->pattern, value, random);
    return param_repair(domain, value, scope);
}

bool build_param(const struct domain *domain, const struct draw *draw, struct scope *scope,
                 struct random *random, struct value *value) {
    return build_within(domain, draw, NO_TOTAL, scope, random, value);
}
