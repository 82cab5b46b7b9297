#include "problem/icpc/icpc.h"

#include <math.h>

#include "base/files.h"

#define MAX_SCORE 1e15

static bool look_for_legacy_keys(struct package *package, const char *folder, struct error *error) {
    AUTO_FREE char *name = path_join(folder, "testdata.yaml");
    json_auto_t *settings = package_read_yaml(package, name, error);
    for (const char *const *key = WORDS(LEGACY_KEYS); *key; key++)
        package->has_legacy_grading |= json_object_get(settings, *key) != NULL;
    return settings != NULL;
}

bool find_grading_style(struct package *package, struct error *error) {
    package->has_legacy_grading = package->is_legacy;
    AUTO_STRINGS struct strings names = {0};
    package_list(package, "data/secret", &names);
    strings_add(&names, ".");
    for (size_t i = 0; i < names.count && !package->has_legacy_grading; i++) {
        AUTO_FREE char *folder = path_join("data/secret", names.items[i]);
        if (!look_for_legacy_keys(package, folder, error))
            return false;
    }
    return look_for_legacy_keys(package, "data", error);
}

// Very old packages keep the legacy keys in problem.yaml, and authors put the flags there too.
json_t *root_settings(const struct package *package) {
    const json_t *grading = json_object_get(package->settings, "grading");
    json_t *settings = json_object();
    for (const char *const *key = WORDS(LEGACY_KEYS); *key; key++)
        put(settings, *key, json_incref(json_object_get(grading, *key)));
    for (const char *const *key = WORDS(VALIDATOR_KEYS); *key; key++)
        put(settings, *key, json_incref(json_object_get(package->settings, *key)));
    return settings;
}

// Each validator's flags have two names, and a group's own count under either.
void override_settings(json_t *settings, json_t *own) {
    if (json_object_get(own, "output_validator_flags"))
        json_object_del(settings, "output_validator_args");
    if (json_object_get(own, "input_validator_flags"))
        json_object_del(settings, "input_validator_args");
    json_object_update(settings, own);
}

json_t *inherited_settings(const json_t *settings) {
    json_t *copy = json_copy((json_t *)settings);
    for (const char *const *key = WORDS(NEW_SCORING_KEYS); *key; key++)
        json_object_del(copy, *key);
    return copy;
}

static bool read_tolerance(const char *flag, const char *value, struct comparison *comparison,
                           struct error *error) {
    double tolerance;
    if (!value || !parse_real(value, &tolerance) || tolerance < 0)
        return fail(error, ERROR_INPUT, "the validator flag %s must be followed by a number", flag);
    comparison->has_tolerance = true;
    if (!equal(flag, "float_relative_tolerance"))
        comparison->absolute_tolerance = tolerance;
    if (!equal(flag, "float_absolute_tolerance"))
        comparison->relative_tolerance = tolerance;
    return true;
}

static bool read_default_validator_flags(const struct strings *flags, struct comparison *comparison,
                                         struct error *error) {
    for (const char *const *flag = strings_words(flags); *flag; flag++) {
        if (equal(*flag, "case_sensitive")) {
            comparison->ignores_case = IGNORES_NO_CASE;
        } else if (equal(*flag, "space_change_sensitive")) {
            comparison->mode = COMPARE_EXACT;
        } else if (!is_one_of(*flag, WORDS("float_tolerance", "float_absolute_tolerance",
                                           "float_relative_tolerance"))) {
            return fail(error, ERROR_INPUT, "the default output validator has no flag \"%s\"",
                        *flag);
        } else if (!read_tolerance(flag[0], flag[1], comparison, error)) {
            return false;
        } else {
            flag++;
        }
    }
    return true;
}

// The legacy format may give a map with "name" and "flags", and the new one a map by name.
static bool read_flags(const struct node *node, const char *program, struct strings *flags,
                       struct error *error) {
    if (!json_is_object(node->json))
        return yaml_words(node, flags, error);
    AUTO_FREE char *stem = xstrndup(program, strcspn(program, "."));
    const char *named = member_string(node->json, "name");
    const char *key = json_object_get(node->json, program) ? program : stem;
    if (*program ? equal(named, program) || equal(named, stem)
                 : *named || json_object_get(node->json, "flags"))
        key = "flags";
    else if (!*program)
        return node_fail(node, error, "expected words, or a list of them");
    struct node own = node_member(node, key);
    return yaml_words(&own, flags, error);
}

