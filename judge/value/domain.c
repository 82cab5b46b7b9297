#include "value/domain.h"

#include <math.h>

static void bounds_free(struct bounds *bounds) {
    formula_free(bounds->low);
    formula_free(bounds->high);
}

static void domain_free(struct domain *domain);

// Frees what the domain holds, and not the domain itself.
static void domain_clear(struct domain *domain) {
    bounds_free(&domain->values);
    bounds_free(&domain->length);
    for (size_t i = 0; i < domain->column_count; i++)
        domain_clear(&domain->columns[i]);
    domain_free(domain->item);
    free(domain->columns);
    free(domain->alphabet);
}

static void domain_free(struct domain *domain) {
    if (domain)
        domain_clear(domain);
    free(domain);
}

static void param_free(struct param *param) {
    free(param->name);
    domain_free(param->domain);
}

static void function_free(struct function *function) {
    for (size_t i = 0; i < function->param_count; i++)
        param_free(&function->params[i]);
    free(function->name);
}

void signature_free(struct signature *signature) {
    function_free(&signature->function);
    for (size_t i = 0; i < signature->method_count; i++)
        function_free(&signature->methods[i]);
    free(signature->methods);
    param_free(&signature->calls);
    *signature = (struct signature){0};
}

struct range bounds_at(const struct bounds *bounds, const struct scope *scope) {
    int64_t low = bounds->low ? formula_value(bounds->low, scope) : INT64_MIN;
    int64_t high = bounds->high ? formula_value(bounds->high, scope) : INT64_MAX;
    return (struct range){MAX(low, bounds->range.low), MIN(high, bounds->range.high)};
}

bool bounds_use(const struct bounds *bounds, size_t slot) {
    return formula_uses(bounds->low, slot) || formula_uses(bounds->high, slot);
}

void scope_enter(struct scope *scope, const struct domain *domain, const struct value *value) {
    if (domain->methods)
        return;
    int64_t *slots = &scope->slots[domain->slot];
    slots[0] = domain->item ? (int64_t)value->count : value->cells[0];
    slots[1] = value->items && value->count ? (int64_t)value->items[0].count : 0;
}

int64_t step_to_cell(const struct domain *scalar, int64_t step) {
    if (scalar->alphabet)
        return scalar->alphabet[step];
    if (scalar->type->kind == TYPE_DOUBLE)
        return real_to_cell((double)step / (double)scalar->unit);
    return step;
}

int64_t cell_to_step(const struct domain *scalar, int64_t cell) {
    if (scalar->alphabet) {
        const char *letter = cell ? strchr(scalar->alphabet, (int)cell) : NULL;
        return letter ? letter - scalar->alphabet : -1;
    }
    if (scalar->type->kind == TYPE_DOUBLE)
        return llround(fmax(-9e18, fmin(cell_to_real(cell) * (double)scalar->unit, 9e18)));
    return cell;
}

const struct domain *cell_domain(const struct domain *domain, size_t index) {
    if (index < domain->column_count)
        return &domain->columns[index];
    return domain->item ? domain->item : domain;
}

const struct domain *leaf_domain(const struct domain *domain) {
    return domain->item ? leaf_domain(domain->item) : domain;
}

bool domain_is_nested(const struct domain *domain) {
    return domain->item && domain->item->item;
}

bool param_is_int_grid(const struct param *param) {
    return param->domain && param->domain->rectangular && param->type->depth == 2 &&
           param->type->item->item->kind == TYPE_INT;
}

bool param_may_cycle(const struct param *param) {
    return param->domain && param->domain->may_cycle;
}

static bool has_rules(const struct domain *domain) {
    if (domain->values.low || domain->values.high || domain->length.low || domain->length.high)
        return true;
    if (domain->sorted || domain->distinct || domain->graph || domain->columns || domain->methods)
        return true;
    return domain->total || domain->may_cycle || (domain->item && has_rules(domain->item));
}

bool signature_has_rules(const struct signature *signature) {
    for (size_t i = 0; i < input_width(signature); i++)
        if (has_rules(input_param(signature, i)->domain))
            return true;
    return false;
}

static void add_cells(const struct domain *domain, const struct value *value, struct cells *cells) {
    for (size_t i = 0; i < value->count; i++) {
        if (value->cells) {
            cells->items[cells->count++] = (struct cell){&value->cells[i], cell_domain(domain, i)};
            continue;
        }
        const struct value *item = &value->items[i];
        if (!domain->methods)
            add_cells(domain->item, item, cells);
        for (size_t j = 0; domain->methods && j < item->count; j++)
            add_cells(domain->methods[item->method].params[j].domain, &item->items[j], cells);
    }
}

struct cells cells_of(const struct domain *domain, const struct value *value) {
    struct cells cells = {.items = xmalloc(value_size(value) * sizeof *cells.items)};
    add_cells(domain, value, &cells);
    return cells;
}

void cells_free(struct cells *cells) {
    free(cells->items);
    *cells = (struct cells){0};
}

int64_t cell_get(const struct cell *cell) {
    return cell_to_step(cell->domain, *cell->at);
}

void cell_set(const struct cell *cell, __int128 step) {
    struct range range = cell->domain->values.range;
    *cell->at = step_to_cell(cell->domain, (int64_t)MAX(range.low, MIN(step, range.high)));
}
