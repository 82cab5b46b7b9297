#include "value/simplify.h"

#include "value/draw.h"
#include "value/rules.h"

enum {
    MAX_PLACES = 8, // at which a run of one length is tried, in a large value
    SMALL_STEPS = 9,
    THOROUGH_ITEMS = 2500,
    MAX_SEQUENCES = 1 + SHOWN_ITEMS,
};

// The sequences of a parameter that can lose items by themselves. The first is the parameter.
struct sequences {
    struct sequence {
        const struct domain *domain;
        struct value *value;
    } items[MAX_SEQUENCES];
    size_t count;
};

void edits_free(struct edits *edits) {
    free(edits->items);
    *edits = (struct edits){0};
}

static void add(struct edits *edits, struct edit edit) {
    *PUSH(edits->items, edits->count) = edit;
}

static bool all_are(const struct cells *cells, int64_t start, int64_t length, int64_t step) {
    for (int64_t i = start; i < start + length; i++)
        if (cell_get(&cells->items[i]) != step)
            return false;
    return true;
}

static bool cells_are_flat(const struct cells *cells) {
    return !cells->count || all_are(cells, 0, (int64_t)cells->count, cell_get(&cells->items[0]));
}

bool value_is_flat(const struct domain *domain, const struct value *value) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    return cells_are_flat(&cells);
}

static void find_sequences(const struct domain *domain, const struct value *value,
                           struct sequences *found) {
    if (!domain->item || found->count == MAX_SEQUENCES)
        return;
    found->items[found->count++] = (struct sequence){domain, (struct value *)value};
    for (size_t i = 0; value->items && !domain->rectangular && i < value->count; i++) {
        const struct value *item = &value->items[i];
        if (!domain->methods)
            find_sequences(domain->item, item, found);
        for (size_t j = 0; domain->methods && j < item->count; j++)
            find_sequences(domain->methods[item->method].params[j].domain, &item->items[j], found);
    }
}

struct drop_plan {
    struct sequences sequences;
    bool is_uniform; // every place gives the same result
    bool is_large;
};

static void list_drops(const struct drop_plan *plan, struct edit edit, size_t count,
                       const struct domain *domain, struct edits *edits) {
    int64_t spare = (int64_t)count - edit.length;
    if (spare < domain->length.range.low)
        return;
    int64_t last = plan->is_uniform ? 0 : spare, stride = edit.length;
    if (plan->is_large)
        stride = MAX(stride, last / MAX_PLACES);
    for (edit.start = 0; edit.start < last; edit.start += stride)
        add(edits, edit);
    edit.start = last;
    add(edits, edit);
}

void list_shape_edits(const struct signature *signature, const struct input *input,
                      struct edits *edits) {
    struct drop_plan plans[COUNT(input->values)];
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        const struct value *value = &input->values[i];
        bool is_regular = domain->rectangular || (value->cells && !value->depths && !value->ring);
        plans[i].sequences.count = 0;
        find_sequences(domain, value, &plans[i].sequences);
        plans[i].is_uniform = is_regular && value_is_flat(domain, value);
        plans[i].is_large = value_size(value) > THOROUGH_ITEMS;
    }
    for (int64_t length = INT64_C(1) << 22; length; length /= 2)
        for (size_t i = 0; i < input->count; i++)
            for (size_t j = 0; j < plans[i].sequences.count; j++) {
                const struct domain *domain = plans[i].sequences.items[j].domain;
                const struct value *value = plans[i].sequences.items[j].value;
                struct edit edit = {
                    .kind = EDIT_DROP_ITEMS, .param = i, .length = length, .operand = (int64_t)j};
                list_drops(&plans[i], edit, value->count, domain, edits);
                edit.kind = EDIT_DROP_COLS;
                if (domain->rectangular && value->count)
                    list_drops(&plans[i], edit, value->items[0].count, domain->item, edits);
            }
}

