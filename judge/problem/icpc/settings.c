#include "problem/icpc/icpc.h"

#include <math.h>
#include <strings.h>

#include "base/files.h"
#include "base/utf8.h"
#include "problem/checker_program.h"
#include "problem/programs.h"

#define MIN_SECONDS 0.001
#define MAX_SECONDS (MAX_TIME_MS / 1000.0)
#define SMALL_FILE_LIMIT (64 * KIB)
#define ASK_VALIDATION                                                                             \
    "write \"validation: custom\", \"validation: custom interactive\" or \"validation: default\" " \
    "in " PACKAGE_FILE

static bool read_version(const struct node *root, struct package *package, struct error *error) {
    struct node node = node_member(root, "problem_format_version");
    size_t index = 0;
    if (!read_optional_choice(
            &node,
            WORDS("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"),
            &index, error))
        return false;
    package->is_legacy = index < 2;
    return true;
}

// The legacy format spreads over "type" and "validation" what the new one says in "type".
static bool read_kind(const struct node *root, struct package *package, struct error *error) {
    struct node type = node_member(root, "type"), validation = node_member(root, "validation");
    AUTO_STRINGS struct strings words = {0};
    if (!yaml_words(&type, &words, error) || !yaml_words(&validation, &words, error))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (is_one_of(word, WORDS("multi-pass", "submit-answer")))
            return fail(error, ERROR_INPUT, "the judge cannot judge a %s problem", word);
        if (!is_one_of(word,
                       WORDS("pass-fail", "scoring", "interactive", "default", "custom", "score")))
            return fail(error, ERROR_INPUT, "\"%s\" is not a known type or validation", word);
    }
    package->is_scoring = strings_contain(&words, "scoring");
    package->validator_scores = strings_contain(&words, "score");
    package->is_interactive = strings_contain(&words, "interactive");
    package->has_validator = package->is_interactive || strings_contain(&words, "custom");
    if (package_has(package, "static_validator"))
        return fail(error, ERROR_INPUT, "the judge cannot run a static validator");
    for (const char *const *key = WORDS("grading", "scoring"); *key; key++)
        if (equal(member_string(json_object_get(root->json, *key), "objective"), "min"))
            return fail(
                error, ERROR_INPUT,
                "the judge cannot grade by \"objective: min\", where a lower score is better");
    return true;
}

static char *find_title(const struct node *root, const char *id) {
    json_t *name = json_object_get(root->json, "name");
    if (json_object_get(name, "en"))
        name = json_object_get(name, "en");
    else if (json_object_size(name))
        name = json_object_iter_value(json_object_iter(name));
    return xstrdup(json_string_length(name) ? json_string_value(name) : id);
}

static bool read_languages(const struct node *root, struct problem *problem, struct error *error) {
    struct node node = node_member(root, "languages");
    AUTO_STRINGS struct strings codes = {0};
    if (!yaml_words(&node, &codes, error))
        return false;
    bool takes_any = false;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        problem->languages[i] = !codes.count || strings_contain(&codes, "all") ||
                                strings_contain(&codes, languages[i].package_code);
        takes_any |= problem->languages[i];
    }
    return takes_any || node_fail(&node, error, "the judge has none of these languages");
}

static bool read_mib(const struct node *limits, const char *key, double max, int64_t *bytes,
                     struct error *error) {
    struct node node = node_member(limits, key);
    double mib = (double)*bytes / MIB;
    if (!yaml_number(&node, 1, max, &mib, error))
        return false;
    *bytes = (int64_t)(mib * MIB);
    return true;
}

static bool read_limits(const struct node *limits, struct problem *problem, struct error *error) {
    struct limits *own = &problem->limits, *validator = &problem->package->validator_limits;
    own->memory_bytes = 2048 * MIB;
    *validator = checker_default_limits();
    struct node time = node_member(limits, "validation_time");
    double seconds = validator->cpu_ms / 1000.0;
    if (!read_mib(limits, "memory", MAX_MEMORY_MIB, &own->memory_bytes, error) ||
        !read_mib(limits, "output", MAX_OUTPUT_MIB, &own->output_bytes, error) ||
        !read_mib(limits, "validation_memory", MAX_MEMORY_MIB, &validator->memory_bytes, error) ||
        !read_mib(limits, "validation_output", MAX_OUTPUT_MIB, &validator->output_bytes, error) ||
        !yaml_number(&time, MIN_SECONDS, 6 * MAX_SECONDS, &seconds, error))
        return false;
    validator->cpu_ms = validator->wall_ms = (int)lround(1000 * seconds);
    own->stack_bytes = MIN(own->memory_bytes, 1024 * MIB);
    return true;
}