static struct node either_member(const struct node *object, const char *key, const char *other) {
    return node_member(object, json_object_get(object->json, key) ? key : other);
}

bool input_validator_flags(const struct data_node *testcase, const char *name,
                           struct strings *flags, struct error *error) {
    struct node node = either_member(&(struct node){.json = testcase->settings},
                                     "input_validator_args", "input_validator_flags");
    return read_flags(&node, name, flags, error);
}

static bool read_check(const struct package *package, struct data_node *testcase,
                       struct error *error) {
    struct case_check *check = &testcase->check;
    struct node common = node_member(&(struct node){.json = package->settings}, "validator_flags");
    struct node own = either_member(&(struct node){.json = testcase->settings},
                                    "output_validator_args", "output_validator_flags");
    check->comparison = (struct comparison){
        .mode = COMPARE_TOKENS, .ignores_case = IGNORES_ASCII_CASE, .tolerates_integers = true};
    if (!yaml_words(&common, &check->flags, error) || !read_flags(&own, "", &check->flags, error))
        return false;
    return package->has_validator ||
           read_default_validator_flags(&check->flags, &check->comparison, error);
}

static bool read_grader_flag(const char *flag, struct group_rules *rules, struct error *error) {
    static const char *const aggregations[] = {[AGGREGATE_SUM] = "sum",
                                               [AGGREGATE_AVERAGE] = "avg",
                                               [AGGREGATE_MIN] = "min",
                                               [AGGREGATE_MAX] = "max"};
    static const char *const verdict_rules[] = {[WORST_ERROR] = "worst_error",
                                                [FIRST_ERROR] = "first_error",
                                                [ALWAYS_ACCEPT] = "always_accept"};
    if (equal(flag, "no_errors"))
        flag = verdict_rules[WORST_ERROR];
    for (size_t i = 0; i < COUNT(aggregations); i++)
        if (equal(flag, aggregations[i])) {
            rules->aggregation = i;
            return true;
        }
    for (size_t i = 0; i < COUNT(verdict_rules); i++)
        if (equal(flag, verdict_rules[i])) {
            rules->verdict_rule = i;
            return true;
        }
    if (equal(flag, "accept_if_any_accepted"))
        rules->accepts_if_any = true;
    else if (equal(flag, "ignore_sample"))
        rules->ignores_sample = true;
    else
        return fail(error, ERROR_INPUT, "the default grader has no flag \"%s\"", flag);
    return true;
}

static bool read_range_top(const struct node *node, double *top, struct error *error) {
    AUTO_STRINGS struct strings ends = {0};
    if (!yaml_words(node, &ends, error))
        return false;
    return !node->json || (ends.count == 2 && parse_real(ends.items[1], top)) ||
           node_fail(node, error, "expected two numbers, such as \"0 100\"");
}

static bool read_legacy_rules(const struct node *settings, struct group_rules *rules,
                              struct error *error) {
    struct node on_reject = node_member(settings, "on_reject");
    struct node flags_node = node_member(settings, "grader_flags");
    struct node range = node_member(settings, "range");
    size_t choice = 0;
    AUTO_STRINGS struct strings flags = {0};
    if (!read_optional_choice(&on_reject,
                              WORDS("break", "first_error", "continue", "grade", "worst_error"),
                              &choice, error) ||
        !read_range_top(&range, &rules->max_score, error) ||
        !yaml_words(&flags_node, &flags, error))
        return false;
    rules->stops_at_rejection = choice < 2;
    for (size_t i = 0; i < flags.count; i++)
        if (!read_grader_flag(flags.items[i], rules, error))
            return false;
    return true;
}

