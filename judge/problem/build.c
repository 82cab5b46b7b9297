#include "problem/problem.h"

#include <ctype.h>

#include "base/files.h"

static bool read_each(const struct node *build, const char *key,
                      bool (*add)(struct build_recipe *, const char *, struct error *),
                      struct build_recipe *recipe, struct error *error) {
    struct node node = node_member(build, key);
    AUTO_STRINGS struct strings words = {0};
    if (!read_strings(&node, &words, error))
        return false;
    for (size_t i = 0; i < words.count; i++)
        if (!add(recipe, words.items[i], error))
            return fail_within(error, "%s", node.path);
    return true;
}

static bool read_program_name(const struct node *root, struct build_recipe *recipe,
                              struct error *error) {
    struct node node = node_member(root, "program");
    const char *name;
    if (!node.json)
        return true;
    if (!read_name(&node, ".+-", &name, error))
        return false;
    if (*name == '.')
        return node_fail(&node, error, "a program's name may not start with a dot");
    recipe->program_name = xstrdup(name);
    return true;
}

static bool read_files(const struct node *build, struct problem *problem, struct error *error) {
    struct node provided_node = node_member(build, "provided"),
                files_node = node_member(build, "files");
    AUTO_STRINGS struct strings provided = {0}, required = {0};
    if (!read_strings(&provided_node, &provided, error) ||
        !read_strings(&files_node, &required, error))
        return false;
    for (size_t i = 0; i < provided.count; i++) {
        AUTO_FREE char *path = path_join(problem->folder, provided.items[i]);
        if (!recipe_add_provided(&problem->build, provided.items[i], path, error))
            return fail_within(error, "%s", provided_node.path);
    }
    for (size_t i = 0; i < required.count; i++)
        if (!recipe_require_file(&problem->build, required.items[i], error))
            return fail_within(error, "%s", files_node.path);
    // The provided files decide a grade as much as problem.json does.
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    recipe_digest(&problem->build, &digest);
    problem->key = digest_end(&digest);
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
    if (build.json && !read_object(&build, WORDS(BUILD_KEYS), error))
        return false;
    return read_each(&build, "flags", recipe_add_flag, &problem->build, error) &&
           read_each(&build, "libraries", recipe_add_library, &problem->build, error) &&
           read_program_name(root, &problem->build, error) && read_files(&build, problem, error) &&
           read_languages(root, problem, error) &&
           read_rules(root, problem->languages, &problem->rules, error) &&
           read_rule_files(root, problem->folder, &problem->rules, &problem->key, error);
}