// The simplest step first, then ever closer to the present one: a binary search in all.
static void list_steps_down(struct edit edit, const struct cell *cell, struct edits *edits) {
    int64_t step = cell_get(cell), unit = cell->domain->unit;
    for (int64_t gap = step - range_clamp(cell->domain->values.range, 0); gap; gap /= 2) {
        // A double is tried without its fraction first.
        edit.operand = (step - gap) / unit * unit;
        if (edit.operand != step - gap)
            add(edits, edit);
        edit.operand = step - gap;
        add(edits, edit);
    }
}

static void list_for_value(const struct domain *domain, const struct value *value, size_t param,
                           struct edits *edits) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    int64_t size = (int64_t)cells.count;
    int64_t simplest = range_clamp(leaf_domain(domain)->values.range, 0);
    struct edit fill = {.kind = EDIT_FILL, .param = param, .length = size, .operand = simplest};
    bool is_flat = cells_are_flat(&cells);
    if (is_flat && size > 1)
        list_steps_down(fill, &cells.items[0], edits);
    if (is_flat && (size > SHOWN_ITEMS || all_are(&cells, 0, size, simplest)))
        return;
    // Halving can miss every failing number, as when only each third one fails.
    for (int64_t step = 1; !domain->item && step <= SMALL_STEPS; step++)
        if (cell_get(&cells.items[0]) > (__int128)simplest + step)
            add(edits,
                (struct edit){
                    .kind = EDIT_FILL, .param = param, .length = 1, .operand = simplest + step});
    static const int64_t divisors[] = {100, 10, 3, 2};
    for (size_t i = 0; i < COUNT(divisors) && size > 1; i++)
        add(edits,
            (struct edit){
                .kind = EDIT_DIVIDE, .param = param, .length = size, .operand = divisors[i]});
    int64_t shortest = size > SHOWN_ITEMS ? size / (2 * MAX_PLACES) : 1;
    for (fill.length = size / 2; fill.length >= shortest; fill.length /= 2)
        for (fill.start = 0; fill.start + fill.length <= size; fill.start += fill.length)
            if (!all_are(&cells, fill.start, fill.length, simplest))
                add(edits, fill);
    fill.length = 1;
    for (fill.start = 0; fill.start < size && size <= SHOWN_ITEMS; fill.start++)
        list_steps_down(fill, &cells.items[fill.start], edits);
}

// The scalars of all parameters, but for sizes.
static struct cells all_cells(const struct signature *signature, const struct input *input) {
    struct cells all = {0};
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        AUTO_CELLS struct cells cells = cells_of(domain, &input->values[i]);
        for (size_t j = 0; j < cells.count && !domain->size_power; j++)
            *PUSH(all.items, all.count) = cells.items[j];
    }
    return all;
}

// A failure may need a target to equal an item or a sum of items, so those must move together.
static void list_joint_edits(const struct signature *signature, const struct input *input,
                             struct edits *edits) {
    AUTO_CELLS struct cells cells = all_cells(signature, input);
    for (int64_t divisor = 10; divisor > 1; divisor--)
        add(edits, (struct edit){.kind = EDIT_DIVIDE_ALL, .operand = divisor});
    for (size_t i = 0; i < cells.count; i++) {
        int64_t step = cell_get(&cells.items[i]);
        size_t earlier = 0;
        for (size_t j = 0; j < i; j++)
            earlier += cell_get(&cells.items[j]) == step;
        if (earlier == 1)
            list_steps_down((struct edit){.kind = EDIT_RENAME, .start = step}, &cells.items[i],
                            edits);
    }
}

void list_value_edits(const struct signature *signature, const struct input *input,
                      struct edits *edits) {
    if (input_size(input) <= SHOWN_ITEMS)
        list_joint_edits(signature, input, edits);
    for (size_t i = 0; i < input->count; i++) {
        if (input->values[i].ring)
            add(edits, (struct edit){.kind = EDIT_OPEN_RING, .param = i});
        list_for_value(input_param(signature, i)->domain, &input->values[i], i, edits);
    }
}

