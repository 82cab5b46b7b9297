#include "problem/unit/guard.h"

#include "base/files.h"
#include "problem/groups.h"

#define ALL_POINTS 100
#define MAX_TEST_POINTS 1000000
#define UNSTATED (-1)

const char *unit_case_name(const struct case_plan *plan) {
    return plan->name + strlen(UNIT_GROUP "/");
}

static bool provides(const struct source *provided, const char *function) {
    for (size_t i = 0; i < provided->other_count; i++)
        if (source_defines(&provided->others[i], function))
            return true;
    return false;
}

// The judge's adapter is built for the installed framework.
static bool check_no_copy(const struct source *file, struct error *error) {
    AUTO_FILE_OUTLINE struct file_outline outline = outline_of(file);
    for (const char *const *header = WORDS("cmocka.h", "CUnit/CUnit.h", "check.h"); *header;
         header++) {
        const struct framework *framework = framework_of_header(*header);
        for (const char *const *pair = framework->interception; *pair; pair += 2)
            if (outline_count(&outline, *pair))
                return fail(error, ERROR_INPUT,
                            "%s is a copy of a part of %s; take those files out of build.provided, "
                            "since the judge uses the installed one",
                            file->name, framework->name);
    }
    return true;
}

static bool read_source(const char *name, struct problem *problem, struct error *error) {
    struct unit_tests *unit = problem->unit;
    AUTO_FREE char *path = path_join(problem->folder, name);
    AUTO_BUFFER struct buffer bytes = {0};
    if (language_of(name) != &languages[LANGUAGE_C])
        return fail(error, ERROR_INPUT, "%s is not a C file, and unit tests must be", name);
    if (source_file_named(&problem->build.provided, path_name(name)))
        return fail(error, ERROR_INPUT, "%s is under build.provided too; list it only here", name);
    if (!read_file(path, SOURCE_LIMIT, &bytes, error))
        return false;
    struct unit_source *source = PUSH(unit->sources, unit->source_count);
    source->file = source_from_bytes(name, buffer_string(&bytes), bytes.length);
    if (source->file.not_text)
        return fail(error, ERROR_INPUT, "%s is %s", name, source->file.not_text);
    source->outline = outline_of(&source->file);
    for (size_t i = 0; i < source->outline.directive_count; i++) {
        const char *included = source->outline.directives[i].included;
        if (included && matches_one_of(included, WORDS("gtest/*")))
            return fail(error, ERROR_INPUT,
                        "%s includes %s; the frameworks that can be judged are Unity, cmocka, "
                        "CUnit, Check, Criterion and plain assert",
                        name, included);
    }
    source->framework = find_framework(&source->outline, &problem->build.provided);
    problem->allows_files |= source->framework->needs_folder;
    const struct framework *framework = source->framework;
    if (framework->needs_processes)
        problem->build.may.processes = problem->build.may.threads = true;
    for (size_t i = 0; framework == &no_framework && i < problem->build.provided.other_count; i++)
        if (!problem->build.provided.others[i].language &&
            !check_no_copy(&problem->build.provided.others[i], error))
            return false;
    if (framework->provided_function &&
        !provides(&problem->build.provided, framework->provided_function))
        return fail(error, ERROR_INPUT, "%s uses %s; list the course's %s under build.provided",
                    name, framework->name, framework->provided_files);
    return true;
}

static bool includes(const struct file_outline *outline, const char *name) {
    for (size_t i = 0; i < outline->directive_count; i++)
        if (outline->directives[i].included &&
            equal(path_name(outline->directives[i].included), path_name(name)))
            return true;
    return false;
}

// Whether the function is there for the student's code to call: no file of tests uses it, or a
// header declares it.
static bool is_mock(const struct unit_tests *unit, const struct unit_source *source,
                    const char *name, const struct source *provided) {
    if (matches_one_of(name, WORDS("main", "setUp", "tearDown", "suite*", "resetTest", "verifyTest",
                                   "test*", "spec_*", "TEST_*")))
        return false;
    for (size_t i = 0; i < provided->other_count; i++)
        if (!provided->others[i].language && source_mentions(&provided->others[i], name) &&
            !starts_with(path_name(provided->others[i].name), "unity"))
            return true;
    for (const struct unit_source *user = unit->sources; user < unit->sources + unit->source_count;
         user++)
        for (size_t at = 0; at < user->outline.token_count; at++) {
            const struct outlined_token *token = &user->outline.tokens[at];
            if (token_is(token->token, name) &&
                (user == source || !outline_function(&user->outline, name)) &&
                (token->function != NOWHERE || token->macro ||
                 !token_is(outline_token(&user->outline, at + 1), "(")))
                return false;
        }
    return true;
}

