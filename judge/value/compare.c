#include "value/value.h"

#include <math.h>

// Each result of a class is an answer of its own, so the tuple is not a level.
static void sort_down_to(struct value *value, int depth) {
    enum type_kind kind = value->type->kind;
    for (size_t i = 0; depth > 0 && value->items && i < value->count; i++)
        sort_down_to(&value->items[i], kind == TYPE_VOID ? depth : depth - 1);
    if (depth > 0 && (kind == TYPE_ARRAY || kind == TYPE_LIST))
        value_sort(value);
}

static bool cells_match(const struct type *type, int64_t expected, int64_t got,
                        const struct leeway *leeway) {
    if (expected == got || cell_kind(type) != TYPE_DOUBLE)
        return expected == got;
    double right = cell_to_real(expected), error = fabs(cell_to_real(got) - right);
    if (isnan(right))
        return isnan(cell_to_real(got));
    return isfinite(error) &&
           (error <= leeway->absolute || error <= leeway->relative * fabs(right));
}

static bool trees_match(const struct value *expected, const struct value *got, size_t *index) {
    size_t right_count, count;
    AUTO_FREE struct tree_entry *right = tree_to_entries(expected, &right_count);
    AUTO_FREE struct tree_entry *entries = tree_to_entries(got, &count);
    const struct tree_entry null = {.is_null = true};
    for (*index = 0; *index < MAX(right_count, count); ++*index) {
        struct tree_entry a = *index < right_count ? right[*index] : null;
        struct tree_entry b = *index < count ? entries[*index] : null;
        if (a.is_null != b.is_null || a.number != b.number)
            return false;
    }
    return true;
}

static bool match(const struct value *expected, const struct value *got,
                  const struct leeway *leeway, struct item_place *place) {
    if (expected->method != got->method)
        return false;
    if (type_is_scalar(expected->type))
        return cells_match(expected->type, expected->cells[0], got->cells[0], leeway);
    size_t *index = &place->indexes[place->depth++];
    if (expected->depths && !trees_match(expected, got, index))
        return false;
    for (*index = 0; *index < MIN(expected->count, got->count); ++*index) {
        bool same =
            expected->cells
                ? cells_match(expected->type, expected->cells[*index], got->cells[*index], leeway)
                : match(&expected->items[*index], &got->items[*index], leeway, place);
        if (!same)
            return false;
    }
    if (expected->count != got->count)
        return false;
    place->depth--;
    return true;
}

bool values_match(struct value *expected, struct value *got, const struct leeway *leeway,
                  struct item_place *place) {
    sort_down_to(expected, leeway->unordered_depth);
    sort_down_to(got, leeway->unordered_depth);
    place->depth = 0;
    return match(expected, got, leeway, place);
}
