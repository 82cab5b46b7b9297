#include "problem/icpc/icpc.h"

#include "base/files.h"

#define CASE_KEYS VALIDATOR_KEYS, "args", "full_feedback", "accept_score", "reject_score"
#define CASE_REMARKS "hint", "description", "input_visualizer_args", "output_visualizer_args"

enum key_place {
    IN_PROBLEM,
    IN_LIMITS,
    IN_MULTIPLIERS,
    IN_GROUP,
    IN_CASE,
    IN_GRADING,
    IN_SCORING,
    IN_GROUP_SCORING,
    KEY_PLACE_COUNT,
};

static const struct key_list {
    const char *where;
    const char *const *read, *const *remarks; // the latter have no bearing on a result
} key_lists[KEY_PLACE_COUNT] = {
    [IN_PROBLEM] = {"at the top of " PACKAGE_FILE,
                    WORDS("problem_format_version", "type", "limits", "languages",
                          "allow_file_writing", "constants", "validation", "validator_flags",
                          "grading", "scoring", VALIDATOR_KEYS),
                    WORDS("name", "uuid", "version", "author", "credits", "source", "source_url",
                          "license", "rights_owner", "embargo_until", "keywords")},
    [IN_LIMITS] = {"under \"limits\" in " PACKAGE_FILE,
                   WORDS("time_limit", "time_multiplier", "time_multipliers", "time_resolution",
                         "memory", "output", "code", "compilation_time", "compilation_memory",
                         "validation_time", "validation_memory", "validation_output"),
                   WORDS("time_safety_margin", "validation_passes", "time_for_AC_submissions",
                         "generator_time", "visualizer_time")},
    [IN_MULTIPLIERS] = {"under \"time_multipliers\" in the limits", WORDS("ac_to_time_limit"),
                        WORDS("time_limit_to_tle")},
    [IN_GROUP] = {"in a group's testdata.yaml or test_group.yaml",
                  WORDS(CASE_KEYS, LEGACY_KEYS, NEW_SCORING_KEYS, "grading"),
                  WORDS(CASE_REMARKS, "static_validator_args", "static_validation_score")},
    [IN_CASE] = {"in a case's NAME.yaml", WORDS(CASE_KEYS), WORDS(CASE_REMARKS)},
    [IN_GRADING] = {"under \"grading\" in " PACKAGE_FILE, WORDS("objective", LEGACY_KEYS),
                    WORDS("show_test_data_groups")},
    [IN_SCORING] = {"under \"scoring\" in " PACKAGE_FILE, WORDS("objective"),
                    WORDS("show_test_data_groups")},
    [IN_GROUP_SCORING] = {"under a group's \"scoring\"",
                          WORDS("score", "aggregation", "require_pass"), WORDS(NULL)},
};

// NULL if the key is like none of them.
static const char *find_alike(const char *key, const char *const known[]) {
    while (*known && !nearly_equal(key, *known))
        known++;
    return *known;
}

static bool sounds_like_judging(const char *key) {
    for (const char *const *part =
             WORDS("limit", "timeout", "memory", "toleran", "precision", "epsilon", "sensitive",
                   "validat", "checker", "interact", "flags", "score", "points", "grader");
         *part; part++)
        if (strcasestr(key, *part))
            return true;
    return false;
}

static bool check_unread_key(struct package *package, const char *key, enum key_place place,
                             const char *name, struct error *error) {
    for (size_t i = 0; i < KEY_PLACE_COUNT; i++)
        if (is_one_of(key, key_lists[i].read))
            return fail(error, ERROR_INPUT, "%s: \"%s\" has no effect here; it belongs %s", name,
                        key, key_lists[i].where);
    const char *remark = find_alike(key, key_lists[place].remarks);
    const char *meant = find_alike(key, key_lists[place].read);
    if (meant && !remark)
        return fail(error, ERROR_INPUT, "%s: the key \"%s\" is not known; did you mean \"%s\"?",
                    name, key, meant);
    if (!remark && (place == IN_LIMITS || place == IN_MULTIPLIERS || sounds_like_judging(key)))
        return fail(error, ERROR_INPUT,
                    "%s: the key \"%s\" is not known, and seems meant to change results; correct "
                    "or remove it",
                    name, key);
    AUTO_FREE char *advice = remark ? xformat("; did you mean \"%s\"?", remark) : xstrdup("");
    strings_take(&package->warnings,
                 xformat("%s: the unknown key \"%s\" is ignored%s", name, key, advice));
    return true;
}

