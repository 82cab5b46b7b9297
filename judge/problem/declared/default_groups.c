// The groups of a problem that declares none. Each row is relative to the declared bounds, so one
// table serves every signature.
#include "problem/declared/recipes.h"

enum size {
    LEAST,
    NEXT_TO_LEAST,
    TINY,
    SMALL,
    MEDIUM,
    ANY_SIZE,
    ONE_ROW,
    ONE_COLUMN,
    MOST,
};

enum values {
    ALL,
    LOWEST,
    HIGHEST,
    ZERO,
    TIES,
    DIGITS,
    LEAN_LOW,
    LEAN_HIGH,
};

static const struct row {
    const char *group, *name;
    int count;
    enum size size;
    enum values values;
    enum pattern pattern;
} rows[] = {
    {"edge", "least-lowest", 1, LEAST, LOWEST, PATTERN_UNIFORM},
    {"edge", "least-highest", 1, LEAST, HIGHEST, PATTERN_UNIFORM},
    {"edge", "least-zero", 1, LEAST, ZERO, PATTERN_UNIFORM},
    {"edge", "least", 3, LEAST, DIGITS, PATTERN_UNIFORM},
    {"edge", "next-to-least", 4, NEXT_TO_LEAST, TIES, PATTERN_UNIFORM},
    {"edge", "extremes", 4, TINY, ALL, PATTERN_EXTREMES},
    {"edge", "constant", 2, TINY, DIGITS, PATTERN_CONSTANT},
    {"edge", "one-row", 1, ONE_ROW, ALL, PATTERN_UNIFORM},
    {"edge", "one-column", 1, ONE_COLUMN, ALL, PATTERN_UNIFORM},
    {"small", "ties", 8, SMALL, TIES, PATTERN_UNIFORM},
    {"small", "digits", 12, SMALL, DIGITS, PATTERN_UNIFORM},
    {"small", "ascending", 1, SMALL, DIGITS, PATTERN_ASCENDING},
    {"small", "descending", 1, SMALL, DIGITS, PATTERN_DESCENDING},
    {"small", "alternating", 1, SMALL, TIES, PATTERN_ALTERNATING},
    {"random", "short", 4, SMALL, ALL, PATTERN_UNIFORM},
    {"random", "medium", 3, MEDIUM, ALL, PATTERN_UNIFORM},
    {"random", "ties", 2, MEDIUM, TIES, PATTERN_UNIFORM},
    {"random", "lean-low", 2, MEDIUM, LEAN_LOW, PATTERN_UNIFORM},
    {"random", "lean-high", 2, MEDIUM, LEAN_HIGH, PATTERN_UNIFORM},
    {"random", "mostly-low", 1, MEDIUM, ALL, PATTERN_MOSTLY_LOW},
    {"random", "mostly-high", 1, MEDIUM, ALL, PATTERN_MOSTLY_HIGH},
    {"random", "any-size", 2, ANY_SIZE, ALL, PATTERN_UNIFORM},
    {"limit", "uniform", 2, MOST, ALL, PATTERN_UNIFORM},
    {"limit", "lowest", 1, MOST, LOWEST, PATTERN_UNIFORM},
    {"limit", "highest", 1, MOST, HIGHEST, PATTERN_UNIFORM},
    {"limit", "zero", 1, MOST, ZERO, PATTERN_UNIFORM},
    {"limit", "ties", 1, MOST, TIES, PATTERN_UNIFORM},
    {"limit", "lean-low", 1, MOST, LEAN_LOW, PATTERN_UNIFORM},
    {"limit", "lean-high", 1, MOST, LEAN_HIGH, PATTERN_UNIFORM},
    {"limit", "extremes", 1, MOST, ALL, PATTERN_EXTREMES},
    {"limit", "ascending", 1, MOST, ALL, PATTERN_ASCENDING},
    {"limit", "descending", 1, MOST, ALL, PATTERN_DESCENDING},
    {"limit", "alternating", 1, MOST, ALL, PATTERN_ALTERNATING},
};

// `judge stress --save` writes these groups into problem.json, so they are spelt as a person
// would: ends by name, and no key that only repeats a default.
static json_t *end_to_json(struct range bounds, int64_t end) {
    return end <= bounds.low    ? json_string("min")
           : end >= bounds.high ? json_string("max")
                                : json_integer(end);
}

// NULL for the whole of the bounds.
static json_t *range_to_json(struct range bounds, int64_t low, int64_t high) {
    if (low <= bounds.low && high >= bounds.high)
        return NULL;
    if (range_clamp(bounds, low) == range_clamp(bounds, high))
        return end_to_json(bounds, low);
    return json_pack("[oo]", end_to_json(bounds, low), end_to_json(bounds, high));
}

