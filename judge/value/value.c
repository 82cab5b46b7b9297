#include "value/value.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// A negative double's bits grow as it falls, so all but its sign are inverted.
int64_t real_to_cell(double real) {
    int64_t bits;
    memcpy(&bits, &(double){real == 0 ? 0 : real}, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

double cell_to_real(int64_t cell) {
    double real;
    memcpy(&real, &(int64_t){cell < 0 ? cell ^ INT64_MAX : cell}, sizeof real);
    return real;
}

int compare_cells(const void *a, const void *b) {
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

int compare_values(const void *a, const void *b) {
    const struct value *x = a, *y = b;
    int order = ORDER(x->method, y->method);
    for (size_t i = 0; !order && i < MIN(x->count, y->count); i++) {
        order =
            x->cells ? ORDER(x->cells[i], y->cells[i]) : compare_values(&x->items[i], &y->items[i]);
        if (!order && x->depths)
            order = ORDER(x->depths[i], y->depths[i]);
    }
    if (!order)
        order = ORDER(x->count, y->count);
    return order ? order : ORDER(x->ring, y->ring);
}

struct value value_make(const struct type *type, size_t count) {
    struct value value = {.type = type, .count = count};
    if (type->kind == TYPE_VOID || type_is_nested(type))
        value.items = xcalloc(count, sizeof *value.items);
    else
        value.cells = xcalloc(count, sizeof *value.cells);
    if (type->kind == TYPE_TREE)
        value.depths = xcalloc(count, sizeof *value.depths);
    return value;
}

void value_free(struct value *value) {
    for (size_t i = 0; value->items && i < value->count; i++)
        value_free(&value->items[i]);
    free(value->cells);
    free(value->items);
    free(value->depths);
    *value = (struct value){0};
}

struct value value_copy(const struct value *value) {
    struct value copy = value_make(value->type, value->count);
    copy.method = value->method;
    copy.ring = value->ring;
    if (copy.cells)
        memcpy(copy.cells, value->cells, copy.count * sizeof *copy.cells);
    if (copy.depths)
        memcpy(copy.depths, value->depths, copy.count * sizeof *copy.depths);
    for (size_t i = 0; copy.items && i < copy.count; i++)
        copy.items[i] = value_copy(&value->items[i]);
    return copy;
}

static void close_gap(void *array, size_t size, size_t start, size_t length, size_t count) {
    char *bytes = array;
    if (bytes)
        memmove(bytes + start * size, bytes + (start + length) * size,
                (count - start - length) * size);
}

void value_drop(struct value *value, size_t start, size_t length) {
    for (size_t i = start; value->items && i < start + length; i++)
        value_free(&value->items[i]);
    close_gap(value->cells, sizeof *value->cells, start, length, value->count);
    close_gap(value->items, sizeof *value->items, start, length, value->count);
    close_gap(value->depths, sizeof *value->depths, start, length, value->count);
    size_t ring_start = MAX(value->count - value->ring, start);
    if (start + length > ring_start)
        value->ring -= start + length - ring_start;
    value->count -= length;
    if (value->depths)
        tree_settle(value->depths, value->count);
}

static void *extended(void *array, size_t size, size_t old_count, size_t count) {
    if (!array)
        return NULL;
    char *bytes = xrealloc(array, count * size);
    memset(bytes + old_count * size, 0, (count - old_count) * size);
    return bytes;
}

void value_resize(struct value *value, size_t count) {
    if (count < value->count)
        value_drop(value, count, value->count - count);
    if (count == value->count)
        return;
    value->cells = extended(value->cells, sizeof *value->cells, value->count, count);
    value->items = extended(value->items, sizeof *value->items, value->count, count);
    value->depths = extended(value->depths, sizeof *value->depths, value->count, count);
    value->count = count;
    if (value->depths)
        tree_settle(value->depths, count);
}

void value_sort(struct value *value) {
    if (value->cells)
        qsort(value->cells, value->count, sizeof *value->cells, compare_cells);
    else
        qsort(value->items, value->count, sizeof *value->items, compare_values);
}

size_t value_size(const struct value *value) {
    if (!value->items)
        return value->count;
    size_t size = 0;
    for (size_t i = 0; i < value->count; i++) {
        size_t item = value_size(&value->items[i]);
        size += MAX(item, 1);
    }
    return size;
}

int64_t value_total(const struct value *value) {
    if (!value->items)
        return value->type && value->type->item ? (int64_t)value->count : 0;
    int64_t total = 0;
    for (size_t i = 0; i < value->count; i++)
        total += value_total(&value->items[i]);
    return total;
}

int64_t list_pos(const struct value *list) {
    return list->ring ? (int64_t)(list->count - list->ring) : -1;
}

bool list_set_pos(struct value *list, int64_t pos) {
    if (pos < -1 || pos >= (int64_t)list->count)
        return false;
    list->ring = pos < 0 ? 0 : list->count - pos;
    return true;
}

void input_free(struct input *input) {
    for (size_t i = 0; i < input->count; i++)
        value_free(&input->values[i]);
    *input = (struct input){0};
}

struct input input_copy(const struct input *input) {
    struct input copy = {.count = input->count};
    for (size_t i = 0; i < input->count; i++)
        copy.values[i] = value_copy(&input->values[i]);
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

int compare_inputs(const void *a, const void *b) {
    const struct input *x = a, *y = b;
    size_t x_size = input_size(x), y_size = input_size(y);
    int order = ORDER(x_size, y_size);
    for (size_t i = 0; !order && i < x->count; i++)
        order = compare_values(&x->values[i], &y->values[i]);
    return order;
}

bool input_equal(const struct input *a, const struct input *b) {
    return compare_inputs(a, b) == 0;
}