void list_flat_edits(const struct signature *signature, const struct input *input,
                     struct edits *edits) {
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        AUTO_CELLS struct cells cells = cells_of(domain, &input->values[i]);
        if (cells.count <= SHOWN_ITEMS || cells_are_flat(&cells))
            continue;
        struct range range = leaf_domain(domain)->values.range;
        const int64_t fills[] = {range_clamp(range, 0), range.high, range.low};
        for (size_t j = 0; j < COUNT(fills); j++)
            add(edits, (struct edit){.kind = EDIT_FLATTEN,
                                     .param = i,
                                     .length = (int64_t)cells.count,
                                     .operand = fills[j]});
    }
}

// Parameters whose lengths are tied lose the same run, and a number that states the length falls.
static void drop_alongside(const struct signature *signature, const struct edit *edit,
                           struct input *input) {
    const struct domain *own = input_param(signature, edit->param)->domain;
    for (size_t i = 0; i < signature->function.param_count; i++) {
        const struct domain *other = input_param(signature, i)->domain;
        struct value *value = &input->values[i];
        bool is_tied = formula_uses(own->length.low, other->slot) ||
                       formula_uses(other->length.low, own->slot);
        for (size_t slot = 0; slot < own->slot; slot++)
            is_tied |= formula_uses(own->length.low, slot) && formula_uses(other->length.low, slot);
        if (i == edit->param || !is_tied)
            continue;
        if (!other->item)
            cell_set(&(struct cell){value->cells, other}, (__int128)value->cells[0] - edit->length);
        else if ((int64_t)value->count >= edit->start + edit->length)
            value_drop(value, edit->start, edit->length);
    }
}

static void drop(const struct signature *signature, const struct edit *edit, struct input *input) {
    struct value *value = &input->values[edit->param];
    struct sequences sequences = {0};
    find_sequences(input_param(signature, edit->param)->domain, value, &sequences);
    if (sequences.items[edit->operand].value)
        value = sequences.items[edit->operand].value;
    if (edit->kind == EDIT_DROP_COLS) {
        for (size_t row = 0; row < value->count; row++)
            value_drop(&value->items[row], edit->start, edit->length);
        return;
    }
    value_drop(value, edit->start, edit->length);
    if (edit->operand == 0)
        drop_alongside(signature, edit, input);
}

static void change_cells(const struct domain *domain, const struct edit *edit,
                         struct value *value) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    for (int64_t i = edit->start; i < edit->start + edit->length; i++) {
        const struct cell *cell = &cells.items[i];
        int64_t step = edit->operand;
        if (edit->kind == EDIT_DIVIDE) {
            int64_t simplest = range_clamp(cell->domain->values.range, 0);
            step = simplest + (cell_get(cell) - simplest) / edit->operand;
        }
        cell_set(cell, step);
    }
}

static void change_all_cells(const struct signature *signature, const struct edit *edit,
                             struct input *input) {
    AUTO_CELLS struct cells cells = all_cells(signature, input);
    for (const struct cell *cell = cells.items; cell < cells.items + cells.count; cell++) {
        if (edit->kind == EDIT_DIVIDE_ALL)
            cell_set(cell, cell_get(cell) / edit->operand);
        else if (cell_get(cell) == edit->start)
            cell_set(cell, edit->operand);
    }
}

// How far its scalars are from zero. A fraction weighs more than any whole number.
static unsigned __int128 weight_of(const struct domain *domain, const struct value *value) {
    AUTO_CELLS struct cells cells = cells_of(domain, value);
    unsigned __int128 weight = value->ring > 0;
    for (size_t i = 0; i < cells.count; i++) {
        __int128 step = cell_get(&cells.items[i]);
        weight += step < 0 ? -step : step;
        if (cells.items[i].domain->unit > 1 && step % cells.items[i].domain->unit)
            weight += UINT64_MAX;
    }
    return weight;
}

