#include "problem/declared/declared.h"

#include <math.h>

#include "problem/declared/search.h"
#include "value/codec.h"

enum {
    // With no more inputs than this, every one is a case.
    FEW_INPUTS = 200,
    SEARCHED_VERSION = 3,
};

static const char *const group_names[] = {"edge", "small", "random", "limit"};

struct planner {
    const struct signature *signature;
    bool has_first_sizes;
};

static bool has_only(const json_t *object, const char *const keys[]) {
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        if (!is_one_of(key, keys))
            return false;
    }
    return true;
}

static bool is_first_release_param(const json_t *param) {
    const char *type = member_string(param, "type");
    if (!is_one_of(type, WORDS("int", "long", "bool", "string", "int[]", "int[][]")) ||
        !has_only(param, WORDS("name", "type", "rows", "cols", "length", "values", "alphabet")))
        return false;
    for (const char *const *key = WORDS("rows", "cols", "length", "values"); *key; key++) {
        const json_t *pair = json_object_get(param, *key);
        if (pair &&
            !(json_is_integer(json_array_get(pair, 0)) && json_is_integer(json_array_get(pair, 1))))
            return false;
    }
    return !json_is_array(json_object_get(param, "alphabet"));
}

// Without "defaults", such a problem has always had the first set, and keeps those cases.
static bool is_first_release_problem(const json_t *document) {
    // Keys such as "show" are not among these, so that adding one leaves the cases as they were.
    bool is_old = is_one_of(member_string(document, "returns"), WORDS("int", "long", "bool"));
    for (const char *const *key = WORDS("defaults", "answer", "validator", "checker", "compare");
         *key; key++)
        is_old &= !json_object_get(document, *key);
    const json_t *params = json_object_get(document, "params");
    for (size_t i = 0; i < json_array_size(params); i++)
        is_old &= is_first_release_param(json_array_get(params, i));
    return is_old;
}

bool read_defaults(const struct node *root, int *version, struct error *error) {
    struct node node = node_member(root, "defaults");
    int64_t number = SEARCHED_VERSION;
    if (node.json && !read_integer(&node, (struct range){1, SEARCHED_VERSION}, &number, error))
        return false;
    *version = (int)number;
    return true;
}

// `judge stress --save` writes these groups into problem.json, so they are spelt as a person
// would: ends by name, and no key that only repeats a default.
static json_t *end_to_json(struct range bounds, int64_t end, int64_t unit) {
    if (end <= bounds.low)
        return json_string("min");
    if (end >= bounds.high)
        return json_string("max");
    return end % unit ? json_real((double)end / (double)unit) : json_integer(end / unit);
}

// NULL for the whole of the bounds.
static json_t *range_to_json(struct range bounds, struct range range, int64_t unit) {
    if (range.low <= bounds.low && range.high >= bounds.high)
        return NULL;
    if (range_clamp(bounds, range.low) == range_clamp(bounds, range.high))
        return end_to_json(bounds, range.low, unit);
    return json_pack("[oo]", end_to_json(bounds, range.low, unit),
                     end_to_json(bounds, range.high, unit));
}

// `scale` is how many items one step along this side adds to a small case.
static json_t *side(struct range bounds, enum case_size size, bool is_rows, int scale) {
    int64_t low = MIN(bounds.low, INT64_MAX - 120);
    struct range range = {low, low};
    switch (size) {
    case LEAST:
        break;
    case NEXT_TO_LEAST:
        range = (struct range){low + 1, low + 1};
        break;
    case TINY:
        range = (struct range){low + 1, low + 3};
        break;
    case SMALL:
        range = (struct range){low + 1, low + 12 / scale};
        break;
    case MEDIUM:
    case CROWDED:
        range = (struct range){MIN(bounds.high / 4, 30 / scale), low + 120 / scale};
        break;
    case ANY_SIZE:
        return NULL;
    default:
        return json_string(size == (is_rows ? ONE_ROW : ONE_COLUMN) ? "min" : "max");
    }
    return range_to_json(bounds, range, 1);
}

static json_t *values(struct range bounds, int64_t unit, enum case_values kind) {
    static const int64_t reaches[] = {
        [ZERO] = 0, [TIES] = 2, [DIGITS] = 9, [TENS] = 30, [HUNDREDS] = 500};
    int64_t third = range_part(bounds, 3);
    switch (kind) {
    case ALL:
        return NULL;
    case LOWEST:
        return json_string("min");
    case HIGHEST:
        return json_string("max");
    case LEAN_LOW:
        return range_to_json(bounds, (struct range){bounds.low, bounds.high - third}, unit);
    case LEAN_HIGH:
        return range_to_json(bounds, (struct range){bounds.low + third, bounds.high}, unit);
    default:
        return range_to_json(bounds, range_near_zero(bounds, reaches[kind] * unit), unit);
    }
}