static bool check_pair(const struct unit_tests *unit, const struct unit_source *a,
                       const struct unit_source *b, const struct source *provided,
                       struct error *error) {
    for (size_t i = 0; i < a->outline.directive_count; i++) {
        const char *name = a->outline.directives[i].included;
        if (name && language_of(name) && !find_provided(provided, name) &&
            includes(&b->outline, name))
            return fail(error, ERROR_INPUT,
                        "%s and %s both include %s, but all the tests are one program; put their "
                        "tests in one file, or include a header instead",
                        a->file.name, b->file.name, name);
    }
    for (size_t i = 0; i < a->outline.function_count; i++) {
        const struct outlined_function *own = &a->outline.functions[i],
                                       *other = outline_function(&b->outline, own->name);
        if (other && !own->is_static && !other->is_static && own->definition == DEFINED_PLAINLY &&
            is_mock(unit, a, own->name, provided))
            return fail(error, ERROR_INPUT,
                        "%s and %s both define %s for the student's code to call, but all the "
                        "tests are one program; define it in only one of them",
                        a->file.name, b->file.name, own->name);
    }
    return true;
}

// The course built each file as a program of its own, and not all such files can be linked.
static bool check_one_program(const struct unit_tests *unit, const struct source *provided,
                              struct error *error) {
    for (size_t i = 0; i < unit->source_count; i++)
        for (size_t j = 0; j < unit->source_count; j++)
            if (i != j && !check_pair(unit, &unit->sources[i], &unit->sources[j], provided, error))
                return false;
    return true;
}

