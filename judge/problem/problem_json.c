#include "problem/problem.h"

#include "base/files.h"
#include "base/scratch.h"
#include "problem/checker_program.h"
#include "problem/declared/declared.h"
#include "problem/groups.h"
#include "problem/patterns.h"
#include "problem/text/tests.h"
#include "problem/unit/unit.h"

#define COMMON_KEYS                                                                                \
    "title", "reference", "checker", "limits", "groups", "compare", "languages", "build", "rules", \
        "show", "extends", "program", "repeat", "$schema"
#define LIMIT_KEYS                                                                                 \
    "time_ms", "memory_mib", "stack_mib", "output_mib", "processes", "python_time_factor"
#define TEXT_KEYS "tests", "allow", "interactor", "prompts", "echo"

// Leaves `value` as it is if the key is absent.
static bool read_limit(const struct node *limits, const char *key, int64_t max, int64_t unit,
                       int64_t *value, struct error *error) {
    struct node node = node_member(limits, key);
    if (!node.json)
        return true;
    if (!read_integer(&node, (struct range){1, max}, value, error))
        return false;
    *value *= unit;
    return true;
}

static bool read_limits(const struct node *root, struct problem *problem, struct error *error) {
    struct node node = node_member(root, "limits");
    if (!node.json)
        return true;
    struct limits *limits = &problem->limits;
    int64_t time_ms = 0, processes = limits->processes;
    if (!read_object(&node, WORDS(LIMIT_KEYS), error) ||
        !read_limit(&node, "time_ms", MAX_TIME_MS, 1, &time_ms, error) ||
        !read_limit(&node, "memory_mib", MAX_MEMORY_MIB, MIB, &limits->memory_bytes, error) ||
        !read_limit(&node, "stack_mib", 1024, MIB, &limits->stack_bytes, error) ||
        !read_limit(&node, "output_mib", MAX_OUTPUT_MIB, MIB, &limits->output_bytes, error) ||
        !read_limit(&node, "processes", MAX_PROCESSES, 1, &processes, error))
        return false;
    limits->processes = (int)processes;
    *limits = problem_limits(problem, (int)time_ms, 0);
    struct node factor = node_member(&node, "python_time_factor");
    return !factor.json ||
           read_number(&factor, 1, 100, &problem->time_factors[LANGUAGE_PYTHON], error);
}

static bool read_allow(const struct node *root, struct problem *problem, struct error *error) {
    struct node allow = node_member(root, "allow");
    if (allow.json && !json_is_array(allow.json))
        return node_fail(&allow, error, "expected a list, such as [\"files\"]");
    struct allowances *may = &problem->build.may;
    bool *const flags[] = {&problem->allows_files, &may->threads, &may->processes, &may->loopback};
    for (size_t i = 0; i < json_array_size(allow.json); i++) {
        struct node item = node_item(&allow, i);
        size_t index;
        if (!read_choice(&item, WORDS("files", "threads", "processes", "loopback"), &index, error))
            return false;
        *flags[index] = true;
    }
    may->threads |= may->processes;
    problem->allows_files |= needs_tree(*may);
    return true;
}

static bool read_terminal(const struct node *root, struct problem *problem, struct error *error) {
    struct node prompts = node_member(root, "prompts");
    size_t unused;
    problem->ignores_prompts = prompts.json;
    return read_optional_choice(&prompts, WORDS("ignore"), &unused, error) &&
           read_flag(root, "echo", &problem->echoes, error);
}

static bool read_tests(const struct node *root, struct problem *problem, struct error *error) {
    AUTO_FREE char *folder = NULL;
    if (!read_checker_programs(root, problem, error) || !read_terminal(root, problem, error) ||
        !read_path(root, "reference", false, problem->folder, &problem->reference, error) ||
        !read_path(root, "tests", true, problem->folder, &folder, error))
        return false;
    if (!is_folder(folder))
        return fail(error, ERROR_INPUT, "tests: %s is not a folder", folder);
    problem->keeps_test_bytes = problem->comparison.mode == COMPARE_EXACT;
    if (!tests_plan(folder, problem, error))
        return fail_within(error, "tests");
    if (!problem->case_count)
        return fail(error, ERROR_INPUT, "tests: %s has no test files, such as 1.in with 1.out",
                    folder);
    bool states_limit = json_object_get(json_object_get(root->json, "limits"), "output_mib");
    return read_folder_groups(root, problem, error) &&
           tests_fit_output_limit(problem, states_limit, error) && tests_digest(problem, error);
}