static void put_sizes(const struct planner *planner, const struct domain *domain,
                      enum case_size size, json_t *draw) {
    struct draw whole = draw_whole(domain);
    if (!domain_is_nested(domain)) {
        put(draw, "length", side(whole.cols, size, false, 1));
        return;
    }
    // Edges and calls have a fixed width, so they are counted as an array's items are.
    bool is_narrow =
        !planner->has_first_sizes && (domain->methods || whole.cols.low == whole.cols.high);
    put(draw, outer_size_key(domain), side(whole.rows, size, true, is_narrow ? 1 : 3));
    if (!is_narrow || whole.cols.low < whole.cols.high)
        put(draw, "cols", side(whole.cols, size == CROWDED ? TINY : size, false, 3));
}

static json_t *draw_to_json(const struct planner *planner, size_t index,
                            const struct default_case *row) {
    const struct domain *domain = input_param(planner->signature, index)->domain;
    const struct domain *leaf = leaf_domain(domain);
    json_t *draw = json_object();
    if (domain->item)
        put_sizes(planner, domain, row->size, draw);
    if (domain->size_power) {
        enum case_size size = row->size == CROWDED ? SMALL : row->size;
        put(draw, "values", side(leaf->values.range, size, true, domain->size_power > 1 ? 3 : 1));
        // The pattern is for items; here it could only pick an end of the range.
        put(draw, "pattern", row->pattern ? json_string(pattern_names[PATTERN_UNIFORM]) : NULL);
    } else if (domain->item || !row->has_free_numbers) {
        put(draw, "values", values(leaf->values.range, leaf->unit, row->values));
    }
    return draw;
}

static json_t *recipe_to_json(const struct planner *planner, const struct default_case *row) {
    const struct signature *signature = planner->signature;
    json_auto_t *params = json_object();
    for (size_t i = 0; i < input_width(signature); i++) {
        json_auto_t *draw = draw_to_json(planner, i, row);
        if (json_object_size(draw))
            json_object_set(params, input_param(signature, i)->name, draw);
    }
    json_t *recipe = json_pack("{ss}", "name", row->name);
    put(recipe, "count", row->count > 1 ? json_integer(row->count) : NULL);
    put(recipe, "pattern", row->pattern ? json_string(pattern_names[row->pattern]) : NULL);
    put(recipe, "shape", row->shape ? json_string(shape_names[row->shape]) : NULL);
    put(recipe, "relation", row->relation ? json_string(relation_names[row->relation]) : NULL);
    const struct param *first = input_param(signature, 0);
    if (input_width(signature) == 1 && holds_numbers(first->domain))
        json_object_update(recipe, json_object_get(params, first->name));
    else if (json_object_size(params))
        json_object_set(recipe, "params", params);
    return recipe;
}

// A case in which one parameter follows `own`, and all the others follow `rest`.
static void add_odd_one(const struct planner *planner, size_t index, struct default_case own,
                        struct default_case rest, json_t *cases) {
    const struct param *param = input_param(planner->signature, index);
    AUTO_FREE char *name = xformat("%.40s-%zu-%s", param->name, index, own.name);
    rest.name = name;
    json_t *recipe = recipe_to_json(planner, &rest);
    json_object_update_missing_new(recipe, json_pack("{s{}}", "params"));
    json_object_set_new(json_object_get(recipe, "params"), param->name,
                        draw_to_json(planner, index, &own));
    json_array_append_new(cases, recipe);
}

// With several parameters, the worst case often has one at its top and the others at their bottom,
// and the forgotten case has one empty beside others that are not.
static void add_opposites(const struct planner *planner, json_t *edge, json_t *limit) {
    static const struct default_case high = {.name = "high", .size = MOST, .values = HIGHEST};
    static const struct default_case low = {.name = "low", .size = MOST, .values = LOWEST};
    static const struct default_case least = {.name = "least", .size = LEAST, .values = DIGITS};
    static const struct default_case small = {.name = "small", .size = SMALL, .values = DIGITS};
    size_t count = input_width(planner->signature), sized = 0;
    for (size_t i = 0; i < count; i++) {
        const struct domain *domain = input_param(planner->signature, i)->domain;
        sized += domain->item || domain->size_power;
    }
    for (size_t i = 0; count > 1 && i < count; i++) {
        add_odd_one(planner, i, high, low, limit);
        add_odd_one(planner, i, low, high, limit);
        if (sized > 1 && input_param(planner->signature, i)->domain->item)
            add_odd_one(planner, i, least, small, edge);
    }
}

static bool is_subject(const struct signature *signature, size_t index,
                       const struct default_case *row) {
    const struct domain *domain = input_param(signature, index)->domain, *innermost = domain;
    while (domain_is_nested(innermost))
        innermost = innermost->item;
    switch (row->subject) {
    case FOR_GRIDS:
        return domain->rectangular && !domain->item->columns;
    case FOR_SEQUENCES:
        return domain->item && !domain->methods && !innermost->columns && !innermost->sorted;
    case FOR_MIXES:
        return can_relate(signature, index, RELATION_SUM);
    case FOR_UNSORTED_TREES:
        return innermost->type->kind == TYPE_TREE && !innermost->sorted;
    case FOR_LINKS:
        return innermost->type->kind == TYPE_TREE || domain->graph;
    case FOR_GRAPHS:
        return domain->graph;
    case FOR_CLASSES:
        return domain->methods;
    case FOR_CYCLES:
        return domain->may_cycle;
    case FOR_TOTALS:
        return domain->total;
    case FOR_RELATION:
        return can_relate(signature, index, row->relation);
    default:
        return true;
    }
}

