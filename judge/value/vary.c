#include "value/designs.h"

#include "value/rules.h"

// The item at `to` is still as value_make left it.
static void copy_item(struct value *target, size_t to, const struct value *source, size_t from) {
    if (target->cells)
        target->cells[to] = source->cells[from];
    else
        target->items[to] = value_copy(&source->items[from]);
    if (target->depths)
        target->depths[to] = source->depths[from];
}

static void replace_items(struct value *value, struct value *with) {
    const struct value old = *value;
    *value = *with;
    *with = old;
    value->ring = MIN(old.ring, value->count);
    if (value->depths && value->count)
        tree_settle(value->depths, value->count);
}

void value_rearrange(struct value *value, const size_t places[], size_t count) {
    AUTO_VALUE struct value result = value_make(value->type, count);
    for (size_t i = 0; i < count; i++)
        copy_item(&result, i, value, places[i]);
    replace_items(value, &result);
}

// Puts a run of the donor's items before the item `at`. The donor may be the value itself.
static void insert_run(struct value *value, size_t at, const struct value *donor, size_t start,
                       size_t length) {
    AUTO_VALUE struct value result = value_make(value->type, value->count + length);
    for (size_t i = 0; i < value->count; i++)
        copy_item(&result, i < at ? i : i + length, value, i);
    for (size_t i = 0; i < length; i++)
        copy_item(&result, at + i, donor, start + i);
    replace_items(value, &result);
}

// The ends are where loops go wrong.
static size_t draw_place(size_t count, struct random *random) {
    int64_t choice = random_below(random, 8);
    if (choice < 3)
        return choice ? count - 1 : 0;
    return random_below(random, (int64_t)count);
}

static void change_cells(const struct domain *domain, struct value *value, enum change change,
                         struct range values, struct random *random) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    if (!cells.count)
        return;
    size_t place = draw_place(cells.count, random);
    size_t other = random_below(random, (int64_t)cells.count);
    if (change == CHANGE_SWAP_NEIGHBOURS) {
        place = other;
        while (place + 2 < cells.count && *cells.items[place].at == *cells.items[place + 1].at)
            place++;
        other = MIN(place + 1, cells.count - 1);
    }
    const struct cell *cell = &cells.items[place];
    int64_t step = cell_get(cell);
    if (change == CHANGE_NUDGE) {
        cell_set(cell, (__int128)step + (random_below(random, 2) ? 1 : -1));
    } else if (change == CHANGE_REDRAW) {
        cell_set(cell,
                 random_in(random, random_below(random, 2) ? range_near_zero(values, 9) : values));
    } else {
        cell_set(cell, cell_get(&cells.items[other]));
        if (change != CHANGE_COPY)
            cell_set(&cells.items[other], step);
    }
}

static void change_items(const struct domain *domain, struct value *value, enum change change,
                         const struct value *donor, struct random *random) {
    if (change == CHANGE_SPLICE) {
        size_t at = draw_place(value->count + 1, random);
        size_t start = random_below(random, 2) ? 0 : draw_place(donor->count + 1, random);
        insert_run(value, at, donor, start, donor->count - start);
        return;
    }
    if (!value->count)
        return;
    size_t place = change == CHANGE_TRIM ? value->count - 1 : draw_place(value->count, random);
    bool has_free_rows =
        value->items && !domain->rectangular && !domain->methods && !domain->item->columns;
    if (has_free_rows && random_below(random, 2))
        change_items(domain->item, &value->items[place], change, NULL, random);
    else if (change != CHANGE_REPEAT)
        value_drop(value, place, 1);
    else
        insert_run(value, place, value, place, 1);
}

static bool stays_in_room(const struct domain *domain, const struct draw *room,
                          const struct value *old, const struct value *new) {
    if (domain->item) {
        struct range lengths = domain_is_nested(domain) ? room->rows : room->cols;
        return new->count <= old->count || (int64_t) new->count <= lengths.high;
    }
    int64_t step = cell_to_step(domain, new->cells[0]);
    return new->cells[0] == old->cells[0] || step == range_clamp(room->values, step);
}

static void change_scalar(const struct domain *domain, struct value *value, enum change change,
                          struct range values, struct random *random) {
    const struct cell cell = {value->cells, domain};
    if (change == CHANGE_SPLICE || change == CHANGE_REPEAT)
        cell_set(&cell, (__int128)cell_get(&cell) * (2 + random_below(random, 2)));
    else
        change_cells(domain, value, change == CHANGE_REDRAW ? change : CHANGE_NUDGE, values,
                     random);
}

static void change_one(const struct signature *signature, struct input *input, enum change change,
                       const struct input *donor, const struct draws *room, struct random *random) {
    size_t index = random_below(random, (int64_t)input->count);
    const struct domain *domain = input_param(signature, index)->domain;
    struct value *value = &input->values[index];
    if (change == CHANGE_RELATE)
        relate(signature, index, random_below(random, RELATION_COUNT), random, input);
    else if (!domain->item)
        change_scalar(domain, value, change, room->of[index].values, random);
    else if (change == CHANGE_NUDGE && domain->may_cycle)
        value->ring = draw_place(value->count + 1, random);
    else if (change == CHANGE_DROP || change == CHANGE_TRIM || change == CHANGE_REPEAT ||
             change == CHANGE_SPLICE)
        change_items(domain, value, change, &donor->values[index], random);
    else
        change_cells(domain, value, change, room->of[index].values, random);
}

static void fold(const struct domain *domain, struct value *value, uint64_t kinds) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    for (const struct cell *cell = cells.items; cell < cells.items + cells.count; cell++)
        cell_set(cell, (__int128)range_clamp(cell->domain->values.range, 0) +
                           (uint64_t)cell_get(cell) % kinds);
}

static void change_all(const struct signature *signature, struct input *input, enum change change,
                       const struct input *donor, struct random *random) {
    uint64_t kinds = random_below(random, 3) ? 2 : 3;
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        struct value *value = &input->values[i];
        if (domain->item && change == CHANGE_JOIN)
            insert_run(value, value->count, &donor->values[i], 0, donor->values[i].count);
        else if (domain->item && !domain->graph)
            fold(domain, value, kinds);
    }
}

bool input_vary(const struct signature *signature, const struct input *input, enum change change,
                const struct input *donor, const struct draws *room, struct random *random,
                struct input *result) {
    AUTO_INPUT struct input varied = input_copy(input);
    if (change < CHANGE_JOIN)
        change_one(signature, &varied, change, donor, room, random);
    else
        change_all(signature, &varied, change, donor, random);
    if (!input_repair(signature, &varied) || input_equal(&varied, input))
        return false;
    for (size_t i = 0; i < input->count; i++)
        if (!stays_in_room(input_param(signature, i)->domain, &room->of[i], &input->values[i],
                           &varied.values[i]))
            return false;
    input_move(result, &varied);
    return true;
}
