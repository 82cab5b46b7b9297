#include "problem/groups.h"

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
