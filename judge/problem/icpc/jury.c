#include "problem/known_solutions.h"

#include <fnmatch.h>

#include "base/files.h"
#include "problem/icpc/icpc.h"

#define RULE_KEYS "permitted", "required", "score", "message"

// Braces become the alternatives of an extended pattern.
bool glob_matches(const char *glob, const char *path) {
    AUTO_FREE char *opened = replace_all(glob, "{", "@(");
    AUTO_FREE char *closed = replace_all(opened, "}", ")");
    AUTO_FREE char *pattern = replace_all(closed, ",", "|");
    AUTO_FREE char *part = xstrdup(path);
    for (char *end = part + strlen(part); end; end = strrchr(part, '/')) {
        *end = '\0';
        if (fnmatch(pattern, part, FNM_PATHNAME | FNM_EXTMATCH) == 0)
            return true;
    }
    return false;
}

static void add_rule(struct known_solution *submission, const json_t *entry, const char *cases) {
    json_auto_t *rule = json_object();
    for (const char *const *key = WORDS(RULE_KEYS); *key; key++)
        put(rule, *key, json_incref(json_object_get(entry, *key)));
    if (!json_object_size(rule))
        return;
    put(rule, "cases", string_to_json(cases));
    put(rule, "use_for_time_limit", json_incref(json_object_get(entry, "use_for_time_limit")));
    json_array_append(submission->rules, rule);
}

// Any key that the format does not name is a glob of cases.
static void add_entry(struct known_solution *submission, json_t *entry) {
    add_rule(submission, entry, NULL);
    const char *use = member_string(entry, "use_for_time_limit");
    if (*use && !equal(use, "true")) {
        submission->sets_time_limit = equal(use, "lower");
        submission->may_bound_time = false;
    }
    const char *key;
    const json_t *value;
    json_object_foreach(entry, key, value) {
        if (!equal(key, "authors"))
            add_rule(submission, value, key);
    }
}

// An entry that is named as the folder replaces its defaults; any other adds to them.
static void find_rules(const struct package *package, json_t *entries,
                       struct known_solution *submission) {
    submission->rules = json_array();
    submission->sets_time_limit = is_right_solution(submission);
    submission->may_bound_time = !package->is_legacy;
    const struct verdict_folder *standard = submission->folder;
    json_auto_t *of_folder =
        json_pack("{ss* ss*}", "required", standard->required, "permitted",
                  package->has_legacy_grading ? standard->legacy_permitted : standard->permitted);
    AUTO_FREE char *folder = path_parent(submission->name);
    json_object_update(of_folder, json_object_get(entries, folder));
    add_entry(submission, of_folder);
    const char *glob;
    json_t *entry;
    json_object_foreach(entries, glob, entry) {
        if (!equal(glob, folder) && glob_matches(glob, submission->name))
            add_entry(submission, entry);
    }
}

bool jury_rule_covers(const json_t *rule, const char *path) {
    const char *cases = member_string(rule, "cases");
    return !*cases || glob_matches(cases, path);
}

struct strings jury_rule_words(const json_t *rule, const char *key) {
    struct strings words = {0};
    struct error ignored;
    yaml_words(&(struct node){.json = json_object_get(rule, key)}, &words, &ignored);
    return words;
}

bool bounds_time_limit(const struct known_solution *submission, const char *path) {
    bool bounds = submission->sets_time_limit;
    for (size_t i = 0;
         submission->may_bound_time && !bounds && i < json_array_size(submission->rules); i++) {
        const json_t *rule = json_array_get(submission->rules, i);
        AUTO_STRINGS struct strings permitted = jury_rule_words(rule, "permitted");
        bounds = permitted.count && !strings_contain(&permitted, "TLE") &&
                 !equal(member_string(rule, "use_for_time_limit"), "false") &&
                 (!path || jury_rule_covers(rule, path));
    }
    return bounds;
}

bool jury_read(const struct problem *problem, struct known_solutions *jury, struct error *error) {
    json_auto_t *entries =
        package_read_yaml(problem->package, "submissions/submissions.yaml", error);
    if (!entries)
        return false;
    known_solutions_list(problem, jury, NULL);
    for (size_t i = 0; i < jury->count; i++) {
        struct known_solution *submission = &jury->items[i];
        find_rules(problem->package, entries, submission);
        if (!known_solution_read(problem, submission, error))
            return false;
        if (!submission->obstacle && !problem_takes(problem, submission->source.language))
            submission->obstacle = xstrdup("is in a language that the problem does not take");
    }
    return true;
}