static bool read_build_limits(const struct node *limits, struct build_recipe *recipe,
                              struct error *error) {
    *recipe = checker_default_recipe();
    recipe->uses_contest_standard = true;
    struct node time = node_member(limits, "compilation_time"), code = node_member(limits, "code");
    double seconds = recipe->compiler_ms / 1000.0, code_kib = 0;
    if (!yaml_number(&time, MIN_SECONDS, 6 * MAX_SECONDS, &seconds, error) ||
        !yaml_number(&code, 1, INT32_MAX, &code_kib, error) ||
        !read_mib(limits, "compilation_memory", MAX_MEMORY_MIB, &recipe->compiler_bytes, error))
        return false;
    recipe->compiler_ms = (int)lround(1000 * seconds);
    recipe->max_code_bytes = (int64_t)(code_kib * KIB);
    return true;
}

void build_as_package_does(const struct problem *problem, struct build_recipe *recipe) {
    recipe->uses_contest_standard = true;
    recipe->compiler_ms = MAX(recipe->compiler_ms, problem->build.compiler_ms);
    recipe->compiler_bytes = MAX(recipe->compiler_bytes, problem->build.compiler_bytes);
}

// Takes the value of `key = value`, or the first line if `key` is NULL, as words without quotes.
static bool read_domjudge_value(const struct package *package, const char *name, const char *key,
                                char **value, struct error *error) {
    AUTO_FREE char *path = path_join(package->root, name);
    AUTO_BUFFER struct buffer bytes = {0}, text = {0};
    if (!package_has(package, name))
        return true;
    if (!read_file(path, SMALL_FILE_LIMIT, &bytes, error))
        return false;
    decode_text(buffer_string(&bytes), bytes.length, &text);
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(&text), "\r\n");
    for (size_t i = 0; i < lines.count && !*value; i++) {
        AUTO_STRINGS struct strings first = {0}, words = {0};
        strings_split(&first, lines.items[i], " \t=:'\"");
        if (!first.count || (key && strcasecmp(first.items[0], key) != 0))
            continue;
        const char *rest = key ? strcasestr(lines.items[i], key) + strlen(key) : lines.items[i];
        strings_split(&words, rest + strspn(rest, " \t=:'\""), " \t'\"");
        *value = join(strings_words(&words), " ");
    }
    return true;
}

static bool read_domjudge_seconds(const struct package *package, const char *name, const char *key,
                                  double *seconds, struct error *error) {
    AUTO_FREE char *value = NULL;
    if (*seconds <= 0 && !read_domjudge_value(package, name, key, &value, error))
        return false;
    if (!value)
        return true;
    *strchrnul(value, ' ') = '\0';
    if (parse_real(value, seconds) && *seconds >= MIN_SECONDS && *seconds <= MAX_SECONDS)
        return true;
    return fail(error, ERROR_INPUT, "%s: the time limit must be a number of seconds, up to %g",
                name, MAX_SECONDS);
}

// NULL if the package brings no output validator.
static const char *find_validator_folder(const struct package *package) {
    static const char *const folders[] = {"output_validator", "output_validators"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        AUTO_STRINGS struct strings names = {0};
        package_list(package, folders[i], &names);
        if (names.count)
            return folders[i];
    }
    return NULL;
}

