#include "value/draw.h"

#define NO_SOURCE SIZE_MAX

static bool can_supply(const struct domain *source, const struct domain *target) {
    if (!source->item || source->methods || source->graph)
        return false;
    if (target->item)
        return source->type == target->type || source->type->item == target->type;
    const struct type *leaf = leaf_domain(source)->type;
    return leaf == target->type || (type_is_integer(leaf) && type_is_integer(target->type));
}

// The first parameter that it can be made from. Of two of one type, the shorter or else the later
// is made from the other.
static size_t source_of(const struct signature *signature, size_t index) {
    const struct domain *target = input_param(signature, index)->domain;
    if (target->size_power || target->graph || target->type->kind == TYPE_BOOL)
        return NO_SOURCE;
    for (size_t i = 0; i < signature->function.param_count; i++) {
        const struct domain *source = input_param(signature, i)->domain;
        int64_t lead = source->length.range.high - target->length.range.high;
        if (source->type == target->type && (lead < 0 || (lead == 0 && i >= index)))
            continue;
        if (can_supply(source, target))
            return i;
    }
    return NO_SOURCE;
}

bool can_relate(const struct signature *signature, size_t index, enum relation relation) {
    size_t source = source_of(signature, index);
    if (relation == RELATION_NONE || source == NO_SOURCE)
        return false;
    const struct type *type = input_param(signature, index)->type;
    if (relation == RELATION_PAIR_SUM || relation == RELATION_SUM)
        return type_is_integer(type);
    if (relation == RELATION_EQUAL || relation == RELATION_SHUFFLED)
        return type == input_param(signature, source)->type;
    return true;
}

// The first and the last are where loops go wrong.
static size_t draw_place(size_t count, struct random *random) {
    int64_t choice = random_below(random, 6);
    if (choice < 2)
        return choice ? count - 1 : 0;
    return random_below(random, (int64_t)count);
}

// The nearest step to one side of an item that no item has.
static __int128 step_between(const struct cells *items, size_t place, struct random *random) {
    AUTO_FREE int64_t *steps = xcalloc(items->count, sizeof *steps);
    for (size_t i = 0; i < items->count; i++)
        steps[i] = cell_get(&items->items[i]);
    qsort(steps, items->count, sizeof *steps, compare_cells);
    int way = random_below(random, 2) ? 1 : -1;
    __int128 step = steps[place];
    for (; place < items->count && (steps[place] - step) * way <= 0; place += way)
        step = (__int128)steps[place] + way;
    return step;
}

// Two items, or else a few, as long as their sum stays in the range.
static __int128 draw_sum(const struct cells *items, enum relation relation, struct range range,
                         struct random *random) {
    int64_t count = (int64_t)items->count, place = (int64_t)draw_place(items->count, random);
    __int128 sum = *items->items[place].at;
    if (relation == RELATION_PAIR_SUM) {
        int64_t other = place + 1 + random_below(random, MAX(count - 1, 1));
        return sum + *items->items[other % count].at;
    }
    for (int64_t left = 1 + random_below(random, MAX(count / 2, 4)); left; left--) {
        __int128 more = sum + *items->items[random_below(random, count)].at;
        if (more >= range.low && more <= range.high)
            sum = more;
    }
    return sum;
}

static void relate_scalar(const struct cells *items, enum relation relation,
                          const struct cell *target, struct random *random) {
    size_t place = draw_place(items->count, random);
    if (relation == RELATION_PRESENT)
        *target->at = *items->items[place].at;
    else if (relation == RELATION_ABSENT)
        cell_set(target, step_between(items, place, random));
    else
        cell_set(target, draw_sum(items, relation, target->domain->values.range, random));
}

static void relate_sequence(const struct value *source, enum relation relation,
                            const struct domain *domain, struct value *target,
                            struct random *random) {
    bool is_item = source->type != target->type;
    size_t length = MIN(target->count, source->count);
    value_free(target);
    *target = value_copy(is_item ? &source->items[draw_place(source->count, random)] : source);
    if (relation == RELATION_SHUFFLED && target->cells)
        shuffle(target->cells, target->count, sizeof *target->cells, random);
    else if (relation == RELATION_SHUFFLED)
        shuffle(target->items, target->count, sizeof *target->items, random);
    if (relation != RELATION_PRESENT && relation != RELATION_ABSENT)
        return;
    if (!is_item && (relation == RELATION_PRESENT || random_below(random, 2))) {
        value_drop(target, 0, draw_place(target->count - length + 1, random));
        value_resize(target, length);
    }
    AUTO_CELLS struct cells cells = cells_of(domain, target);
    if (relation == RELATION_ABSENT && cells.count) {
        const struct cell *cell = &cells.items[draw_place(cells.count, random)];
        __int128 step = cell_get(cell);
        cell_set(cell, step < cell->domain->values.range.high ? step + 1 : step - 1);
    }
}

void relate(const struct signature *signature, size_t index, enum relation relation,
            struct random *random, struct input *input) {
    if (!can_relate(signature, index, relation))
        return;
    size_t from = source_of(signature, index);
    const struct domain *domain = input_param(signature, index)->domain;
    const struct value *source = &input->values[from];
    struct value *target = &input->values[index];
    AUTO_CELLS struct cells items = cells_of(input_param(signature, from)->domain, source);
    if (!items.count)
        return;
    if (domain->item)
        relate_sequence(source, relation, domain, target, random);
    else
        relate_scalar(&items, relation, &(struct cell){target->cells, domain}, random);
}