static bool read_sources(const struct node *node, struct problem *problem, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (!read_array(node, MAX_SOURCE_FILES, error) || !read_strings(node, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!read_source(names.items[i], problem, error))
            return fail_within(error, "%s", node->path);
    return (unit_list_tests(problem->unit, &problem->build.provided, error) &&
            check_one_program(problem->unit, &problem->build.provided, error) &&
            unit_provide(problem->unit, &problem->build, error)) ||
           fail_within(error, "%s", node->path);
}

// Where two files have a test of one name, the file's name tells them apart.
static char *name_case(const struct unit_tests *unit, const struct unit_test *test) {
    const char *file = path_name(unit->sources[test->source].file.name);
    for (size_t i = 0; i < unit->test_count; i++)
        if (&unit->tests[i] != test && equal(unit->tests[i].name, test->name))
            return xformat(UNIT_GROUP "/%.*s.%s", (int)(strrchr(file, '.') - file), file,
                           test->name);
    return xformat(UNIT_GROUP "/%s", test->name);
}

static void plan_cases(struct problem *problem) {
    struct unit_tests *unit = problem->unit;
    *PUSH(problem->groups, problem->group_count) =
        (struct group){.name = xstrdup(UNIT_GROUP), .scoring = SCORING_EACH};
    for (struct unit_test *test = unit->tests; test < unit->tests + unit->test_count; test++) {
        struct case_plan *plan = problem_add_case(problem, name_case(unit, test), NULL, NULL);
        plan->ignores_output = true;
        plan->points = UNSTATED;
    }
}

// Each test that the pattern matches gets the points, unless an earlier pattern has it.
static bool read_pattern(const struct node *points, const char *pattern, struct problem *problem,
                         struct error *error) {
    const struct node node = node_member(points, pattern);
    double each;
    if (!read_number(&node, 0, MAX_TEST_POINTS, &each, error))
        return false;
    size_t matched = 0, taken = 0;
    for (size_t i = 0; i < problem->case_count; i++) {
        struct case_plan *plan = &problem->cases[i];
        if (!matches_one_of(problem->unit->tests[i].name, WORDS(pattern)) &&
            !matches_one_of(unit_case_name(plan), WORDS(pattern)))
            continue;
        matched++;
        if (plan->points < 0) {
            plan->points = each;
            taken++;
        }
    }
    if (!matched)
        return node_fail(&node, error, "this matches no test; the first is called %s",
                         unit_case_name(problem->cases));
    return taken || node_fail(&node, error,
                              "every test that this matches has its points from an earlier "
                              "pattern; put this one first");
}

static bool read_points(const struct node *points, struct problem *problem, struct error *error) {
    if (points->json && !json_is_object(points->json))
        return node_fail(points, error, "expected an object, such as {\"test_empty*\": 10}");
    const char *pattern;
    const json_t *unused;
    json_object_foreach((json_t *)points->json, pattern, unused) {
        if (!read_pattern(points, pattern, problem, error))
            return false;
    }
    struct case_plan *cases = problem->cases;
    double stated = 0;
    size_t left = 0, first_left = 0;
    for (size_t i = 0; i < problem->case_count; i++) {
        if (cases[i].points >= 0)
            stated += cases[i].points;
        else if (!left++)
            first_left = i;
    }
    if (left && score_round(stated) >= ALL_POINTS)
        return node_fail(points, error,
                         "these come to %g, which leaves nothing of %d for the other tests, such "
                         "as %s; give those their points too, even if 0",
                         stated, ALL_POINTS, problem->unit->tests[first_left].name);
    for (size_t i = 0; i < problem->case_count; i++)
        if (cases[i].points < 0)
            cases[i].points = (ALL_POINTS - stated) / (double)left;
    problem->groups[0].points = left ? ALL_POINTS : stated;
    return problem->groups[0].points > 0 || node_fail(points, error, "no test has any points");
}

static bool takes_only_c(const struct node *root, struct problem *problem, struct error *error) {
    const struct node node = node_member(root, "languages");
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (node.json && i != LANGUAGE_C && problem->languages[i])
            return node_fail(&node, error, "unit tests can call only C");
        problem->languages[i] = i == LANGUAGE_C;
    }
    return true;
}

bool read_unit(const struct node *root, struct problem *problem, struct error *error) {
    problem->kind = &unit_kind;
    problem->unit = xcalloc(1, sizeof *problem->unit);
    const struct node node = node_member(root, "unit");
    const struct node sources = node_member(&node, "sources"),
                      points = node_member(&node, "points");
    if (!read_object(&node, WORDS("sources", "points"), error) ||
        !takes_only_c(root, problem, error) ||
        !read_path(root, "reference", false, problem->folder, &problem->reference, error) ||
        !read_sources(&sources, problem, error))
        return false;
    problem->build.traps_missing = true;
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    recipe_digest(&problem->build, &digest);
    problem->key = digest_end(&digest);
    plan_cases(problem);
    return read_points(&points, problem, error);
}

// A case scores 0 or 1, so each goes in a group of its own that is worth its points.
void plan_unit_scores(struct problem *problem) {
    plan_flat_scores(problem);
    struct data_node *group = problem->scores->children[0];
    group->rules.aggregation = AGGREGATE_SUM;
    for (size_t i = 0; i < group->child_count; i++) {
        struct data_node *worth = xmalloc(sizeof *worth);
        *worth = (struct data_node){.group = NO_GROUP,
                                    .rules = {.aggregation = AGGREGATE_LEAST_SHARE,
                                              .verdict_rule = FIRST_ERROR,
                                              .max_score = problem->cases[i].points}};
        *PUSH(worth->children, worth->child_count) = group->children[i];
        group->children[i] = worth;
    }
}

void unit_free(struct problem *problem) {
    struct unit_tests *unit = problem->unit;
    for (size_t i = 0; i < unit->source_count; i++) {
        file_outline_free(&unit->sources[i].outline);
        source_free(&unit->sources[i].file);
    }
    for (size_t i = 0; i < unit->test_count; i++)
        free(unit->tests[i].name);
    free(unit->sources);
    free(unit->tests);
    free(unit->placeholders);
    strings_free(&unit->notes);
    free(unit);
}
