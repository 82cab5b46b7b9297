#include "problem/problem.h"

#include <ctype.h>

#include "base/files.h"
#include "lang/file_names.h"
#include "lang/make/make.h"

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

static bool read_make(const struct node *root, const struct node *build,
                      struct build_recipe *recipe, struct error *error) {
    struct node node = node_member(build, "make"), flags = node_member(build, "flags");
    const char *target;
    if (!node.json)
        return true;
    if (!read_name(&node, ".+-/", &target, error))
        return false;
    if (!is_plain_path(target) || strchr(".-", *target) || *path_name(target) == '.')
        return node_fail(&node, error, "expected a target, such as \"wish\" or \"bin/wish\"");
    if (flags.json)
        return node_fail(&flags, error, "with build.make, the flags belong in the Makefile");
    if (!json_object_get(root->json, "tests"))
        return node_fail(&node, error, "only a problem with \"tests\" can be built by make");
    for (const char *const *key = WORDS("prompts", "echo"); *key; key++) {
        struct node terminal = node_member(root, *key);
        if (terminal.json && !json_is_false(terminal.json))
            return node_fail(&terminal, error,
                             "this needs the judge's own code in the program, so it cannot go with "
                             "build.make");
    }
    recipe->make_target = xstrdup(target);
    if (!recipe->program_name)
        recipe->program_name = xstrdup(path_name(target));
    return true;
}

// A Makefile can compile in any way that it likes.
static bool check_make(const struct node *root, const struct problem *problem,
                       struct error *error) {
    struct node rules = node_member(root, "rules"), taken = node_member(root, "languages");
    if (problem->languages[LANGUAGE_PYTHON])
        return node_fail(&taken, error, "make builds only C and C++");
    for (size_t i = 0; i < problem->rules.count; i++)
        if (problem->rules.items[i].kind != RULE_STYLE)
            return node_fail(&rules, error,
                             "%s cannot be checked with build.make, since the Makefile decides how "
                             "the program is compiled; only style can",
                             rule_name(problem->rules.items[i].kind));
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
           read_program_name(root, &problem->build, error) &&
           read_make(root, &build, &problem->build, error) && read_files(&build, problem, error) &&
           read_languages(root, problem, error) &&
           read_rules(root, problem->languages, &problem->rules, error) &&
           (!problem->build.make_target || check_make(root, problem, error)) &&
           read_rule_files(root, problem->folder, &problem->rules, &problem->key, error);
}