// A repair can undo an edit, so progress is measured: first by size, then by each weight in turn.
static bool is_simpler(const struct signature *signature, const struct input *edited,
                       const struct input *input) {
    if (input_size(edited) != input_size(input))
        return input_size(edited) < input_size(input);
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        unsigned __int128 after = weight_of(domain, &edited->values[i]);
        unsigned __int128 before = weight_of(domain, &input->values[i]);
        if (after != before)
            return after < before;
    }
    return false;
}

// Frees an input that cannot be repaired.
static bool make_legal(const struct signature *signature, struct input *input) {
    if (!signature_has_rules(signature) || input_repair(signature, input))
        return true;
    input_free(input);
    return false;
}

bool edit_apply(const struct signature *signature, const struct input *input,
                const struct edit *edit, struct input *result) {
    const struct domain *domain = input_param(signature, edit->param)->domain;
    *result = input_copy(input);
    bool drops = edit->kind == EDIT_DROP_ITEMS || edit->kind == EDIT_DROP_COLS;
    if (drops)
        drop(signature, edit, result);
    else if (edit->kind == EDIT_OPEN_RING)
        result->values[edit->param].ring = 0;
    else if (edit->kind == EDIT_RENAME || edit->kind == EDIT_DIVIDE_ALL)
        change_all_cells(signature, edit, result);
    else
        change_cells(domain, edit, &result->values[edit->param]);
    if (!make_legal(signature, result))
        return false;
    // An item that is emptied still counts as one, so a drop need not change the size.
    if (drops && !signature_has_rules(signature))
        return true;
    if (edit->kind == EDIT_FLATTEN ? value_is_flat(domain, &result->values[edit->param])
                                   : is_simpler(signature, result, input))
        return true;
    input_free(result);
    return false;
}

bool input_neighbour(const struct signature *signature, const struct input *input,
                     const struct edits *drops, struct random *random, struct input *result) {
    const struct edit *edit = &drops->items[random_below(random, (int64_t)drops->count)];
    if (!edit_apply(signature, input, edit, result))
        return false;
    const struct domain *domain = input_param(signature, edit->param)->domain;
    AUTO_CELLS struct cells old = cells_of(domain, &input->values[edit->param]);
    AUTO_CELLS struct cells cells = cells_of(domain, &result->values[edit->param]);
    for (int64_t changes = 1 + random_below(random, 3); old.count && cells.count && changes;
         changes--) {
        const struct cell *cell = &cells.items[random_below(random, (int64_t)cells.count)];
        __int128 other = cell_get(&old.items[random_below(random, (int64_t)old.count)]);
        cell_set(cell, random_below(random, 2) ? cell_get(cell) + other : other);
    }
    return make_legal(signature, result);
}

static void cut(const struct domain *domain, struct value *value, int64_t side) {
    if (!domain->item)
        return;
    uint32_t ring = value->ring;
    value_resize(value, range_clamp(domain->length.range, MIN(side, (int64_t)value->count)));
    value->ring = MIN(ring, value->count);
    for (size_t i = 0; value->items && !domain->methods && i < value->count; i++)
        cut(domain->item, &value->items[i], side);
}

bool input_corner(const struct signature *signature, const struct input *input, int64_t side,
                  struct input *result) {
    bool only_numbers = true;
    for (size_t i = 0; i < input->count; i++)
        only_numbers &= !input_param(signature, i)->domain->item;
    *result = input_copy(input);
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        struct value *value = &result->values[i];
        cut(domain, value, side);
        if (!only_numbers && !domain->size_power)
            continue;
        const struct cell cell = {value->cells, domain};
        struct range near = range_near_zero(domain->values.range, side - 1);
        if (range_clamp(near, cell_get(&cell)) != cell_get(&cell))
            cell_set(&cell, range_clamp(near, cell_get(&cell)));
    }
    return make_legal(signature, result);
}