static bool score_legacy_case(const struct package *package, struct data_node *testcase,
                              struct error *error) {
    const struct node settings = {.json = testcase->settings};
    struct node accept = node_member(&settings, "accept_score");
    struct node reject = node_member(&settings, "reject_score");
    struct case_check *check = &testcase->check;
    check->worth = 1;
    if (!yaml_number(&accept, -MAX_SCORE, MAX_SCORE, &check->worth, error) ||
        !yaml_number(&reject, -MAX_SCORE, MAX_SCORE, &testcase->reject_score, error))
        return false;
    if (package->is_scoring && package->validator_scores) {
        check->scoring = CASE_SCORED_BY_FILE;
        check->worth = INFINITY;
    } else if (package->is_scoring) {
        check->scoring = package->is_legacy ? CASE_NEVER_SCORED : CASE_SCORED_WITHIN_WORTH;
    }
    return true;
}

// Drafts of the new format had these keys in a map "scoring".
static struct node scoring_member(const struct node *settings, const char *key, const char *draft) {
    struct node scoring = node_member(settings, "scoring");
    return json_object_get(scoring.json, draft) ? node_member(&scoring, draft)
                                                : node_member(settings, key);
}

static bool read_new_rules(const struct package *package, struct data_node *group,
                           struct error *error) {
    struct group_rules *rules = &group->rules;
    rules->verdict_rule = FIRST_ERROR;
    if (!package->is_scoring || !starts_with(group->path, "secret")) {
        rules->stops_at_rejection = !package->is_scoring;
        rules->max_score = *group->path ? 0 : INFINITY;
        return true;
    }
    const struct node settings = {.json = group->settings};
    struct node max = scoring_member(&settings, "max_score", "score");
    struct node aggregation = scoring_member(&settings, "score_aggregation", "aggregation");
    struct node required = scoring_member(&settings, "require_pass", "require_pass");
    static const enum aggregation choices[] = {AGGREGATE_SUM, AGGREGATE_PASS_FAIL, AGGREGATE_MIN};
    bool is_secret = equal(group->path, "secret");
    size_t choice = !is_secret;
    bool is_unbounded = json_is_string(max.json) && equal(json_string_value(max.json), "unbounded");
    rules->max_score = is_secret && !is_unbounded ? 100 : INFINITY;
    if (!is_unbounded && !yaml_number(&max, 0, MAX_SCORE, &rules->max_score, error))
        return false;
    if (!read_optional_choice(&aggregation, WORDS("sum", "pass-fail", "min"), &choice, error) ||
        !yaml_words(&required, &rules->required, error))
        return false;
    rules->aggregation = choices[choice];
    rules->stops_at_rejection = rules->aggregation != AGGREGATE_SUM;
    if (isinf(rules->max_score) &&
        (rules->aggregation == AGGREGATE_PASS_FAIL || !package->has_validator))
        return node_fail(&max, error, "this group needs one, since nothing else gives it a score");
    return true;
}

static void score_new_case(const struct package *package, const struct data_node *group,
                           struct case_check *check) {
    const struct group_rules *rules = &group->rules;
    check->worth = rules->max_score;
    if (rules->aggregation == AGGREGATE_SUM)
        check->worth /= (double)group->child_count;
    if (!package->is_scoring || !starts_with(group->path, "secret"))
        check->scoring = CASE_SCORED_BY_VERDICT;
    else if (rules->aggregation == AGGREGATE_PASS_FAIL)
        check->scoring = CASE_NEVER_SCORED;
    else
        check->scoring = CASE_SCORED_WITHIN_WORTH;
}

bool read_group_rules(const struct package *package, struct data_node *group, struct error *error) {
    if (equal(member_string(group->settings, "grading"), "custom"))
        return fail(error, ERROR_INPUT,
                    "the judge cannot run a custom grader (\"grading: custom\")");
    group->rules.max_score = INFINITY;
    if (package->has_legacy_grading
            ? !read_legacy_rules(&(struct node){.json = group->settings}, &group->rules, error)
            : !read_new_rules(package, group, error))
        return false;
    for (size_t i = 0; i < group->child_count; i++) {
        struct data_node *child = group->children[i];
        if (child->child_count)
            continue;
        if (!read_check(package, child, error))
            return false;
        if (!package->has_legacy_grading)
            score_new_case(package, group, &child->check);
        else if (!score_legacy_case(package, child, error))
            return false;
    }
    return true;
}