static bool check_map(struct package *package, const json_t *map, enum key_place place,
                      const char *name, struct error *error) {
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)map, key, value) {
        if (!is_one_of(key, key_lists[place].read) && !is_one_of(key, key_lists[place].remarks) &&
            !check_unread_key(package, key, place, name, error))
            return false;
    }
    return true;
}

static bool check_inner_map(struct package *package, const json_t *outer, const char *key,
                            enum key_place place, const char *name, struct error *error) {
    const json_t *map = json_object_get(outer, key);
    AUTO_FREE char *inner_name = xformat("%s: %s", name, key);
    if (map && !json_is_object(map))
        return fail(error, ERROR_INPUT, "%s: expected lines of the form \"key: value\" below it",
                    inner_name);
    return check_map(package, map, place, inner_name, error);
}

// NULL if the map has none of them.
static const char *find_key(const json_t *map, const char *const keys[]) {
    while (*keys && !json_object_get(map, *keys))
        keys++;
    return *keys;
}

static bool refuse_any(const json_t *map, const char *const keys[], const char *name,
                       const char *when, struct error *error) {
    const char *key = find_key(map, keys);
    return !key || fail(error, ERROR_INPUT, "%s: \"%s\" has no effect %s", name, key, when);
}

// The keys of one way of scoring are not read under the other. A file may be written for both,
// and the samples often have settings that only say that they are worth nothing.
static bool check_scoring_style(const struct package *package, const json_t *own, const char *name,
                                struct error *error) {
    const char *const *legacy = WORDS("accept_score", "reject_score", "grader_flags");
    const char *const *modern = WORDS(NEW_SCORING_KEYS);
    if (starts_with(name, "data/sample/"))
        return true;
    if (!package->is_scoring &&
        !refuse_any(own, WORDS("accept_score", "max_score", "scoring"), name,
                    "unless " PACKAGE_FILE " says \"type: scoring\"", error))
        return false;
    if (package->has_legacy_grading)
        return find_key(own, legacy) || !package->is_scoring ||
               refuse_any(own, modern, name,
                          "under the legacy format's grading; use accept_score and grader_flags, "
                          "or the new format throughout",
                          error);
    if (equal(name, "data/test_group.yaml"))
        return refuse_any(own, WORDS("max_score", "score_aggregation", LEGACY_KEYS), name,
                          "above data/secret", error);
    return find_key(own, modern) ||
           refuse_any(own, legacy, name, "in the new format; use max_score and score_aggregation",
                      error);
}

bool check_problem_keys(struct package *package, struct error *error) {
    const json_t *root = package->settings;
    return check_map(package, root, IN_PROBLEM, PACKAGE_FILE, error) &&
           check_inner_map(package, root, "limits", IN_LIMITS, PACKAGE_FILE, error) &&
           check_inner_map(package, json_object_get(root, "limits"), "time_multipliers",
                           IN_MULTIPLIERS, PACKAGE_FILE ": limits", error) &&
           check_inner_map(package, root, "grading", IN_GRADING, PACKAGE_FILE, error) &&
           check_inner_map(package, root, "scoring", IN_SCORING, PACKAGE_FILE, error);
}

bool check_data_keys(struct package *package, const json_t *own, const char *name,
                     struct error *error) {
    bool is_group = is_one_of(path_name(name), WORDS("testdata.yaml", "test_group.yaml"));
    return check_map(package, own, is_group ? IN_GROUP : IN_CASE, name, error) &&
           check_inner_map(package, own, "scoring", IN_GROUP_SCORING, name, error) &&
           check_scoring_style(package, own, name, error);
}
