#include "problem/icpc/icpc.h"

#include <math.h>

#include "base/files.h"
#include "base/utf8.h"
#include "problem/text/tests.h"

static struct data_node *node_make(const char *path, json_t *settings) {
    struct data_node *node = xcalloc(1, sizeof *node);
    *node = (struct data_node){.path = xstrdup(path), .settings = settings, .group = NO_GROUP};
    return node;
}

static struct data_node *add_child(struct data_node *group, const char *path) {
    struct data_node *child = node_make(path, inherited_settings(group->settings));
    *PUSH(group->children, group->child_count) = child;
    return child;
}

static bool data_has(const struct package *package, const char *path, const char *ending) {
    AUTO_FREE char *name = xformat("data/%s%s", path, ending);
    return package_has(package, name);
}

static char *data_path(const struct package *package, const char *path, const char *ending) {
    return xformat("%s/data/%s%s", package->root, path, ending);
}

static bool merge_settings(struct package *package, struct data_node *node, const char *ending,
                           struct error *error) {
    AUTO_FREE char *name = xformat("data/%s%s", node->path, ending + !*node->path);
    json_auto_t *own = package_read_yaml(package, name, error);
    if (!own || !check_data_keys(package, own, name, error))
        return false;
    override_settings(node->settings, own);
    return true;
}

static bool read_case(struct package *package, struct data_node *group, const char *path,
                      struct error *error) {
    if (!data_has(package, path, ".ans"))
        return !has_legal_name(path) ||
               fail(error, ERROR_INPUT, "data/%s.in has no answer; add data/%s.ans", path, path);
    return merge_settings(package, add_child(group, path), ".yaml", error);
}

static bool read_group(struct package *package, struct data_node *group, struct error *error);

// A group with no cases is left out.
static bool read_subgroup(struct package *package, struct data_node *parent, const char *path,
                          struct error *error) {
    struct data_node *group = add_child(parent, path);
    if (!read_group(package, group, error))
        return false;
    if (!group->child_count)
        data_node_free(parent->children[--parent->child_count]);
    return true;
}

// The format orders cases and groups by their names without the extension.
static int compare_children(const void *first, const void *second) {
    const struct data_node *const *a = first, *const *b = second;
    return strcmp((*a)->path, (*b)->path);
}

// In the new format, a folder without settings only keeps files in order.
static bool read_folder(struct package *package, struct data_node *group, const char *folder,
                        struct error *error) {
    AUTO_FREE char *place = path_join("data", folder);
    AUTO_STRINGS struct strings names = {0};
    package_list(package, place, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        AUTO_FREE char *whole = data_path(package, path, "");
        const char *dot = strrchr(path, '.');
        AUTO_FREE char *stem = xstrndup(path, dot ? (size_t)(dot - path) : strlen(path));
        bool read = true;
        if (is_folder(whole) && !ends_with(path, ".files")) {
            bool is_group = package->has_legacy_grading ||
                            data_has(package, path, "/testdata.yaml") ||
                            data_has(package, path, "/test_group.yaml");
            read = (is_group ? read_subgroup : read_folder)(package, group, path, error);
        } else if (ends_with(path, ".in")) {
            read = read_case(package, group, stem, error);
        } else if (ends_with(path, ".ans") && starts_with(path, "secret") && has_legal_name(path) &&
                   !data_has(package, stem, ".in")) {
            read = fail(error, ERROR_INPUT, "data/%s has no input; add data/%s.in", path, stem);
        }
        if (!read)
            return false;
    }
    return true;
}

static void find_best_score(struct data_node *group) {
    AUTO_FREE double *scores = xcalloc(group->child_count, sizeof *scores);
    size_t count = 0;
    for (size_t i = 0; i < group->child_count; i++) {
        struct data_node *child = group->children[i];
        if (!child->child_count)
            child->best_score = child->check.worth;
        if (counts_child(group, child))
            scores[count++] = child->best_score;
        else
            child->best_score = 0;
    }
    if (count)
        group->best_score =
            fmin(aggregate_scores(&group->rules, scores, count), group->rules.max_score);
}

