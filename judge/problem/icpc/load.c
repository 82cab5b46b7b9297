#include "problem/icpc/icpc.h"

#include "base/files.h"
#include "lang/file_names.h"
#include "problem/checker_program.h"
#include "problem/programs.h"
#include "problem/text/tests.h"

// output_validator/ is the program itself, unless all that it holds is a folder.
static void list_validators(const struct package *package, struct strings *paths) {
    if (!package_has(package, "output_validator")) {
        package_list_programs(package, "output_validators", paths);
        return;
    }
    AUTO_STRINGS struct strings inner = {0};
    package_list_programs(package, "output_validator", &inner);
    if (inner.count == 1 && is_folder(inner.items[0]))
        strings_add(paths, inner.items[0]);
    else
        strings_take(paths, path_join(package->root, "output_validator"));
}

static bool read_validators(struct problem *problem, struct error *error) {
    const struct package *package = problem->package;
    if (!package->has_validator)
        return true;
    AUTO_STRINGS struct strings paths = {0};
    list_validators(package, &paths);
    if (!paths.count || (package->is_interactive && paths.count > 1))
        return fail(error, ERROR_INPUT, "it needs one output validator, and %s/ holds %zu",
                    package->is_legacy ? "output_validators" : "output_validator", paths.count);
    struct checker_program **list =
        package->is_interactive ? &problem->interactor : &problem->checker_program;
    for (size_t i = 0; i < paths.count; i++) {
        struct checker_program *validator =
            checker_program_add(list, paths.items[i], paths.items[i] + strlen(package->root) + 1,
                                problem->constants, &problem->key, error);
        if (!validator)
            return false;
        validator->limits = package->validator_limits;
        build_as_package_does(problem, &validator->recipe);
    }
    return true;
}

static bool read_included(struct problem *problem, struct error *error) {
    const struct package *package = problem->package;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        AUTO_FREE char *own = path_join("include", languages[i].package_code);
        bool has_own = package->is_legacy || package_has(package, own);
        AUTO_FREE char *folder = path_join(package->root, has_own ? own : "include/default");
        if (!is_folder(folder))
            continue;
        if (!add_program_files(folder, problem->constants, &problem->build.included[i], error) ||
            !add_data_files(folder, problem->constants, &problem->build.data[i], &problem->key,
                            error))
            return false;
        problem->allows_files |= problem->build.data[i].count > 0;
    }
    return true;
}

static void digest_json(struct digest *digest, const json_t *json) {
    AUTO_FREE char *text = json_dumps(json, JSON_COMPACT | JSON_SORT_KEYS);
    digest_string(digest, text ? text : "");
}

static void digest_tree(struct digest *digest, const struct data_node *node) {
    digest_string(digest, node->path);
    digest_json(digest, node->settings);
    for (size_t i = 0; i < node->child_count; i++)
        digest_tree(digest, node->children[i]);
}

static void digest_rules(struct problem *problem) {
    const struct package *package = problem->package;
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    digest_json(&digest, package->settings);
    if (package->unused_validator)
        digest_string(&digest, package->unused_validator);
    digest_integer(&digest, problem->time_rule ? 0 : problem->limits.cpu_ms);
    digest_tree(&digest, problem->scores);
    recipe_digest(&problem->build, &digest);
    problem->key = digest_end(&digest);
}

static bool read_package(struct problem *problem, struct error *error) {
    struct package *package = problem->package;
    if (!read_settings(problem, error) || !read_data(problem, error) ||
        !read_validators(problem, error) || !read_included(problem, error))
        return false;
    problem->keeps_test_bytes = true;
    problem->comparison = problem->cases[problem->case_count - 1].node->check.comparison;
    bool states_output = json_object_get(json_object_get(package->settings, "limits"), "output");
    if (!states_output && !tests_fit_output_limit(problem, false, error))
        return false;
    if (!states_output && package->is_interactive)
        problem->limits.output_bytes = MAX(problem->limits.output_bytes, 64 * MIB);
    digest_rules(problem);
    return tests_digest(problem, error);
}

bool package_load(struct problem *problem, struct error *error) {
    struct package *package = problem->package = xcalloc(1, sizeof *package);
    problem->kind = &package_kind;
    pthread_mutex_init(&package->time.lock, NULL);
    AUTO_FREE char *given = xstrdup(problem->folder);
    if (!package_open(given, package, error))
        return fail_within(error, "%s", given);
    if (package->unpacked) {
        free(problem->id);
        free(problem->folder);
        problem->id = name_stem(given);
        problem->folder = xstrdup(package->root);
    }
    return read_package(problem, error) || fail_within(error, "%s", given);
}

void package_free(struct problem *problem) {
    struct package *package = problem->package;
    free(package->root);
    strings_free(&package->warnings);
    free(package->time.derivation);
    json_decref(package->settings);
    scratch_remove(&package->unpacked);
    free(package);
}
