#include "problem/icpc/jury.h"

#include <fnmatch.h>

#include "base/files.h"
#include "problem/icpc/icpc.h"
#include "problem/program_source.h"

#define RULE_KEYS "permitted", "required", "score", "message"

static const struct {
    const char *folder, *required, *permitted, *legacy_permitted;
} standard_folders[] = {
    {"accepted", "AC", "AC", "AC"},
    {"partially_accepted", "AC", "AC WA TLE RTE", "AC WA TLE RTE"},
    {"wrong_answer", "WA", "AC WA", "AC WA"},
    {"time_limit_exceeded", "TLE", "AC TLE", "AC WA TLE"},
    {"run_time_error", "RTE", "AC RTE", "AC WA TLE RTE"},
    {"rejected", "WA TLE RTE", "AC WA TLE RTE", "AC WA TLE RTE"},
    {"brute_force", "TLE RTE", "AC TLE RTE", "AC TLE RTE"},
};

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

static json_t *default_rule(const struct package *package, const char *folder) {
    for (size_t i = 0; i < COUNT(standard_folders); i++)
        if (equal(folder, standard_folders[i].folder))
            return json_pack("{ss ss}", "required", standard_folders[i].required, "permitted",
                             package->has_legacy_grading ? standard_folders[i].legacy_permitted
                                                         : standard_folders[i].permitted);
    return json_object();
}

static void add_rule(struct jury_submission *submission, const json_t *entry, const char *cases) {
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
static void add_entry(struct jury_submission *submission, json_t *entry) {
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
                       struct jury_submission *submission) {
    submission->rules = json_array();
    submission->sets_time_limit = equal(submission->folder, "accepted");
    submission->may_bound_time = !package->is_legacy;
    json_auto_t *of_folder = default_rule(package, submission->folder);
    json_object_update(of_folder, json_object_get(entries, submission->folder));
    add_entry(submission, of_folder);
    const char *glob;
    json_t *entry;
    json_object_foreach(entries, glob, entry) {
        if (!equal(glob, submission->folder) && glob_matches(glob, submission->name))
            add_entry(submission, entry);
    }
}

bool bounds_time_limit(const struct jury_submission *submission, const char *path) {
    bool bounds = submission->sets_time_limit;
    for (size_t i = 0;
         submission->may_bound_time && !bounds && i < json_array_size(submission->rules); i++) {
        const json_t *rule = json_array_get(submission->rules, i);
        const char *cases = member_string(rule, "cases");
        AUTO_STRINGS struct strings permitted = {0};
        struct error ignored;
        yaml_words(&(struct node){.json = json_object_get(rule, "permitted")}, &permitted,
                   &ignored);
        bounds = permitted.count && !strings_contain(&permitted, "TLE") &&
                 !equal(member_string(rule, "use_for_time_limit"), "false") &&
                 (!*cases || !path || glob_matches(cases, path));
    }
    return bounds;
}

static bool read_folder(const struct problem *problem, const char *folder, json_t *entries,
                        struct jury *jury, struct error *error) {
    const struct package *package = problem->package;
    AUTO_FREE char *place = path_join("submissions", folder);
    AUTO_STRINGS struct strings paths = {0};
    package_list_programs(package, place, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        struct jury_submission *submission = PUSH(jury->items, jury->count);
        submission->folder = xstrdup(folder);
        submission->name = path_join(folder, path_name(paths.items[i]));
        find_rules(package, entries, submission);
        if (!read_program(paths.items[i], json_object_get(package->settings, "constants"),
                          &submission->source, &submission->obstacle, error))
            return false;
        if (!submission->obstacle && !problem_takes(problem, submission->source.language))
            submission->obstacle = xstrdup("is in a language that the problem does not take");
    }
    return true;
}

bool jury_read(const struct problem *problem, struct jury *jury, struct error *error) {
    json_auto_t *entries =
        package_read_yaml(problem->package, "submissions/submissions.yaml", error);
    if (!entries)
        return false;
    AUTO_STRINGS struct strings folders = {0};
    package_list(problem->package, "submissions", &folders);
    for (size_t i = 0; i < folders.count; i++)
        if (!read_folder(problem, folders.items[i], entries, jury, error))
            return false;
    return true;
}

void jury_free(struct jury *jury) {
    for (size_t i = 0; i < jury->count; i++) {
        free(jury->items[i].name);
        free(jury->items[i].folder);
        free(jury->items[i].obstacle);
        source_free(&jury->items[i].source);
        json_decref(jury->items[i].rules);
    }
    free(jury->items);
}