static bool read_group(struct package *package, struct data_node *group, struct error *error) {
    if (!merge_settings(package, group, "/testdata.yaml", error) ||
        !merge_settings(package, group, "/test_group.yaml", error))
        return false;
    bool read = *group->path ? read_folder(package, group, group->path, error)
                             : read_subgroup(package, group, "sample", error) &&
                                   read_subgroup(package, group, "secret", error);
    if (!read || !group->child_count)
        return read;
    qsort(group->children, group->child_count, sizeof(struct data_node *), compare_children);
    if (!read_group_rules(package, group, error))
        return fail_within(error, "data/%s", group->path);
    find_best_score(group);
    return true;
}

// A group may be named from data/ or from data/secret/. It is kept as the former.
static bool resolve_requirements(const struct data_node *root, struct data_node *group,
                                 struct error *error) {
    for (size_t i = 0; i < group->rules.required.count; i++) {
        char **name = &group->rules.required.items[i];
        AUTO_FREE char *in_secret = path_join("secret", *name);
        const struct data_node *required = find_data_group(root, *name);
        if (!required)
            required = find_data_group(root, in_secret);
        if (!required && equal(*name, "sample"))
            continue;
        if (!required || !*required->path || strcmp(required->path, group->path) >= 0 ||
            lies_in(group->path, required->path))
            return fail(error, ERROR_INPUT, "data/%s: require_pass: %s is not an earlier group",
                        group->path, *name);
        free(*name);
        *name = xstrdup(required->path);
    }
    for (size_t i = 0; i < group->child_count; i++)
        if (!resolve_requirements(root, group->children[i], error))
            return false;
    return true;
}

// `folder` is the part of the path that the name of the problem's group stands for.
static bool plan_cases(struct problem *problem, struct data_node *node, const char *folder,
                       struct error *error) {
    for (size_t i = 0; i < node->child_count; i++)
        if (!plan_cases(problem, node->children[i], folder, error))
            return false;
    if (node->child_count)
        return true;
    if (problem->case_count == MAX_CASES)
        return fail(error, ERROR_INPUT, "it is over the limit of %d cases", MAX_CASES);
    const struct package *package = problem->package;
    const struct group *group = &problem->groups[problem->group_count - 1];
    node->case_index = problem->case_count;
    AUTO_FREE char *name = utf8_printable(node->path + strlen(folder), false);
    AUTO_FREE char *input = data_path(package, node->path, ".in");
    AUTO_FREE char *answer = data_path(package, node->path, ".ans");
    struct case_plan *plan =
        problem_add_case(problem, xformat("%s%s", group->name, name), input, answer);
    plan->node = node;
    struct node arguments = node_member(&(struct node){.json = node->settings}, "args");
    if (!yaml_words(&arguments, &plan->arguments, error))
        return fail_within(error, "data/%s", node->path);
    if (!data_has(package, node->path, ".files"))
        return true;
    problem->allows_files = plan->has_given_folder = true;
    AUTO_FREE char *given = data_path(package, node->path, ".files");
    AUTO_STRINGS struct strings names = {0};
    if (!list_given_folder(given, &names, error))
        return false;
    case_add_files(plan, CHANNEL_GIVEN_FILE, given, &names);
    return true;
}

// Whether nothing in the group matters any more once one of its cases has failed.
static bool ends_at_failure(const struct data_node *group) {
    for (size_t i = 0; i < group->child_count; i++) {
        const struct data_node *child = group->children[i];
        if (child->child_count && (!ends_at_failure(child) || child->rules.accepts_if_any ||
                                   child->rules.verdict_rule == ALWAYS_ACCEPT))
            return false;
    }
    return group->rules.stops_at_rejection;
}

static bool start_group(struct problem *problem, const struct data_node *node,
                        struct error *error) {
    AUTO_FREE char *name = utf8_printable(path_name(node->path), false);
    bool clashes = strchr(node->path, '/') && is_one_of(name, WORDS("sample", "secret"));
    bool shows_all = false;
    struct node feedback = node_member(&(struct node){.json = node->settings}, "full_feedback");
    if (!yaml_boolean(&feedback, &shows_all, error))
        return fail_within(error, "data/%s", node->path);
    *PUSH(problem->groups, problem->group_count) =
        (struct group){.name = xformat("%s%s", clashes ? "secret-" : "", name),
                       .first_case = problem->case_count,
                       .scoring = ends_at_failure(node) ? SCORING_ALL : SCORING_EACH,
                       .show = shows_all ? SHOW_ALL : SHOW_DEFAULT,
                       .is_sample = equal(node->path, "sample")};
    return true;
}

