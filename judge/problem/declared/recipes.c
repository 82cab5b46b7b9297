#include "problem/declared/recipes.h"

#include <inttypes.h>

#include "value/codec.h"

#define DRAW_KEYS "rows", "cols", "length", "values", "pattern"
enum {
    MAX_GROUPS = 100,
    MAX_POINTS = 1000000
};

static void add_group(struct problem *problem, const char *name, int points) {
    *PUSH(problem->groups, problem->group_count) =
        (struct group){xstrdup(name), points, problem->case_count, 0};
}

// Adds cases of the latest recipe to the latest group.
static bool add_cases(struct problem *problem, const char *name, int64_t count,
                      struct error *error) {
    if (problem->case_count + count > MAX_CASES)
        return fail(error, ERROR_INPUT, "%s: over the limit of %d cases", name, MAX_CASES);
    struct group *group = &problem->groups[problem->group_count - 1];
    for (int64_t i = 1; i <= count; i++, group->case_count++)
        *PUSH(problem->cases, problem->case_count) =
            (struct case_plan){count > 1 ? xformat("%s/%s-%" PRId64, group->name, name, i)
                                         : xformat("%s/%s", group->name, name),
                               problem->group_count - 1, problem->recipe_count - 1};
    return true;
}

static struct strings param_names(const struct signature *signature) {
    struct strings names = {0};
    for (size_t i = 0; i < signature->count; i++)
        strings_add(&names, signature->params[i].name);
    return names;
}

static bool read_pinned(const struct node *node, const char *name, struct problem *problem,
                        struct error *error) {
    struct recipe *recipe = PUSH(problem->recipes, problem->recipe_count);
    struct node input = node_member(node, "input");
    AUTO_STRINGS struct strings names = param_names(&problem->signature);
    if (!read_object(&input, strings_words(&names), error))
        return false;
    if (!input_from_json(&problem->signature, input.json, &recipe->input, error))
        return fail_within(error, "%s", input.path);
    return add_cases(problem, name, 1, error);
}

static bool read_samples(const struct node *root, struct problem *problem, struct error *error) {
    struct node samples = node_member(root, "samples");
    if (!read_array(&samples, MAX_CASES, error))
        return false;
    add_group(problem, "samples", 0);
    for (size_t i = 0; i < json_array_size(samples.json); i++) {
        struct node sample = node_item(&samples, i), output = node_member(&sample, "output");
        AUTO_FREE char *name = xformat("%zu", i + 1);
        if (!read_object(&sample, WORDS("input", "output"), error) ||
            !read_pinned(&sample, name, problem, error))
            return false;
        struct recipe *recipe = &problem->recipes[problem->recipe_count - 1];
        const struct type *result = problem->signature.result;
        recipe->has_output = answer_from_json(result, output.json, &recipe->output);
        if (!recipe->has_output)
            return node_fail(&output, error, "expected a value of type %s", result->name);
    }
    return true;
}

static bool read_end(const json_t *json, struct range declared, int64_t *end) {
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    *end = equal(word, "min")   ? declared.low
           : equal(word, "max") ? declared.high
                                : json_integer_value(json);
    return json_is_integer(json) || equal(word, "min") || equal(word, "max");
}

// Leaves `range` as it is if the key is absent.
static bool read_range_within(const struct node *object, const char *key, struct range declared,
                              struct range *range, struct error *error) {
    struct node node = node_member(object, key);
    if (!node.json)
        return true;
    bool is_pair = json_array_size(node.json) == 2;
    struct range asked;
    if (!read_end(is_pair ? json_array_get(node.json, 0) : node.json, declared, &asked.low) ||
        !read_end(is_pair ? json_array_get(node.json, 1) : node.json, declared, &asked.high))
        return node_fail(&node, error, "expected a number, \"min\", \"max\", or a pair of them");
    *range = (struct range){MAX(asked.low, declared.low), MIN(asked.high, declared.high)};
    return range->low <= range->high ||
           node_fail(&node, error,
                     "%" PRId64 " to %" PRId64 " holds nothing within the bounds %" PRId64
                     " to %" PRId64,
                     asked.low, asked.high, declared.low, declared.high);
}

