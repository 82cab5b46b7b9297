#include "value/simplify.h"

enum {
    MAX_PLACES = 8, // at which a run of one length is tried, in a large value
    THOROUGH_ITEMS = 2500,
};

void edits_free(struct edits *edits) {
    free(edits->items);
    *edits = (struct edits){0};
}

static void add(struct edits *edits, struct edit edit) {
    *PUSH(edits->items, edits->count) = edit;
}

bool value_is_flat(const struct value *value) {
    for (size_t i = 1; i < value_size(value); i++)
        if (value->items[i] != value->items[0])
            return false;
    return true;
}

static void list_drops(const struct value *value, struct edit edit, int64_t extent, int64_t least,
                       struct edits *edits) {
    if (extent - edit.length < least)
        return;
    // In a flat value every place gives the same result.
    int64_t last = value_is_flat(value) ? 0 : extent - edit.length, stride = edit.length;
    if (value_size(value) > THOROUGH_ITEMS)
        stride = MAX(stride, last / MAX_PLACES);
    for (edit.start = 0; edit.start < last; edit.start += stride)
        add(edits, edit);
    edit.start = last;
    add(edits, edit);
}

void list_shape_edits(const struct signature *signature, const struct input *input,
                      struct edits *edits) {
    for (int64_t length = INT64_C(1) << 22; length; length /= 2)
        for (size_t i = 0; i < input->count; i++) {
            const struct value *value = &input->values[i];
            const struct bounds *bounds = &signature->params[i].bounds;
            list_drops(value, (struct edit){EDIT_DROP_ROWS, i, 0, length, 0}, value->rows,
                       bounds->rows.low, edits);
            list_drops(value, (struct edit){EDIT_DROP_COLS, i, 0, length, 0}, value->cols,
                       bounds->cols.low, edits);
        }
}

// The simplest value first, then ever closer to the present one: a binary search in all.
static void list_steps_down(struct edit edit, int64_t item, int64_t simplest, struct edits *edits) {
    for (int64_t gap = item - simplest; gap; gap /= 2) {
        edit.operand = item - gap;
        add(edits, edit);
    }
}

static bool all_are(const struct value *value, int64_t start, int64_t length, int64_t item) {
    for (int64_t i = start; i < start + length; i++)
        if (value->items[i] != item)
            return false;
    return true;
}

static void list_for_value(const struct value *value, size_t param, int64_t simplest,
                           struct edits *edits) {
    int64_t size = (int64_t)value_size(value);
    if (all_are(value, 0, size, simplest))
        return;
    if (value_is_flat(value) && size > 1)
        list_steps_down((struct edit){EDIT_FILL, param, 0, size, 0}, value->items[0], simplest,
                        edits);
    if (value_is_flat(value) && size > SHOWN_ITEMS)
        return;
    static const int64_t divisors[] = {100, 10, 3, 2};
    for (size_t i = 0; i < COUNT(divisors) && size > 1; i++)
        add(edits, (struct edit){EDIT_DIVIDE, param, 0, size, divisors[i]});
    int64_t shortest = size > SHOWN_ITEMS ? size / (2 * MAX_PLACES) : 1;
    for (int64_t length = size / 2; length >= shortest; length /= 2)
        for (int64_t start = 0; start + length <= size; start += length)
            if (!all_are(value, start, length, simplest))
                add(edits, (struct edit){EDIT_FILL, param, start, length, simplest});
    for (int64_t i = 0; i < size && size <= SHOWN_ITEMS; i++)
        list_steps_down((struct edit){EDIT_FILL, param, i, 1, 0}, value->items[i], simplest, edits);
}

void list_value_edits(const struct signature *signature, const struct input *input,
                      struct edits *edits) {
    for (size_t i = 0; i < input->count; i++)
        list_for_value(&input->values[i], i, range_clamp(signature->params[i].bounds.values, 0),
                       edits);
}

void list_flat_edits(const struct signature *signature, const struct input *input,
                     struct edits *edits) {
    for (size_t i = 0; i < input->count; i++) {
        int64_t size = (int64_t)value_size(&input->values[i]);
        struct range range = signature->params[i].bounds.values;
        const int64_t fills[] = {range_clamp(range, 0), range.high, range.low};
        for (size_t j = 0; j < COUNT(fills); j++)
            if (size > SHOWN_ITEMS && !value_is_flat(&input->values[i]))
                add(edits, (struct edit){EDIT_FILL, i, 0, size, fills[j]});
    }
}

static void drop(struct value *value, const struct edit *edit) {
    bool drops_rows = edit->kind == EDIT_DROP_ROWS;
    int64_t *kept = value->items;
    for (int row = 0; row < value->rows; row++)
        for (int col = 0; col < value->cols; col++) {
            int64_t place = drops_rows ? row : col;
            if (place < edit->start || place >= edit->start + edit->length)
                *kept++ = value->items[(size_t)row * value->cols + col];
        }
    *(drops_rows ? &value->rows : &value->cols) -= (int)edit->length;
}

struct input edit_apply(const struct signature *signature, const struct input *input,
                        const struct edit *edit) {
    struct input edited = input_copy(input);
    struct value *value = &edited.values[edit->param];
    if (edit->kind == EDIT_DROP_ROWS || edit->kind == EDIT_DROP_COLS) {
        drop(value, edit);
        return edited;
    }
    int64_t simplest = range_clamp(signature->params[edit->param].bounds.values, 0);
    for (int64_t *item = value->items + edit->start;
         item < value->items + edit->start + edit->length; item++)
        *item =
            edit->kind == EDIT_FILL ? edit->operand : simplest + (*item - simplest) / edit->operand;
    return edited;
}