// For a package whose problem.yaml has no "validation". To take an interactor for a checker, or to
// leave either out, would give wrong grades without a word, so what is not clear is refused.
static bool infer_validation(struct package *package, struct error *error) {
    const char *folder = find_validator_folder(package);
    if (package->is_interactive || !package->is_legacy) {
        package->has_validator |= folder != NULL;
        return true;
    }
    AUTO_FREE char *run = NULL, *compare = NULL, *flags = NULL;
    if (!read_domjudge_value(package, DOMJUDGE_FILE, "special_run", &run, error) ||
        !read_domjudge_value(package, DOMJUDGE_FILE, "special_compare", &compare, error) ||
        !read_domjudge_value(package, DOMJUDGE_FILE, "special_compare_args", &flags, error))
        return false;
    // DOMjudge calls its own two programs "run" and "compare".
    bool names_run = run && !is_one_of(run, WORDS("", "run"));
    bool names_compare = compare && !is_one_of(compare, WORDS("", "compare"));
    if (names_run || (names_compare && !folder))
        return fail(error, ERROR_INPUT,
                    DOMJUDGE_FILE
                    ": %s names \"%s\", a program of a DOMjudge server; " ASK_VALIDATION,
                    names_run ? "special_run" : "special_compare", names_run ? run : compare);
    if (folder && !names_compare && !package_has(package, PACKAGE_FILE))
        return fail(error, ERROR_INPUT,
                    "nothing says whether %s/ holds a checker or an interactor; " ASK_VALIDATION,
                    folder);
    package->has_validator = names_compare || (folder && equal(folder, "output_validator"));
    if (flags && !json_object_get(package->settings, "validator_flags"))
        put(package->settings, "validator_flags", string_to_json(flags));
    return true;
}

static bool read_time_rule(const struct node *limits, struct package *package, double *seconds,
                           struct error *error) {
    struct time_rule *rule = &package->time;
    rule->multiplier = package->is_legacy ? 5 : 2;
    rule->resolution = 1;
    struct node multipliers = node_member(limits, "time_multipliers");
    struct node stated = node_member(limits, "time_limit");
    struct node legacy_multiplier = node_member(limits, "time_multiplier");
    struct node multiplier = node_member(&multipliers, "ac_to_time_limit");
    struct node resolution = node_member(limits, "time_resolution");
    return yaml_number(&stated, MIN_SECONDS, MAX_SECONDS, seconds, error) &&
           yaml_number(&legacy_multiplier, 1, 1000, &rule->multiplier, error) &&
           yaml_number(&multiplier, 1, 1000, &rule->multiplier, error) &&
           yaml_number(&resolution, MIN_SECONDS, MAX_SECONDS, &rule->resolution, error);
}

bool read_settings(struct problem *problem, struct error *error) {
    struct package *package = problem->package;
    package->settings = package_read_yaml(package, PACKAGE_FILE, error);
    if (!package->settings)
        return false;
    const struct node root = {.json = package->settings};
    struct node limits = node_member(&root, "limits");
    struct node writing = node_member(&root, "allow_file_writing");
    problem->constants = json_object_get(package->settings, "constants");
    problem->title = find_title(&root, problem->id);
    double seconds = 0;
    if (!read_version(&root, package, error) || !read_kind(&root, package, error) ||
        !read_languages(&root, problem, error) || !read_limits(&limits, problem, error) ||
        !read_build_limits(&limits, &problem->build, error) ||
        !read_time_rule(&limits, package, &seconds, error) ||
        !yaml_boolean(&writing, &problem->allows_files, error))
        return fail_within(error, PACKAGE_FILE);
    if (!json_object_get(package->settings, "validation") && !infer_validation(package, error))
        return false;
    if (!package->has_validator)
        package->unused_validator = find_validator_folder(package);
    if (package->unused_validator)
        strings_take(&package->warnings, xformat("%s/ is not used, since " PACKAGE_FILE
                                                 " does not say \"validation: custom\"",
                                                 package->unused_validator));
    // The format is clear, but an author who brings a validator has more likely forgotten the key.
    if (package->unused_validator && !json_object_get(package->settings, "validation"))
        problem->comparison_doubt =
            xformat("The output was compared with the answer file. %s/ is not used, "
                    "since " PACKAGE_FILE " does not say \"validation: custom\".",
                    package->unused_validator);
    if (!check_problem_keys(package, error))
        return false;
    if (!read_domjudge_seconds(package, DOMJUDGE_FILE, "timelimit", &seconds, error) ||
        !read_domjudge_seconds(package, ".timelimit", NULL, &seconds, error))
        return false;
    problem->time_rule = seconds > 0 ? NULL : &package->time;
    problem->limits = problem_limits(problem, (int)lround(1000 * seconds), 0);
    return true;
}
