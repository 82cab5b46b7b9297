// What a program reads and prints. docs/problem-format.md has the layouts.
#include <stdio.h>

#include "value/codec.h"

// With the fewest digits that give the same number back.
static void write_real(double real, struct buffer *text) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", real);
    if (strtod(digits, NULL) != real)
        snprintf(digits, sizeof digits, "%.17g", real);
    buffer_add(text, digits);
}

static void write_cells(const struct value *value, bool spells_bools, struct buffer *text) {
    enum type_kind kind = cell_kind(value->type);
    for (size_t i = 0; i < value->count; i++) {
        int64_t cell = value->cells[i];
        if (i && kind != TYPE_CHAR)
            *buffer_extend(text, 1) = ' ';
        if (kind == TYPE_CHAR)
            *buffer_extend(text, 1) = (char)cell;
        else if (kind == TYPE_DOUBLE)
            write_real(cell_to_real(cell), text);
        else if (kind == TYPE_BOOL && spells_bools)
            buffer_add(text, cell ? "true" : "false");
        else
            buffer_add_integer(text, cell);
    }
    buffer_add(text, "\n");
}

static void write_tree(const struct value *tree, struct buffer *text) {
    size_t count;
    AUTO_FREE struct tree_entry *entries = tree_to_entries(tree, &count);
    buffer_printf(text, "%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        buffer_add(text, i ? " " : "");
        if (entries[i].is_null)
            buffer_add(text, "null");
        else
            buffer_add_integer(text, entries[i].number);
    }
    buffer_add(text, "\n");
}

static void write_value(const struct value *value, bool spells_bools, struct buffer *text) {
    enum type_kind kind = value->type->kind;
    if (kind == TYPE_ARRAY || kind == TYPE_LIST)
        buffer_printf(text, "%zu\n", value->count);
    if (kind == TYPE_TREE)
        write_tree(value, text);
    else if (value->cells)
        write_cells(value, spells_bools, text);
    for (size_t i = 0; value->items && i < value->count; i++)
        write_value(&value->items[i], spells_bools, text);
}

static void write_grid(const struct domain *domain, const struct value *grid, struct buffer *text) {
    size_t cols = grid->count ? grid->items[0].count : (size_t)domain->item->length.range.low;
    buffer_printf(text, "%zu %zu\n", grid->count, cols);
    for (size_t row = 0; row < grid->count; row++)
        write_cells(&grid->items[row], false, text);
}

static void write_params(const struct function *function, const struct value values[],
                         struct buffer *text) {
    for (size_t i = 0; i < function->param_count; i++) {
        if (param_is_int_grid(&function->params[i]))
            write_grid(function->params[i].domain, &values[i], text);
        else
            write_value(&values[i], false, text);
        if (param_may_cycle(&function->params[i]))
            buffer_printf(text, "%d\n", (int)list_pos(&values[i]));
    }
}

void input_to_text(const struct signature *signature, const struct input *input,
                   struct buffer *text) {
    write_params(&signature->function, input->values, text);
    if (!signature->method_count)
        return;
    const struct value *calls = &input->values[input->count - 1];
    buffer_printf(text, "%zu\n", calls->count);
    for (const struct value *call = calls->items; call < calls->items + calls->count; call++) {
        const struct function *method = &signature->methods[call->method];
        buffer_printf(text, "%s\n", method->name);
        write_params(method, call->items, text);
    }
}

void answer_to_text(const struct value *answer, struct buffer *text) {
    write_value(answer, true, text);
}