// `scale` is how many items one step along this side adds to a small case.
static json_t *side(struct range bounds, enum size size, bool is_rows, int scale) {
    int64_t low = bounds.low, high = bounds.high;
    switch (size) {
    case LEAST:
        return range_to_json(bounds, low, low);
    case NEXT_TO_LEAST:
        return range_to_json(bounds, low + 1, low + 1);
    case TINY:
        return range_to_json(bounds, low + 1, low + 3);
    case SMALL:
        return range_to_json(bounds, low + 1, low + 12 / scale);
    case MEDIUM:
        return range_to_json(bounds, MIN(high / 4, 30 / scale), low + 120 / scale);
    case ANY_SIZE:
        return NULL;
    default:
        return json_string(size == (is_rows ? ONE_ROW : ONE_COLUMN) ? "min" : "max");
    }
}

static json_t *values(struct range bounds, enum values kind) {
    static const int64_t reaches[] = {[ZERO] = 0, [TIES] = 2, [DIGITS] = 9};
    int64_t third = range_part(bounds, 3);
    switch (kind) {
    case ALL:
        return NULL;
    case LOWEST:
    case HIGHEST:
        return json_string(kind == LOWEST ? "min" : "max");
    case LEAN_LOW:
        return range_to_json(bounds, bounds.low, bounds.high - third);
    case LEAN_HIGH:
        return range_to_json(bounds, bounds.low + third, bounds.high);
    default: {
        struct range near = range_near_zero(bounds, reaches[kind]);
        return range_to_json(bounds, near.low, near.high);
    }
    }
}

static json_t *draw_to_json(const struct param *param, const struct row *row) {
    const struct bounds *bounds = &param->bounds;
    bool is_grid = param->type->rank == RANK_GRID, is_list = param->type->rank == RANK_LIST;
    return json_pack("{so* so* so* so*}", "rows",
                     is_grid ? side(bounds->rows, row->size, true, 3) : NULL, "cols",
                     is_grid ? side(bounds->cols, row->size, false, 3) : NULL, "length",
                     is_list ? side(bounds->cols, row->size, false, 1) : NULL, "values",
                     values(bounds->values, row->values));
}

static json_t *recipe_to_json(const struct signature *signature, const struct row *row) {
    json_auto_t *params = json_object();
    for (size_t i = 0; i < signature->count; i++) {
        json_auto_t *draw = draw_to_json(&signature->params[i], row);
        if (json_object_size(draw))
            json_object_set(params, signature->params[i].name, draw);
    }
    json_t *recipe =
        json_pack("{ss so* ss*}", "name", row->name, "count",
                  row->count > 1 ? json_integer(row->count) : NULL, "pattern",
                  row->pattern == PATTERN_UNIFORM ? NULL : pattern_names[row->pattern]);
    if (signature->count == 1 && signature->params[0].type->item == ITEM_NUMBER)
        json_object_update(recipe, json_object_get(params, signature->params[0].name));
    else if (json_object_size(params))
        json_object_set(recipe, "params", params);
    return recipe;
}

// A case in which one parameter follows `own`, and all the others follow `rest`.
static void add_odd_one(const struct signature *signature, size_t index, struct row own,
                        struct row rest, json_t *cases) {
    const struct param *param = &signature->params[index];
    AUTO_FREE char *name = xformat("%.40s-%zu-%s", param->name, index, own.name);
    rest.name = name;
    json_t *recipe = recipe_to_json(signature, &rest);
    json_object_update_missing_new(recipe, json_pack("{s{}}", "params"));
    json_object_set_new(json_object_get(recipe, "params"), param->name, draw_to_json(param, &own));
    json_array_append_new(cases, recipe);
}

// With several parameters, the worst case often has one at its top and the others at their bottom,
// and the forgotten case has one empty beside others that are not.
static void add_opposites(const struct signature *signature, json_t *edge, json_t *limit) {
    static const struct row high = {NULL, "high", 1, MOST, HIGHEST, PATTERN_UNIFORM},
                            low = {NULL, "low", 1, MOST, LOWEST, PATTERN_UNIFORM},
                            least = {NULL, "least", 1, LEAST, DIGITS, PATTERN_UNIFORM},
                            small = {NULL, "small", 1, SMALL, DIGITS, PATTERN_UNIFORM};
    size_t sized = 0;
    for (size_t i = 0; i < signature->count; i++)
        sized += signature->params[i].type->rank != RANK_SCALAR;
    for (size_t i = 0; signature->count > 1 && i < signature->count; i++) {
        add_odd_one(signature, i, high, low, limit);
        add_odd_one(signature, i, low, high, limit);
        if (sized > 1 && signature->params[i].type->rank != RANK_SCALAR)
            add_odd_one(signature, i, least, small, edge);
    }
}

json_t *default_groups(const struct signature *signature) {
    bool has_grid = false;
    for (size_t i = 0; i < signature->count; i++)
        has_grid |= signature->params[i].type->rank == RANK_GRID;
    json_t *groups = json_array(), *cases = NULL;
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        if (row == rows || !equal(row->group, row[-1].group)) {
            cases = json_array();
            json_array_append_new(
                groups, json_pack("{ss si so}", "name", row->group, "points", 25, "cases", cases));
        }
        if (has_grid || (row->size != ONE_ROW && row->size != ONE_COLUMN))
            json_array_append_new(cases, recipe_to_json(signature, row));
    }
    add_opposites(signature, json_object_get(json_array_get(groups, 0), "cases"), cases);
    return groups;
}
