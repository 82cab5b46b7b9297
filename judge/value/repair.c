#include "value/rules.h"

// An item with the place that it had before sorting.
struct ranked {
    int64_t step;
    const struct value *item;
    size_t place;
};

static int compare_ranked(const void *a, const void *b) {
    const struct ranked *x = a, *y = b;
    int order = x->item ? compare_values(x->item, y->item) : compare_cells(&x->step, &y->step);
    return order ? order : (x->place > y->place) - (x->place < y->place);
}

int64_t least_total(const struct domain *domain, const struct scope *scope) {
    int64_t least = domain->item != NULL;
    for (; domain->item; domain = domain->item)
        least = MIN(least * bounds_at(&domain->length, scope).low, MAX_ITEMS + 1);
    return least;
}

int64_t least_call_total(const struct function *method, const struct scope *scope) {
    int64_t least = 0;
    for (size_t i = 0; i < method->param_count; i++)
        least += least_total(method->params[i].domain, scope);
    return least;
}

// The least total of a parameter of that length, on which the length of its items may depend.
static int64_t least_total_at(const struct domain *domain, int64_t length, struct scope scope) {
    if (!domain->methods) {
        scope.slots[domain->slot] = length;
        return length * least_total(domain->item, &scope);
    }
    int64_t least = MAX_ITEMS;
    for (size_t i = 0; i < domain->method_count; i++)
        least = MIN(least, least_call_total(&domain->methods[i], &scope));
    return length * least;
}

static struct range lengths_within_total(const struct domain *domain, struct range lengths,
                                         const struct scope *scope) {
    int64_t fits = lengths.low - 1;
    while (fits < lengths.high) {
        int64_t middle = (fits + lengths.high + 1) / 2;
        if (least_total_at(domain, middle, *scope) <= domain->total)
            fits = middle;
        else
            lengths.high = middle - 1;
    }
    return lengths;
}

struct range legal_lengths(const struct domain *domain, const struct scope *scope) {
    struct range lengths = bounds_at(&domain->length, scope);
    if (domain->total)
        lengths = lengths_within_total(domain, lengths, scope);
    if (domain->graph)
        return graph_edge_counts(domain, lengths, scope);
    if (domain_is_nested(domain) || domain->columns)
        return lengths;
    struct range values = bounds_at(&domain->item->values, scope);
    __int128 choices = (__int128)values.high - values.low + 1;
    if (domain->distinct || choices <= 0)
        lengths.high = (int64_t)MIN(lengths.high, MAX(choices, 0));
    return lengths;
}

// Moves equal cells apart and keeps their order. The range has room for them all.
static void spread_cells(const struct domain *scalar, struct value *value, struct range range) {
    size_t count = value->count;
    AUTO_FREE struct ranked *ranked = xcalloc(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked){.step = cell_to_step(scalar, value->cells[i]), .place = i};
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        int64_t lowest = i ? ranked[i - 1].step + 1 : range.low;
        int64_t highest = range.high - (int64_t)(count - 1 - i);
        ranked[i].step = range_clamp((struct range){lowest, highest}, ranked[i].step);
        value->cells[ranked[i].place] = step_to_cell(scalar, ranked[i].step);
    }
}

void drop_repeats(struct value *value) {
    AUTO_FREE struct ranked *ranked = xcalloc(value->count, sizeof *ranked);
    for (size_t i = 0; i < value->count; i++)
        ranked[i] = (struct ranked){.item = &value->items[i], .place = i};
    qsort(ranked, value->count, sizeof *ranked, compare_ranked);
    for (size_t i = value->count; i-- > 1;)
        if (compare_values(ranked[i].item, ranked[i - 1].item) == 0)
            value_free(&value->items[ranked[i].place]);
    size_t kept = 0;
    for (size_t i = 0; i < value->count; i++)
        if (value->items[i].type)
            value->items[kept++] = value->items[i];
    value->count = kept;
}

static bool repair_cells(const struct domain *domain, struct value *value, struct scope *scope) {
    struct range range = {0};
    for (size_t i = 0; i < value->count; i++) {
        const struct domain *scalar = cell_domain(domain, i);
        if (i == 0 || domain->columns)
            range = bounds_at(&scalar->values, scope);
        if (range.low > range.high)
            return false;
        int64_t step = cell_to_step(scalar, value->cells[i]);
        if (step < range.low || step > range.high)
            value->cells[i] = step_to_cell(scalar, range_clamp(range, step));
        if (domain->columns)
            scope->slots[ROW_SLOTS + i] = value->cells[i];
    }
    if (!domain->distinct || !value->count)
        return true;
    if ((uint64_t)range.high - (uint64_t)range.low < value->count - 1)
        return false;
    spread_cells(domain->item, value, range);
    return true;
}