static bool check_keys(const struct node *root, bool has_tests, struct error *error) {
    if (!read_object(root, WORDS(COMMON_KEYS, TEXT_KEYS, DECLARED_KEYS, "unit"), error))
        return false;
    if (json_object_get(root->json, "unit"))
        return refuse_keys(root,
                           WORDS("tests", "interactor", "checker", "compare", "groups", "prompts",
                                 "echo", DECLARED_KEYS),
                           "a problem with \"unit\" takes its cases from those files, whose "
                           "assertions judge them; remove one of the two keys",
                           error);
    bool is_declared = false;
    for (const char *const *key = WORDS(DECLARED_KEYS); *key; key++) {
        struct node node = node_member(root, *key);
        is_declared |= node.json != NULL;
        if (node.json && has_tests)
            return node_fail(&node, error,
                             "a problem with \"tests\" takes its cases from those files; remove "
                             "one of the two keys");
    }
    if (!has_tests && !is_declared)
        return fail(error, ERROR_INPUT,
                    "the problem has no cases: name a folder of test files in \"tests\" or files "
                    "of unit tests in \"unit\", or "
                    "declare \"function\" and \"params\"");
    struct node interactor = node_member(root, "interactor");
    if (!has_tests && !refuse_keys(root, WORDS("prompts", "echo"),
                                   "only a problem with \"tests\" can run as on a terminal", error))
        return false;
    return has_tests || !interactor.json ||
           node_fail(&interactor, error, "only a problem with \"tests\" can be interactive");
}

static bool read_problem(const struct node *root, struct problem *problem, struct error *error) {
    bool has_tests = json_object_get(root->json, "tests");
    if (!check_keys(root, has_tests, error))
        return false;
    struct node title_node = node_member(root, "title");
    const char *title = problem->id;
    bool has_unit = json_object_get(root->json, "unit");
    if ((title_node.json || !(has_tests || has_unit)) && !read_string(&title_node, &title, error))
        return false;
    problem->title = xstrdup(title);
    struct node compare = node_member(root, "compare");
    int64_t repeat = 1;
    if (!read_limits(root, problem, error) || !read_allow(root, problem, error) ||
        !read_limit(root, "repeat", MAX_REPEAT, 1, &repeat, error) ||
        !read_build(root, problem, error) ||
        !read_comparison(&compare, &problem->comparison, error))
        return false;
    problem->repeat = (int)repeat;
    if (has_unit)
        return read_unit(root, problem, error) && read_default_show(root, problem, error);
    struct node allow = node_member(root, "allow");
    if (!has_tests && problem->allows_files)
        return node_fail(&allow, error,
                         "only a problem with \"tests\" can have a working folder; this one may "
                         "allow only \"threads\"");
    return (has_tests ? read_tests : read_declared)(root, problem, error) &&
           check_patterns(problem, error) && read_default_show(root, problem, error);
}

static void drop_nulls(json_t *object, const char *const keys[]) {
    for (; *keys; keys++)
        if (json_is_null(json_object_get(object, *keys)))
            json_object_del(object, *keys);
}

// A misspelt key stays to be refused, since the default that it was meant to remove is in force.
void problem_json_drop_nulls(json_t *document) {
    drop_nulls(document, WORDS(COMMON_KEYS, TEXT_KEYS, DECLARED_KEYS, "unit"));
    drop_nulls(json_object_get(document, "limits"), WORDS(LIMIT_KEYS));
    drop_nulls(json_object_get(document, "build"), WORDS(BUILD_KEYS));
}

bool problem_json_load(struct problem *problem, struct error *error) {
    AUTO_FREE char *path = path_join(problem->folder, PROBLEM_FILE);
    AUTO_FREE char *boundary = problem->unpacked ? realpath(problem->unpacked->path, NULL) : NULL;
    const json_t *json = problem->document = problem_json_resolve(path, boundary, error);
    if (!json)
        return false;
    AUTO_FREE char *canonical = json_dumps(json, JSON_COMPACT);
    struct digest digest = digest_begin();
    digest_string(&digest, canonical ? canonical : "");
    problem->key = digest_end(&digest);
    const struct node root = {.json = json};
    return (read_problem(&root, problem, error) &&
            check_rules_fit(&root, &problem->rules, &problem->build, error)) ||
           fail_in_problem_json(path, error);
}

// One line a member, down to `depth` levels. A list of plain values stays on one line.
static void lay_out(const json_t *value, int depth, int indent, struct buffer *text) {
    bool is_object = json_is_object(value);
    size_t count = json_array_size(value) + json_object_size(value);
    if (!depth || !count || !(is_object || json_is_object(json_array_get(value, 0)))) {
        buffer_add_json(text, value);
        return;
    }
    void *member = json_object_iter((json_t *)value);
    buffer_add(text, is_object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        const json_t *item = is_object ? json_object_iter_value(member) : json_array_get(value, i);
        const char *key = is_object ? json_object_iter_key(member) : "";
        buffer_printf(text, "%s\n%*s", i ? "," : "", indent + 2, "");
        if (is_object)
            buffer_printf(text, "\"%s\": ", key);
        int item_depth = depth - 1;
        if (!indent)
            item_depth = equal(key, "groups") ? 3 : json_is_array(item);
        lay_out(item, item_depth, indent + 2, text);
        member = json_object_iter_next((json_t *)value, member);
    }
    buffer_printf(text, "\n%*s%s", indent, "", is_object ? "}" : "]");
}

void problem_json_lay_out(const json_t *document, struct buffer *text) {
    lay_out(document, 1, 0, text);
    buffer_add(text, "\n");
}