static void add_cases(const struct planner *planner, const struct default_case table[],
                      const char *group, json_t *cases) {
    for (const struct default_case *row = table; row->group; row++) {
        bool applies = false;
        for (size_t i = 0; equal(row->group, group) && i < input_width(planner->signature); i++)
            applies |= is_subject(planner->signature, i, row);
        if (applies)
            json_array_append_new(cases, recipe_to_json(planner, row));
    }
}

// The groups take a quarter of the inputs each, smallest first. NULL if there are too many.
static json_t *list_every_input(const struct signature *signature) {
    AUTO_FREE struct input *inputs = NULL;
    size_t count = enumerate_inputs(signature, FEW_INPUTS, &inputs);
    if (!count)
        return NULL;
    size_t group_count = count < COUNT(group_names) ? 1 : COUNT(group_names);
    json_t *groups = json_array();
    for (size_t group = 0, i = 0; group < group_count; group++) {
        json_t *cases = json_array();
        for (; i < count * (group + 1) / group_count; i++) {
            AUTO_FREE char *name = xformat("input-%zu", i + 1);
            json_array_append_new(cases, json_pack("{ss so}", "name", name, "input",
                                                   input_to_json(signature, &inputs[i])));
            input_free(&inputs[i]);
        }
        json_array_append_new(groups, json_pack("{ss si so}", "name", group_names[group], "points",
                                                (int)(100 / group_count), "cases", cases));
    }
    return groups;
}

static json_t *default_groups(const struct problem *problem) {
    const struct signature *signature = &problem->signature;
    int version = problem->defaults;
    const struct planner planner = {.signature = signature,
                                    .has_first_sizes = version == 1 ||
                                                       is_first_release_problem(problem->document)};
    // A list of every input is made before a validator could be asked about them.
    json_auto_t *listed = version > 1 && !problem->validator ? list_every_input(signature) : NULL;
    if (listed && !planner.has_first_sizes)
        return json_incref(listed);
    json_t *cases[COUNT(group_names)], *groups = json_array();
    for (size_t i = 0; i < COUNT(group_names); i++) {
        cases[i] = json_array();
        add_cases(&planner, first_cases, group_names[i], cases[i]);
        if (version > 1 && !listed)
            add_cases(&planner, second_cases, group_names[i], cases[i]);
        json_array_append_new(groups, json_pack("{ss si so}", "name", group_names[i], "points", 25,
                                                "cases", cases[i]));
    }
    add_opposites(&planner, cases[0], cases[COUNT(cases) - 1]);
    for (size_t i = 0; version == SEARCHED_VERSION && i < COUNT(group_names); i++) {
        if (listed)
            json_array_extend(cases[i], json_object_get(json_array_get(listed, i), "cases"));
        else
            json_array_append_new(cases[i],
                                  json_pack("{ss si ss}", "name", "found", "count",
                                            (int)search_counts[i], "search", search_names[i]));
    }
    return groups;
}

static double points_of(const json_t *group) {
    return json_number_value(json_object_get(group, "points"));
}

static void set_points(json_t *group, double points) {
    put(group, "points",
        points == floor(points) ? json_integer((json_int_t)points) : json_real(points));
}

static bool has_group(const json_t *groups, const char *name) {
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (equal(member_string(json_array_get(groups, i), "name"), name))
            return true;
    return false;
}

json_t *problem_groups(const struct problem *problem) {
    json_t *groups = json_deep_copy(json_object_get(problem->document, "groups"));
    if (!groups)
        return default_groups(problem);
    size_t own = json_array_size(groups);
    if (!own || !json_object_get(problem->document, "defaults"))
        return groups;
    json_auto_t *defaults = default_groups(problem);
    for (size_t i = 0; i < json_array_size(defaults); i++)
        if (!has_group(groups, member_string(json_array_get(defaults, i), "name")))
            json_array_append(groups, json_array_get(defaults, i));
    size_t added = json_array_size(groups) - own;
    double stated = 0;
    for (size_t i = 0; i < own; i++)
        stated += points_of(json_array_get(groups, i));
    // Where nothing is left of 100, the default groups take half, and the maximum stays.
    bool is_full = stated > 100 - 1e-6;
    for (size_t i = 0; added && i < own + added; i++) {
        json_t *group = json_array_get(groups, i);
        if (i >= own)
            set_points(group, (is_full ? stated / 2 : 100 - stated) / (double)added);
        else if (is_full && points_of(group) > 0)
            set_points(group, points_of(group) / 2);
    }
    return groups;
}