static bool read_pattern(const struct node *object, enum pattern *pattern, struct error *error) {
    struct node node = node_member(object, "pattern");
    size_t index = *pattern;
    if (node.json && !read_choice(&node, pattern_names, &index, error))
        return false;
    *pattern = index;
    return true;
}

// A key for one parameter alone hides the recipe's key of that name.
static const struct node *holder(const struct node *own, const struct node *recipe,
                                 const char *key) {
    return json_object_get(own->json, key) ? own : recipe;
}

static bool read_draw(const struct node *recipe, const struct param *param, struct draw *draw,
                      struct error *error) {
    struct node params = node_member(recipe, "params"), own = node_member(&params, param->name);
    const struct bounds *declared = &param->bounds;
    struct bounds *bounds = &draw->bounds;
    *draw = (struct draw){*declared, PATTERN_UNIFORM};
    enum rank rank = param->type->rank;
    const char *width = rank == RANK_GRID ? "cols" : "length";
    // The recipe's own range is for numbers; it would mean little to a bool or a string.
    const struct node *values =
        param->type->item == ITEM_NUMBER ? holder(&own, recipe, "values") : &own;
    return (!own.json || read_object(&own, WORDS(DRAW_KEYS), error)) &&
           (rank != RANK_GRID || read_range_within(holder(&own, recipe, "rows"), "rows",
                                                   declared->rows, &bounds->rows, error)) &&
           (rank == RANK_SCALAR || read_range_within(holder(&own, recipe, width), width,
                                                     declared->cols, &bounds->cols, error)) &&
           read_range_within(values, "values", declared->values, &bounds->values, error) &&
           read_pattern(holder(&own, recipe, "pattern"), &draw->pattern, error);
}

static bool check_size_keys(const struct node *node, const struct signature *signature,
                            struct error *error) {
    static const struct {
        const char *key;
        enum rank rank;
    } size_keys[] = {{"rows", RANK_GRID}, {"cols", RANK_GRID}, {"length", RANK_LIST}};
    struct node params = node_member(node, "params");
    for (size_t k = 0; k < COUNT(size_keys); k++) {
        struct node shared = node_member(node, size_keys[k].key);
        bool used = !shared.json;
        for (size_t i = 0; i < signature->count; i++) {
            struct node own = node_member(&params, signature->params[i].name);
            struct node size = node_member(&own, size_keys[k].key);
            bool fits = signature->params[i].type->rank == size_keys[k].rank;
            if (size.json && !fits)
                return node_fail(&size, error, "this parameter has no such size");
            used |= fits;
        }
        if (!used)
            return node_fail(&shared, error, "no parameter has such a size");
    }
    return true;
}

static bool add_recipe(struct problem *problem, const struct recipe *recipe, const char *name,
                       int64_t count, struct error *error) {
    struct recipe *added = PUSH(problem->recipes, problem->recipe_count);
    *added = *recipe;
    added->generate = recipe->generate ? xstrdup(recipe->generate) : NULL;
    return add_cases(problem, name, count, error);
}

static bool add_every_shape(struct problem *problem, struct recipe recipe, const char *name,
                            int64_t count, struct error *error) {
    const struct signature *signature = &problem->signature;
    size_t sized = 0;
    while (sized + 1 < signature->count && signature->params[sized].type->rank == RANK_SCALAR)
        sized++;
    struct bounds *bounds = &recipe.draws[sized].bounds, all = *bounds;
    for (int64_t rows = all.rows.low; rows <= all.rows.high; rows++)
        for (int64_t cols = all.cols.low; cols <= all.cols.high; cols++) {
            *bounds = (struct bounds){{rows, rows}, {cols, cols}, all.values};
            AUTO_FREE char *shaped = xformat("%s-%" PRId64 "x%" PRId64, name, rows, cols);
            if (!add_recipe(problem, &recipe, shaped, count, error))
                return false;
        }
    return true;
}