static bool repair_length(const struct domain *domain, struct value *value, struct scope *scope) {
    if (!value->type)
        *value = value_make(domain->type, !domain->item);
    if (!domain->item)
        return true;
    struct range lengths = legal_lengths(domain, scope);
    if (lengths.low > lengths.high)
        return false;
    // A graph knows better which edges to add or drop.
    if (!domain->graph)
        value_resize(value, range_clamp(lengths, (int64_t)value->count));
    return true;
}

// The value's own length is legal already.
static bool repair_items(const struct domain *domain, struct value *value, struct scope *scope) {
    value->ring = domain->may_cycle ? MIN(value->ring, value->count) : 0;
    if (value->cells && !repair_cells(domain, value, scope))
        return false;
    if (domain->graph)
        graph_repair(domain, value, legal_lengths(domain, scope), scope);
    for (size_t i = 0; value->items && i < value->count; i++) {
        struct value *item = &value->items[i];
        if (!repair_length(domain->item, item, scope))
            return false;
        if (domain->rectangular)
            value_resize(item, value->items[0].count);
        if (!repair_items(domain->item, item, scope))
            return false;
    }
    if (domain->distinct && value->items)
        drop_repeats(value);
    if (domain->sorted)
        value_sort(value);
    return true;
}

// Takes up to `excess` scalars from the end, shortening items before it drops any. Returns how many
// are still too many.
static int64_t trim(const struct domain *domain, struct value *value, int64_t excess,
                    const struct scope *scope) {
    int64_t rows = (int64_t)value->count, least = bounds_at(&domain->length, scope).low;
    int64_t each = domain->rectangular && rows ? (excess + rows - 1) / rows : 0;
    for (size_t i = value->count; value->items && i-- > 0 && (excess > 0 || each > 0);) {
        int64_t wanted = each ? each : excess;
        excess -= wanted - trim(domain->item, &value->items[i], wanted, scope);
    }
    for (; excess > 0 && rows > least; rows--)
        excess -= value->items ? value_total(&value->items[rows - 1]) : 1;
    value_resize(value, rows);
    return excess;
}

static bool repair_call(const struct function *method, struct value *call, struct scope *scope) {
    for (size_t i = 0; i < call->count; i++)
        if (!param_repair(method->params[i].domain, &call->items[i], scope))
            return false;
    return true;
}

// Drops the calls that may not be made, and adds the first that may while there are too few.
static bool repair_calls(const struct domain *domain, struct value *calls, struct scope *scope) {
    struct range lengths = bounds_at(&domain->length, scope);
    size_t kept = 0;
    int64_t held = 0, left = domain->total ? domain->total : INT64_MAX;
    for (size_t i = 0; i < calls->count; i++) {
        struct value call = calls->items[i];
        const struct function *method = &domain->methods[call.method];
        if ((int64_t)kept >= lengths.high || held < method->needs ||
            !repair_call(method, &call, scope) || value_total(&call) > left) {
            value_free(&call);
            continue;
        }
        held = MAX(held + method->adds, 0);
        left -= value_total(&call);
        calls->items[kept++] = call;
    }
    calls->count = kept;
    uint32_t first = 0;
    while (first + 1 < domain->method_count && domain->methods[first].needs)
        first++;
    value_resize(calls, MAX((int64_t)kept, lengths.low));
    bool legal = true;
    for (size_t i = kept; i < calls->count; i++) {
        calls->items[i] = value_make(type_of(TYPE_VOID), domain->methods[first].param_count);
        calls->items[i].method = first;
        legal &= repair_call(&domain->methods[first], &calls->items[i], scope);
    }
    return legal;
}

bool param_repair(const struct domain *domain, struct value *value, struct scope *scope) {
    if (domain->methods)
        return repair_calls(domain, value, scope);
    // Its items' bounds may depend on its own length.
    scope->slots[domain->slot] = domain->length.range.high;
    if (!repair_length(domain, value, scope))
        return false;
    scope_enter(scope, domain, value);
    if (!repair_items(domain, value, scope))
        return false;
    if (domain->total && value_total(value) > domain->total) {
        trim(domain, value, value_total(value) - domain->total, scope);
        scope_enter(scope, domain, value);
        if (!repair_items(domain, value, scope))
            return false;
    }
    scope_enter(scope, domain, value);
    return true;
}

bool input_repair(const struct signature *signature, struct input *input) {
    struct scope scope = {0};
    for (size_t i = 0; i < input->count; i++)
        if (!param_repair(input_param(signature, i)->domain, &input->values[i], &scope))
            return false;
    struct error unused;
    return input_check(signature, input, &unused);
}
