#include "problem/build.h"

#include <ctype.h>

static bool read_flags(const struct node *build, struct build_recipe *recipe, struct error *error) {
    struct node node = node_member(build, "flags");
    AUTO_STRINGS struct strings flags = {0};
    if (!read_strings(&node, &flags, error))
        return false;
    for (size_t i = 0; i < flags.count; i++)
        if (!recipe_add_flag(recipe, flags.items[i], error))
            return fail_within(error, "%s", node.path);
    return true;
}

static bool read_language(const struct node *node, struct problem *problem, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        strings_add(&names, languages[i].name);
        for (char *at = names.items[i]; *at; at++)
            *at = (char)tolower((unsigned char)*at);
    }
    size_t index;
    if (!read_choice(node, strings_words(&names), &index, error))
        return false;
    problem->languages[index] = true;
    return true;
}

static bool read_languages(const struct node *root, struct problem *problem, struct error *error) {
    struct node node = node_member(root, "languages");
    if (!node.json) {
        problem->languages[LANGUAGE_CPP] = !recipe_is_c_only(&problem->build);
        return true;
    }
    if (!read_array(&node, LANGUAGE_COUNT + 1, error))
        return false;
    memset(problem->languages, 0, sizeof problem->languages);
    for (size_t i = 0; i < json_array_size(node.json); i++) {
        struct node item = node_item(&node, i);
        if (!read_language(&item, problem, error))
            return false;
    }
    return true;
}

bool read_build(const struct node *root, struct problem *problem, struct error *error) {
    struct node build = node_member(root, "build");
    if (build.json && !read_object(&build, WORDS("flags"), error))
        return false;
    return read_flags(&build, &problem->build, error) && read_languages(root, problem, error);
}
