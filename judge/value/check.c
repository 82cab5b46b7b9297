#include <inttypes.h>

#include "value/rules.h"

static bool check_number(const char *what, int64_t number, struct range range,
                         struct error *error) {
    if (number >= range.low && number <= range.high)
        return true;
    return fail(error, ERROR_INPUT, "%s %" PRId64 " is outside the bounds %" PRId64 " to %" PRId64,
                what, number, range.low, range.high);
}

static bool check_cell(const struct domain *scalar, int64_t cell, struct range range,
                       struct error *error) {
    if (scalar->alphabet)
        return cell_to_step(scalar, cell) >= 0 ||
               fail(error, ERROR_INPUT, "expected letters of its alphabet, \"%s\"",
                    scalar->alphabet);
    if (scalar->type->kind != TYPE_DOUBLE)
        return check_number("the value", cell, range, error);
    int64_t low = step_to_cell(scalar, range.low), high = step_to_cell(scalar, range.high);
    if (cell >= low && cell <= high)
        return true;
    return fail(error, ERROR_INPUT, "the value %.15g is outside the bounds %.15g to %.15g",
                cell_to_real(cell), cell_to_real(low), cell_to_real(high));
}

static bool check_cells(const struct domain *domain, const struct value *value, struct scope *scope,
                        struct error *error) {
    struct range range = {0};
    for (size_t i = 0; i < value->count; i++) {
        const struct domain *scalar = cell_domain(domain, i);
        if (i == 0 || domain->columns)
            range = bounds_at(&scalar->values, scope);
        if (!check_cell(scalar, value->cells[i], range, error))
            return false;
        if (domain->columns)
            scope->slots[ROW_SLOTS + i] = value->cells[i];
    }
    return true;
}

// Compares an item with the one before it.
static int order_at(const struct value *value, size_t index) {
    if (value->cells)
        return compare_cells(&value->cells[index], &value->cells[index - 1]);
    return compare_values(&value->items[index], &value->items[index - 1]);
}

static bool check_order(const struct domain *domain, const struct value *value,
                        struct error *error) {
    for (size_t i = 1; domain->sorted && i < value->count; i++) {
        if (value->depths && value->cells && order_at(value, i) <= 0)
            return fail(error, ERROR_INPUT,
                        "it is not a search tree: %" PRId64 " lies to the left of %" PRId64,
                        value->cells[i - 1], value->cells[i]);
        if (order_at(value, i) < 0)
            return fail(error, ERROR_INPUT, "it is not sorted: item %zu is less than item %zu", i,
                        i - 1);
    }
    if (!domain->distinct)
        return true;
    AUTO_VALUE struct value sorted = value_copy(value);
    value_sort(&sorted);
    for (size_t i = 1; i < sorted.count; i++)
        if (order_at(&sorted, i) == 0)
            return fail(error, ERROR_INPUT, "its items are not distinct");
    return true;
}

static bool check_value(const struct domain *domain, const struct value *value,
                        const char *length_name, struct scope *scope, struct error *error) {
    if (domain->item &&
        !check_number(length_name, (int64_t)value->count, bounds_at(&domain->length, scope), error))
        return false;
    if (!domain_is_nested(domain) && !check_cells(domain, value, scope, error))
        return false;
    const char *item_length_name = domain->rectangular ? "the column count" : "an item's length";
    for (size_t i = 0; domain->item && domain_is_nested(domain) && i < value->count; i++) {
        if (domain->rectangular && value->items[i].count != value->items[0].count)
            return fail(error, ERROR_INPUT, "expected rows of one length");
        if (!check_value(domain->item, &value->items[i], item_length_name, scope, error))
            return false;
    }
    if (value->ring && !domain->may_cycle)
        return fail(error, ERROR_INPUT, "the list has a cycle, which needs \"cycle\": true");
    if (domain->graph && !graph_check(domain, value, scope, error))
        return false;
    return check_order(domain, value, error);
}

static bool check_param(const struct param *param, const struct value *value, struct scope *scope,
                        struct error *error);

static bool check_calls(const struct domain *domain, const struct value *calls, struct scope *scope,
                        struct error *error) {
    if (!check_number("the count", (int64_t)calls->count, bounds_at(&domain->length, scope), error))
        return false;
    int64_t held = 0;
    for (size_t i = 0; i < calls->count; i++) {
        const struct value *call = &calls->items[i];
        const struct function *method = &domain->methods[call->method];
        if (held < method->needs)
            return fail(error, ERROR_INPUT,
                        "call %zu: %s needs %" PRId64 " in the object, which holds %" PRId64, i + 1,
                        method->name, method->needs, held);
        held = MAX(held + method->adds, 0);
        for (size_t j = 0; j < call->count; j++)
            if (!check_param(&method->params[j], &call->items[j], scope, error))
                return fail_within(error, "call %zu", i + 1);
    }
    return true;
}

static bool check_total(const struct domain *domain, const struct value *value,
                        struct error *error) {
    if (!domain->total || value_total(value) <= domain->total)
        return true;
    return fail(error, ERROR_INPUT, "%" PRId64 " items in all are over the \"total\" of %" PRId64,
                value_total(value), domain->total);
}

static bool check_param(const struct param *param, const struct value *value, struct scope *scope,
                        struct error *error) {
    const struct domain *domain = param->domain;
    const char *length_name = domain->rectangular ? "the row count" : "the length";
    scope_enter(scope, domain, value);
    bool legal = domain->methods ? check_calls(domain, value, scope, error)
                                 : check_value(domain, value, length_name, scope, error);
    return (legal && check_total(domain, value, error)) || fail_within(error, "%s", param->name);
}

bool input_check(const struct signature *signature, const struct input *input,
                 struct error *error) {
    struct scope scope = {0};
    for (size_t i = 0; i < input->count; i++)
        if (!check_param(input_param(signature, i), &input->values[i], &scope, error))
            return false;
    return true;
}
