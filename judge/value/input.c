#include "value/input.h"

#include <inttypes.h>

struct value value_make(int rows, int cols) {
    return (struct value){rows, cols, xmalloc((size_t)rows * cols * sizeof(int64_t))};
}

size_t value_size(const struct value *value) {
    return (size_t)value->rows * value->cols;
}

void input_free(struct input *input) {
    for (size_t i = 0; i < input->count; i++)
        free(input->values[i].items);
    *input = (struct input){0};
}

struct input input_copy(const struct input *input) {
    struct input copy = {.count = input->count};
    for (size_t i = 0; i < input->count; i++) {
        const struct value *value = &input->values[i];
        copy.values[i] = value_make(value->rows, value->cols);
        memcpy(copy.values[i].items, value->items, value_size(value) * sizeof(int64_t));
    }
    return copy;
}

void input_move(struct input *to, struct input *from) {
    input_free(to);
    *to = *from;
    *from = (struct input){0};
}

size_t input_size(const struct input *input) {
    size_t size = 0;
    for (size_t i = 0; i < input->count; i++)
        size += value_size(&input->values[i]);
    return size;
}

bool input_equal(const struct input *a, const struct input *b) {
    for (size_t i = 0; i < a->count; i++) {
        const struct value *x = &a->values[i], *y = &b->values[i];
        if (x->rows != y->rows || x->cols != y->cols ||
            memcmp(x->items, y->items, value_size(x) * sizeof(int64_t)) != 0)
            return false;
    }
    return true;
}

static bool check(const char *name, const char *what, int64_t number, struct range range,
                  struct error *error) {
    return (number >= range.low && number <= range.high) ||
           fail(error, ERROR_INPUT,
                "%s: %s %" PRId64 " is outside the bounds %" PRId64 " to %" PRId64, name, what,
                number, range.low, range.high);
}

bool input_check(const struct signature *signature, const struct input *input,
                 struct error *error) {
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        const struct value *value = &input->values[i];
        const char *width = param->type->rank == RANK_GRID ? "the column count" : "the length";
        if (!check(param->name, "the row count", value->rows, param->bounds.rows, error) ||
            !check(param->name, width, value->cols, param->bounds.cols, error))
            return false;
        for (size_t j = 0; j < value_size(value); j++)
            if (!check(param->name, "the value", value->items[j], param->bounds.values, error))
                return false;
    }
    return true;
}

static void describe_item(struct buffer *text, const struct param *param, int64_t item) {
    if (param->type->item == ITEM_LETTER)
        buffer_printf(text, "'%c'", param->alphabet[item]);
    else
        buffer_add_integer(text, item);
}

static void describe_items(struct buffer *text, const struct param *param,
                           const struct value *value) {
    struct range seen = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < value_size(value); i++)
        seen = (struct range){MIN(seen.low, value->items[i]), MAX(seen.high, value->items[i])};
    if (param->type->rank != RANK_SCALAR)
        buffer_add(text, seen.low == seen.high ? ", all " : ", values from ");
    describe_item(text, param, seen.low);
    if (seen.low != seen.high) {
        buffer_add(text, " to ");
        describe_item(text, param, seen.high);
    }
}

char *input_describe(const struct signature *signature, const struct input *input) {
    struct buffer text = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        const struct value *value = &input->values[i];
        buffer_printf(&text, "%s%s: ", i ? "; " : "", param->name);
        if (param->type->rank == RANK_GRID)
            buffer_printf(&text, "%dx%d", value->rows, value->cols);
        else if (param->type->rank == RANK_LIST)
            buffer_printf(&text, "length %d", value->cols);
        if (value_size(value))
            describe_items(&text, param, value);
    }
    return buffer_take(&text);
}
