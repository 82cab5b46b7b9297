#include "value/domain.h"

static bool is_grid(const struct value *value) {
    if (value->type->depth != 2 || type_is_nested(value->type->item) || !value->count)
        return false;
    for (size_t i = 1; i < value->count; i++)
        if (value->items[i].count != value->items[0].count)
            return false;
    return true;
}

char *value_describe_size(const struct value *value) {
    const char *plural = value->count == 1 ? "" : "s";
    if (type_is_scalar(value->type))
        return xstrdup("");
    if (value->type->kind == TYPE_VOID)
        return xformat("%zu call%s", value->count, plural);
    if (value->type->kind == TYPE_TREE || value->type->kind == TYPE_LIST)
        return xformat("%zu node%s", value->count, plural);
    if (is_grid(value))
        return xformat("%zux%zu", value->count, value->items[0].count);
    return xformat("length %zu", value->count);
}

static void widen_to_cells(const struct value *value, struct range *seen) {
    for (size_t i = 0; i < value->count; i++)
        if (value->cells)
            *seen =
                (struct range){MIN(seen->low, value->cells[i]), MAX(seen->high, value->cells[i])};
        else
            widen_to_cells(&value->items[i], seen);
}

static void describe_cell(const struct type *type, int64_t cell, struct buffer *text) {
    while (type->item)
        type = type->item;
    if (type->kind == TYPE_CHAR)
        buffer_printf(text, cell >= ' ' && cell <= '~' ? "'%c'" : "'\\x%02x'", (int)cell);
    else if (type->kind == TYPE_DOUBLE)
        buffer_printf(text, "%.15g", cell_to_real(cell));
    else
        buffer_add_integer(text, cell);
}

char *value_describe(const struct value *value) {
    AUTO_FREE char *size = value_describe_size(value);
    struct buffer text = {0};
    buffer_add(&text, size);
    uint32_t deepest = 0;
    for (size_t i = 0; value->depths && i < value->count; i++)
        deepest = MAX(deepest, value->depths[i]);
    if (deepest)
        buffer_printf(&text, " on %u levels", deepest + 1);
    if (value->ring)
        buffer_printf(&text, ", the last leading back to node %zu", value->count - value->ring);
    struct range seen = {INT64_MAX, INT64_MIN};
    if (value->type->kind != TYPE_VOID)
        widen_to_cells(value, &seen);
    if (seen.low > seen.high)
        return buffer_take(&text);
    if (*size)
        buffer_add(&text, seen.low == seen.high ? ", all " : ", values from ");
    describe_cell(value->type, seen.low, &text);
    if (seen.low != seen.high) {
        buffer_add(&text, " to ");
        describe_cell(value->type, seen.high, &text);
    }
    return buffer_take(&text);
}

char *input_describe(const struct signature *signature, const struct input *input) {
    struct buffer text = {0};
    for (size_t i = 0; i < input->count; i++) {
        AUTO_FREE char *description = value_describe(&input->values[i]);
        buffer_printf(&text, "%s%s: %s", i ? "; " : "", input_param(signature, i)->name,
                      description);
    }
    return buffer_take(&text);
}

static void describe_end(const struct formula *formula, int64_t end, int64_t unit,
                         struct buffer *text) {
    if (formula)
        buffer_add(text, formula_text(formula));
    else if (unit > 1)
        buffer_printf(text, "%.15g", (double)end / (double)unit);
    else
        buffer_add_integer(text, end);
}

static void describe_bounds(const struct bounds *bounds, int64_t unit, struct buffer *text) {
    AUTO_BUFFER struct buffer low = {0};
    AUTO_BUFFER struct buffer high = {0};
    describe_end(bounds->low, bounds->range.low, unit, &low);
    describe_end(bounds->high, bounds->range.high, unit, &high);
    buffer_add(text, low.data);
    if (!equal(low.data, high.data))
        buffer_printf(text, " to %s", high.data);
}

static void describe_rules(const struct domain *domain, struct buffer *text) {
    static const struct {
        enum graph_rule rule;
        const char *word;
    } graph_words[] = {
        {GRAPH_SIMPLE, "simple"}, {GRAPH_CONNECTED, "connected"}, {GRAPH_ACYCLIC, "acyclic"}};
    if (domain->sorted && domain->type->kind == TYPE_TREE) {
        buffer_add(text, ", a search tree");
        return;
    }
    buffer_add(text, domain->sorted ? ", sorted" : "");
    buffer_add(text, domain->distinct ? ", distinct" : "");
    buffer_add(text, domain->may_cycle ? ", and it may end in a cycle" : "");
    if (domain->total) {
        buffer_add(text, ", at most ");
        buffer_add_integer(text, domain->total);
        buffer_add(text, leaf_domain(domain)->alphabet ? " characters in all" : " items in all");
        buffer_add(text, domain->methods ? " their strings and arrays" : "");
    }
    if (domain->graph)
        buffer_printf(text, ", the edges of %s graph",
                      domain->graph & GRAPH_DIRECTED ? "a directed" : "an undirected");
    for (size_t i = 0; i < COUNT(graph_words); i++)
        if (domain->graph & graph_words[i].rule)
            buffer_printf(text, ", %s", graph_words[i].word);
}

static void describe_domain(const struct domain *domain, struct buffer *text);

static void describe_row(const struct domain *row, struct buffer *text) {
    for (size_t i = 0; i < row->column_count; i++) {
        buffer_add(text, i ? ", " : "each [");
        describe_bounds(&row->columns[i].values, row->columns[i].unit, text);
    }
    if (row->columns) {
        buffer_add(text, "]");
        return;
    }
    describe_bounds(&row->length, 1, text);
    buffer_add(text, " columns, ");
    describe_domain(row->item, text);
    buffer_add(text, row->sorted ? ", each row sorted" : "");
    buffer_add(text, row->distinct ? ", no value twice in a row" : "");
}

static void describe_domain(const struct domain *domain, struct buffer *text) {
    if (domain->alphabet) {
        buffer_printf(text, "characters from \"%s\"", domain->alphabet);
    } else if (domain->type->kind == TYPE_BOOL) {
        buffer_add(text, "true or false");
    } else if (!domain->item) {
        buffer_add(text, "values ");
        describe_bounds(&domain->values, domain->unit, text);
    } else if (domain->methods) {
        describe_bounds(&domain->length, 1, text);
        buffer_add(text, " calls");
    } else if (domain->rectangular) {
        describe_bounds(&domain->length, 1, text);
        buffer_add(text, " rows, ");
        describe_row(domain->item, text);
    } else {
        bool has_nodes = domain->type->kind == TYPE_TREE || domain->type->kind == TYPE_LIST;
        buffer_add(text, has_nodes ? "" : "length ");
        describe_bounds(&domain->length, 1, text);
        buffer_add(text, has_nodes ? " nodes, " : ", ");
        buffer_add(text, domain->item->item ? "each (" : "");
        describe_domain(domain->item, text);
        buffer_add(text, domain->item->item ? ")" : "");
    }
    describe_rules(domain, text);
}

char *domain_describe(const struct domain *domain) {
    struct buffer text = {0};
    describe_domain(domain, &text);
    return buffer_take(&text);
}