static bool read_recipe(const struct node *node, const char *name, struct problem *problem,
                        struct error *error) {
    const struct signature *signature = &problem->signature;
    struct node count_node = node_member(node, "count"), params = node_member(node, "params");
    struct node generate = node_member(node, "generate"), every = node_member(node, "every_shape");
    AUTO_STRINGS struct strings names = param_names(signature);
    int64_t count = 1;
    const char *word = NULL;
    if ((count_node.json &&
         !read_integer(&count_node, (struct range){1, MAX_CASES}, &count, error)) ||
        (params.json && !read_object(&params, strings_words(&names), error)) ||
        (generate.json && !read_name(&generate, "-", &word, error)) ||
        !check_size_keys(node, signature, error))
        return false;
    if (word && !problem->generator)
        return node_fail(&generate, error, "the problem has no \"generator\"");
    if (every.json && !json_is_boolean(every.json))
        return node_fail(&every, error, "expected true or false");
    struct recipe recipe = {.generate = (char *)word};
    for (size_t i = 0; i < signature->count; i++)
        if (!read_draw(node, &signature->params[i], &recipe.draws[i], error))
            return false;
    return json_is_true(every.json) ? add_every_shape(problem, recipe, name, count, error)
                                    : add_recipe(problem, &recipe, name, count, error);
}

static bool read_case(const struct node *node, struct problem *problem, struct error *error) {
    struct node name_node = node_member(node, "name");
    const char *name;
    if (!read_object(
            node, WORDS("name", "input", "count", "every_shape", "generate", "params", DRAW_KEYS),
            error) ||
        !read_name(&name_node, "-", &name, error))
        return false;
    if (json_object_get(node->json, "input"))
        return read_object(node, WORDS("name", "input"), error) &&
               read_pinned(node, name, problem, error);
    return read_recipe(node, name, problem, error);
}

static bool read_group(const struct node *node, struct problem *problem, struct error *error) {
    struct node name_node = node_member(node, "name"), points_node = node_member(node, "points");
    struct node cases = node_member(node, "cases");
    const char *name;
    int64_t points;
    if (!read_object(node, WORDS("name", "points", "cases"), error) ||
        !read_name(&name_node, "-", &name, error) ||
        !read_integer(&points_node, (struct range){0, MAX_POINTS}, &points, error) ||
        !read_array(&cases, MAX_CASES, error))
        return false;
    for (size_t i = 0; i < problem->group_count; i++)
        if (equal(problem->groups[i].name, name))
            return node_fail(&name_node, error, "there is already a group \"%s\"", name);
    add_group(problem, name, (int)points);
    for (size_t i = 0; i < json_array_size(cases.json); i++) {
        struct node entry = node_item(&cases, i);
        if (!read_case(&entry, problem, error))
            return false;
    }
    return true;
}

static bool check_names_differ(const struct problem *problem, struct error *error) {
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < problem->case_count; i++) {
        const char *name = problem->cases[i].name;
        if (json_object_get(seen, name))
            return fail(error, ERROR_INPUT, "groups: two cases are named %s", name);
        json_object_set_new(seen, name, json_true());
    }
    return true;
}

bool plan_cases(const struct node *root, struct problem *problem, struct error *error) {
    struct node groups = node_member(root, "groups");
    json_auto_t *defaults = groups.json ? NULL : default_groups(&problem->signature);
    if (defaults)
        groups.json = defaults;
    if (!read_samples(root, problem, error) || !read_array(&groups, MAX_GROUPS, error))
        return false;
    for (size_t i = 0; i < json_array_size(groups.json); i++) {
        struct node group = node_item(&groups, i);
        if (!read_group(&group, problem, error))
            return false;
    }
    return check_names_differ(problem, error);
}

void plan_free(struct problem *problem) {
    for (size_t i = 0; i < problem->group_count; i++)
        free(problem->groups[i].name);
    for (size_t i = 0; i < problem->case_count; i++)
        free(problem->cases[i].name);
    for (size_t i = 0; i < problem->recipe_count; i++) {
        input_free(&problem->recipes[i].input);
        free(problem->recipes[i].generate);
    }
    free(problem->groups);
    free(problem->cases);
    free(problem->recipes);
}
