#include "problem/declared/declared.h"

#include <inttypes.h>

#include "problem/declared/search.h"
#include "problem/groups.h"
#include "value/codec.h"

static struct group *add_group(struct problem *problem, const char *name) {
    struct group *group = PUSH(problem->groups, problem->group_count);
    *group = (struct group){.name = xstrdup(name), .first_case = problem->case_count};
    return group;
}

// Adds cases of the latest recipe to the latest group.
static bool add_cases(struct problem *problem, const char *name, int64_t count,
                      struct error *error) {
    if (problem->case_count + count > MAX_CASES)
        return fail(error, ERROR_INPUT, "%s: over the limit of %d cases", name, MAX_CASES);
    const char *group = problem->groups[problem->group_count - 1].name;
    for (int64_t i = 1; i <= count; i++) {
        char *whole =
            count > 1 ? xformat("%s/%s-%" PRId64, group, name, i) : xformat("%s/%s", group, name);
        problem_add_case(problem, whole, NULL, NULL)->recipe = problem->recipe_count - 1;
    }
    return true;
}

static bool read_pinned(const struct node *node, const char *name, struct problem *problem,
                        struct error *error) {
    struct case_recipe *recipe = PUSH(problem->recipes, problem->recipe_count);
    struct node input = node_member(node, "input");
    if (!check_input_keys(&input, &problem->signature, error))
        return false;
    if (!input_from_json(&problem->signature, input.json, &recipe->input, error))
        return fail_within(error, "%s", input.path);
    return add_cases(problem, name, 1, error);
}

static bool read_output(const struct node *node, const struct signature *signature,
                        struct case_recipe *recipe, struct error *error) {
    recipe->has_output = true;
    if (signature->answer == ANSWER_PRINTED) {
        if (!json_is_string(node->json))
            return node_fail(node, error, "expected the printed text, as a string");
        buffer_add(&recipe->output, json_string_value(node->json));
        return true;
    }
    AUTO_VALUE struct value answer = {0};
    if (!answer_from_json(signature, &recipe->input, node->json, &answer, error))
        return fail_within(error, "%s", node->path);
    answer_to_wire(&answer, &recipe->output);
    return true;
}

bool plan_samples(const struct node *root, struct problem *problem, struct error *error) {
    struct node samples = node_member(root, "samples");
    if (!read_array(&samples, MAX_CASES, error))
        return false;
    add_group(problem, "samples")->is_sample = true;
    for (size_t i = 0; i < json_array_size(samples.json); i++) {
        struct node sample = node_item(&samples, i), output = node_member(&sample, "output");
        AUTO_FREE char *name = xformat("%zu", i + 1);
        if (!read_object(&sample, WORDS("input", "output"), error) ||
            !read_pinned(&sample, name, problem, error))
            return false;
        if (!read_output(&output, &problem->signature, &problem->recipes[problem->recipe_count - 1],
                         error))
            return false;
    }
    return true;
}

static bool add_recipe(struct problem *problem, const struct case_recipe *recipe, const char *name,
                       int64_t count, struct error *error) {
    struct case_recipe *added = PUSH(problem->recipes, problem->recipe_count);
    *added = *recipe;
    added->generate = recipe->generate ? xstrdup(recipe->generate) : NULL;
    return add_cases(problem, name, count, error);
}

static bool add_every_shape(struct problem *problem, struct case_recipe recipe, const char *name,
                            int64_t count, struct error *error) {
    const struct signature *signature = &problem->signature;
    size_t sized = 0;
    while (sized + 1 < input_width(signature) && !input_param(signature, sized)->domain->item)
        sized++;
    struct draw *draw = &recipe.draws.of[sized], all = *draw;
    for (int64_t rows = all.rows.low; rows <= all.rows.high; rows++)
        for (int64_t cols = all.cols.low; cols <= all.cols.high; cols++) {
            draw->rows = (struct range){rows, rows};
            draw->cols = (struct range){cols, cols};
            AUTO_FREE char *shaped = xformat("%s-%" PRId64 "x%" PRId64, name, rows, cols);
            if (!add_recipe(problem, &recipe, shaped, count, error))
                return false;
        }
    return true;
}

static bool read_recipe(const struct node *node, const char *name, struct problem *problem,
                        struct error *error) {
    struct node count_node = node_member(node, "count");
    struct node generate = node_member(node, "generate");
    bool every_shape = false;
    int64_t count = 1;
    const char *word = NULL;
    if (count_node.json && !read_integer(&count_node, (struct range){1, MAX_CASES}, &count, error))
        return false;
    if (generate.json && !read_name(&generate, "-", &word, error))
        return false;
    if (word && !problem->generator)
        return node_fail(&generate, error, "the problem has no \"generator\"");
    if (!read_flag(node, "every_shape", &every_shape, error))
        return false;
    struct case_recipe recipe = {.generate = (char *)word};
    struct node search = node_member(node, "search");
    size_t size;
    if (search.json) {
        if (!read_object(node, WORDS("name", "count", "search"), error) ||
            !read_choice(&search, search_names, &size, error))
            return false;
        recipe.search = SEARCH_EDGE + size;
    }
    if (!read_draws(node, &problem->signature, &recipe.draws, error))
        return false;
    return every_shape ? add_every_shape(problem, recipe, name, count, error)
                       : add_recipe(problem, &recipe, name, count, error);
}

static bool read_case(const struct node *node, struct problem *problem, struct error *error) {
    struct node name_node = node_member(node, "name");
    const char *name;
    if (!read_object(node,
                     WORDS("name", "input", "count", "every_shape", "generate", "search", "params",
                           DRAW_KEYS),
                     error) ||
        !read_name(&name_node, "-", &name, error))
        return false;
    if (json_object_get(node->json, "input"))
        return read_object(node, WORDS("name", "input"), error) &&
               read_pinned(node, name, problem, error);
    return read_recipe(node, name, problem, error);
}

static bool read_group(const struct node *node, struct problem *problem, struct error *error) {
    struct node name_node = node_member(node, "name"), cases = node_member(node, "cases");
    const char *name;
    if (!read_object(node, WORDS("name", "cases", GROUP_OPTION_KEYS), error) ||
        !read_name(&name_node, "-", &name, error))
        return false;
    for (size_t i = 0; i < problem->group_count; i++)
        if (equal(problem->groups[i].name, name))
            return node_fail(&name_node, error, "there is already a group \"%s\"", name);
    if (!read_group_options(node, add_group(problem, name), error) ||
        !read_array(&cases, MAX_CASES, error))
        return false;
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

bool plan_groups(const struct node *root, struct problem *problem, struct error *error) {
    struct node groups = node_member(root, "groups");
    json_auto_t *all = problem_groups(problem);
    groups.json = all;
    if (!read_array(&groups, MAX_GROUPS, error))
        return false;
    for (size_t i = 0; i < json_array_size(groups.json); i++) {
        struct node group = node_item(&groups, i);
        if (!read_group(&group, problem, error))
            return false;
    }
    return check_names_differ(problem, error);
}
