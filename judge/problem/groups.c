#include "problem/groups.h"

#include <math.h>

#define MAX_POINTS 1000000

// In the order of `enum show`, from SHOW_VERDICTS on.
static const char *const show_names[] = {"verdicts", "one", "all", NULL};

const char *show_name(enum show show) {
    return show_names[show - SHOW_VERDICTS];
}

static bool read_show(const struct node *object, enum show *show, struct error *error) {
    struct node node = node_member(object, "show");
    size_t index;
    if (!node.json)
        return true;
    if (!read_choice(&node, show_names, &index, error))
        return false;
    *show = SHOW_VERDICTS + index;
    return true;
}

bool read_group_options(const struct node *node, struct group *group, struct error *error) {
    struct node points = node_member(node, "points"), scoring_node = node_member(node, "scoring");
    size_t scoring = group->scoring;
    bool has_default = group->is_sample || group->points > 0;
    if ((points.json || !has_default) &&
        !read_number(&points, 0, MAX_POINTS, &group->points, error))
        return false;
    if (group->is_sample && group->points > 0)
        return node_fail(
            &points, error,
            "samples are public and carry no points; rename the folder to score its cases");
    if (!read_optional_choice(&scoring_node, WORDS("all", "each"), &scoring, error))
        return false;
    group->scoring = scoring;
    return read_show(node, &group->show, error);
}

static bool read_folder_group(const struct node *node, const struct strings *names,
                              struct problem *problem, bool listed[], struct error *error) {
    struct node name = node_member(node, "name");
    size_t index;
    if (!read_object(node, WORDS("name", GROUP_OPTION_KEYS), error) ||
        !read_choice(&name, strings_words(names), &index, error))
        return false;
    if (listed[index])
        return node_fail(&name, error, "there is already a group \"%s\"",
                         strings_words(names)[index]);
    listed[index] = true;
    return read_group_options(node, &problem->groups[index], error);
}

bool read_folder_groups(const struct node *root, struct problem *problem, struct error *error) {
    struct node groups = node_member(root, "groups");
    if (!groups.json)
        return true;
    if (!read_array(&groups, MAX_GROUPS, error))
        return false;
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < problem->group_count; i++)
        strings_add(&names, problem->groups[i].name);
    AUTO_FREE bool *listed = xcalloc(problem->group_count, sizeof *listed);
    bool has_points = false;
    for (size_t i = 0; i < json_array_size(groups.json); i++)
        has_points |= json_object_get(json_array_get(groups.json, i), "points") != NULL;
    // Points are stated for every group, or else the cases share them equally.
    for (size_t i = 0; has_points && i < problem->group_count; i++)
        problem->groups[i].points = 0;
    for (size_t i = 0; i < json_array_size(groups.json); i++) {
        struct node group = node_item(&groups, i);
        if (!read_folder_group(&group, &names, problem, listed, error))
            return false;
    }
    for (size_t i = 0; has_points && i < problem->group_count; i++)
        if (!listed[i] && !problem->groups[i].is_sample)
            return node_fail(
                &groups, error,
                "the cases of \"%s\" have no points; add {\"name\": \"%s\", \"points\": N}",
                names.items[i], names.items[i]);
    return true;
}

bool read_default_show(const struct node *root, struct problem *problem, struct error *error) {
    enum show show = SHOW_DEFAULT;
    if (!read_show(root, &show, error))
        return false;
    for (size_t i = 0; i < problem->group_count; i++)
        if (problem->groups[i].show == SHOW_DEFAULT)
            problem->groups[i].show = show;
    return true;
}

void data_node_free(struct data_node *node) {
    if (!node)
        return;
    for (size_t i = 0; i < node->child_count; i++)
        data_node_free(node->children[i]);
    free(node->children);
    free(node->path);
    json_decref(node->settings);
    strings_free(&node->rules.required);
    strings_free(&node->check.flags);
    free(node);
}

bool counts_child(const struct data_node *group, const struct data_node *child) {
    return !group->rules.ignores_sample || !equal(child->path, "sample");
}

double aggregate_scores(const struct group_rules *rules, const double scores[], size_t count) {
    double sum = 0, least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += scores[i];
        least = MIN(least, scores[i]);
        most = MAX(most, scores[i]);
    }
    switch (rules->aggregation) {
    case AGGREGATE_SUM:
        break;
    case AGGREGATE_AVERAGE:
        return sum / (double)count;
    case AGGREGATE_MIN:
        return least;
    case AGGREGATE_MAX:
        return most;
    case AGGREGATE_PASS_FAIL:
        return rules->max_score;
    case AGGREGATE_LEAST_SHARE:
        return rules->max_score * least;
    case AGGREGATE_MEAN_SHARE:
        return least == 1 ? rules->max_score : rules->max_score * sum / (double)count;
    }
    return sum;
}

const struct data_node *find_data_group(const struct data_node *root, const char *path) {
    if (!root->child_count)
        return NULL;
    const struct data_node *found = equal(root->path, path) ? root : NULL;
    for (size_t i = 0; !found && i < root->child_count; i++)
        found = find_data_group(root->children[i], path);
    return found;
}

static struct data_node *add_node(struct data_node *parent, struct data_node node) {
    struct data_node *added = xmalloc(sizeof *added);
    *added = node;
    if (parent)
        *PUSH(parent->children, parent->child_count) = added;
    return added;
}

void plan_flat_scores(struct problem *problem) {
    problem->scores =
        add_node(NULL, (struct data_node){.group = NO_GROUP, .rules.verdict_rule = FIRST_ERROR});
    for (size_t i = 0; i < problem->group_count; i++) {
        const struct group *group = &problem->groups[i];
        const struct group_rules rules = {.aggregation = group->scoring == SCORING_ALL
                                                             ? AGGREGATE_LEAST_SHARE
                                                             : AGGREGATE_MEAN_SHARE,
                                          .verdict_rule = FIRST_ERROR,
                                          .max_score = group->points};
        struct data_node *node =
            add_node(problem->scores, (struct data_node){.group = i, .rules = rules});
        for (size_t j = 0; j < group->case_count; j++)
            add_node(node,
                     (struct data_node){.group = NO_GROUP, .case_index = group->first_case + j});
        problem->max_score += group->points;
    }
}