static bool add_to_group(struct problem *problem, struct data_node *node, const char *folder,
                         struct error *error) {
    node->group = problem->group_count - 1;
    struct group *group = &problem->groups[node->group];
    if (!problem->package->is_scoring)
        group->points = group->is_sample ? 0 : PASS_POINTS;
    else if (isfinite(node->best_score))
        group->points += node->best_score;
    return plan_cases(problem, node, folder, error);
}

static bool plan_whole_group(struct problem *problem, struct data_node *node, struct error *error) {
    return start_group(problem, node, error) && add_to_group(problem, node, node->path, error);
}

// Cases that lie beside the subtasks keep the name "secret".
static bool plan_secret(struct problem *problem, struct data_node *secret, struct error *error) {
    size_t subtasks = 0;
    for (size_t i = 0; i < secret->child_count; i++)
        subtasks += secret->children[i]->child_count > 0;
    if (!problem->package->is_scoring || !subtasks)
        return plan_whole_group(problem, secret, error);
    if (subtasks < secret->child_count && !start_group(problem, secret, error))
        return false;
    for (size_t i = 0; i < secret->child_count; i++)
        if (!secret->children[i]->child_count &&
            !add_to_group(problem, secret->children[i], secret->path, error))
            return false;
    for (size_t i = 0; i < secret->child_count; i++)
        if (secret->children[i]->child_count &&
            !plan_whole_group(problem, secret->children[i], error))
            return false;
    return true;
}

void plan_package_scores(struct problem *problem) {
    const struct package *package = problem->package;
    const struct data_node *root = problem->scores, *secret = find_data_group(root, "secret");
    double stated = (package->has_legacy_grading ? root : secret)->rules.max_score;
    problem->is_pass_fail = !package->is_scoring;
    if (problem->is_pass_fail)
        problem->max_score = PASS_POINTS;
    else if (isfinite(stated))
        problem->max_score = stated;
    else if (isfinite(root->best_score))
        problem->max_score = root->best_score;
}

bool read_data(struct problem *problem, struct error *error) {
    struct package *package = problem->package;
    struct data_node *root = problem->scores = node_make("", root_settings(package));
    if (!find_grading_style(package, error) || !read_group(package, root, error))
        return false;
    if (!root->child_count || !find_data_group(root, "secret"))
        return fail(error, ERROR_INPUT, "data/secret has no cases, such as 1.in with 1.ans");
    struct data_node *secret = root->children[root->child_count - 1];
    if (!resolve_requirements(root, root, error))
        return false;
    if (root->child_count > 1 && !plan_whole_group(problem, root->children[0], error))
        return false;
    return plan_secret(problem, secret, error);
}

static bool add_invalid_inputs(struct package *package, struct data_node *list, const char *folder,
                               const json_t *inherited, struct error *error) {
    AUTO_FREE char *place = path_join("data", folder);
    AUTO_STRINGS struct strings names = {0};
    package_list(package, place, &names);
    struct data_node *group = node_make(folder, inherited_settings(inherited));
    bool read = merge_settings(package, group, "/test_group.yaml", error);
    for (size_t i = 0; read && i < names.count; i++) {
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        AUTO_FREE char *whole = data_path(package, path, "");
        if (is_folder(whole) && !ends_with(path, ".files")) {
            read = add_invalid_inputs(package, list, path, group->settings, error);
        } else if (ends_with(path, ".in")) {
            *strrchr(path, '.') = '\0';
            struct data_node *input = node_make(path, inherited_settings(group->settings));
            *PUSH(list->children, list->child_count) = input;
            read = merge_settings(package, input, ".yaml", error);
        }
    }
    data_node_free(group);
    return read;
}

struct data_node *read_invalid_inputs(const struct problem *problem, struct error *error) {
    struct data_node *list = node_make(INVALID_INPUTS, NULL);
    if (add_invalid_inputs(problem->package, list, INVALID_INPUTS, problem->scores->settings,
                           error))
        return list;
    data_node_free(list);
    return NULL;
}
