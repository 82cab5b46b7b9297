// A program can print whatever it can read, and a student sees the output of a sample. So a script
// gets no answer, and nothing that only other cases use.
#include "problem/text/scripts.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>

// OSTEP's harness compares NAME.other with the file of that name among the outputs.
#define OTHER_ENDING ".other"
#define MAX_SLEEP_SECONDS 120

// What is known of one file on the shelf.
struct shelved {
    const struct found_case *owner; // or NULL
    bool is_answer;
    bool is_given;      // it lies in NAME.files
    bool is_setting;    // a part of its case that is no input, such as its script
    bool is_for_judge;  // such as the reference
    bool needs_mention; // it may be an answer or a solution, or some script asks for it
    size_t scope;       // the length of the path of the folder of cases that it lies in
};

struct script_planner {
    struct problem *problem;
    const struct found_cases *found;
    struct shelf shelf;
    struct shelved *files;
    struct mentions *mentions; // for each case
};

static void planner_free(struct script_planner *planner) {
    for (size_t i = 0; planner->mentions && i < planner->found->count; i++)
        mentions_free(&planner->mentions[i]);
    free(planner->mentions);
    free(planner->files);
    shelf_free(&planner->shelf);
}

// An archive may have lost the modes.
static bool is_executable(const struct problem *problem, const char *path) {
    struct stat status;
    return (stat(path, &status) == 0 && status.st_mode & S_IXUSR) ||
           (problem->unpacked && test_file_starts_with(path, "#!"));
}

static bool may_be_secret(const char *name, const char *path) {
    AUTO_FREE char *letters = xstrdup(name);
    for (char *at = letters; *at; at++)
        *at = isalpha((unsigned char)*at) ? (char)tolower((unsigned char)*at) : ' ';
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, letters, " ");
    for (size_t i = 0; i < words.count; i++)
        if (is_one_of(words.items[i],
                      WORDS("out", "output", "outputs", "stdout", "ans", "answer", "answers", "err",
                            "expected", "golden", "result", "results", "sol", "soln", "solution",
                            "solutions", "ref", "reference", "bak", "orig", "zip", "tar", "tgz")))
            return true;
    const char *extension = strrchr(path_name(name), '.');
    return *name == '.' || strstr(name, "/.") || strpbrk(name, "~#") ||
           (extension && is_one_of(extension, WORDS(".c", ".cc", ".cpp", ".cxx", ".o"))) ||
           test_file_starts_with(path, "\177ELF");
}

// With "tests": ".", the problem's own files lie among its tests.
static bool is_for_judge(const struct problem *problem, const char *name, const char *path) {
    if (starts_with(name, "submissions/") || resembles_problem_file(path_name(name)))
        return true;
    AUTO_FREE char *resolved = realpath(path, NULL);
    for (const char *const *key = WORDS("reference", "checker"); resolved && *key; key++) {
        const json_t *value = json_object_get(problem->document, *key);
        const char *named =
            json_string_value(json_is_object(value) ? json_object_get(value, "source") : value);
        AUTO_FREE char *joined = named ? path_join(problem->folder, named) : NULL;
        AUTO_FREE char *own = joined ? realpath(joined, NULL) : NULL;
        if (own && starts_with(resolved, own) && strchr("/", resolved[strlen(own)]))
            return true;
    }
    return false;
}

// Maps each part of a case, and the name that its parts start with, to the case and the role.
static json_t *map_parts(const struct script_planner *planner, json_t *homes) {
    json_t *parts = json_object();
    for (size_t i = 0; i < planner->found->count; i++)
        for (int role = 0; role < ROLE_COUNT; role++) {
            const char *path = planner->found->items[i].paths[role];
            const char *name = path ? shelf_name_of(&planner->shelf, path) : NULL;
            if (!name)
                continue;
            AUTO_FREE char *stem = own_case_stem(name);
            AUTO_FREE char *other = xformat("%s" OTHER_ENDING, stem);
            AUTO_FREE char *home = xstrndup(name, path_name(name) - name);
            json_object_set_new_nocheck(homes, home, json_true());
            if (!json_object_get(parts, stem))
                json_object_set_new_nocheck(parts, stem, json_pack("[ii]", (int)i, ROLE_INPUT));
            json_object_set_new_nocheck(parts, other, json_pack("[ii]", (int)i, ROLE_WRITTEN));
            json_object_set_new_nocheck(parts, name, json_pack("[ii]", (int)i, role));
        }
    return parts;
}

// The longest start of its name decides, so "1.written/a" is an answer and "1.in.b" is an input.
static void find_owner(const struct script_planner *planner, const json_t *parts,
                       const json_t *homes, const char *name, struct shelved *file) {
    size_t whole = strlen(name);
    for (size_t length = whole; length; length--) {
        if (!file->scope && name[length - 1] == '/' && json_object_getn(homes, name, length))
            file->scope = length;
        const json_t *part = json_object_getn(parts, name, length);
        if (!part || file->owner || !strchr("./_-", name[length]))
            continue;
        enum test_role role = (enum test_role)json_integer_value(json_array_get(part, 1));
        file->owner = &planner->found->items[json_integer_value(json_array_get(part, 0))];
        file->is_answer = role == ROLE_ANSWER || role == ROLE_ERRORS || role == ROLE_STATUS ||
                          role == ROLE_WRITTEN;
        file->is_given = role == ROLE_GIVEN;
        file->is_setting = role != ROLE_INPUT;
    }
}

static char *identity_of(const struct shelf *shelf, size_t index) {
    AUTO_FREE char *path = path_join(shelf->root, shelf->files.items[index]);
    struct stat status;
    return stat(path, &status) == 0
               ? xformat("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : xstrdup(path);
}

// By a link, a file of no case may be an answer, an input or the reference under another name.
static void guard_links(const struct script_planner *planner) {
    const struct shelf *shelf = &planner->shelf;
    json_auto_t *guarded = json_object();
    for (size_t i = 0; i < shelf->files.count; i++) {
        const struct shelved *file = &planner->files[i];
        AUTO_FREE char *identity = identity_of(shelf, i);
        if (file->owner || file->is_for_judge)
            json_object_set_new_nocheck(guarded, identity, json_true());
    }
    for (size_t i = 0; i < shelf->files.count; i++) {
        struct shelved *file = &planner->files[i];
        AUTO_FREE char *identity = identity_of(shelf, i);
        file->needs_mention |= !file->owner && json_object_get(guarded, identity);
    }
}

static void survey_shelf(struct script_planner *planner) {
    const struct shelf *shelf = &planner->shelf;
    json_auto_t *homes = json_object(), *parts = map_parts(planner, homes);
    planner->files = xcalloc(shelf->files.count + 1, sizeof *planner->files);
    for (size_t i = 0; i < shelf->files.count; i++) {
        const char *name = shelf->files.items[i];
        AUTO_FREE char *path = path_join(shelf->root, name);
        struct shelved *file = &planner->files[i];
        find_owner(planner, parts, homes, name, file);
        file->is_for_judge = is_for_judge(planner->problem, name, path);
        file->needs_mention = file->is_setting || may_be_secret(name + file->scope, path);
        for (size_t j = 0; j < planner->found->count && !file->owner; j++)
            file->needs_mention |= planner->mentions[j].of_files[i] != MENTION_NONE;
    }
    guard_links(planner);
}

static bool is_given(const struct script_planner *planner, size_t index, size_t file_index) {
    const struct shelved *file = &planner->files[file_index];
    const struct found_case *found = &planner->found->items[index];
    enum mention mention = planner->mentions[index].of_files[file_index];
    if (file->is_for_judge || ((file->is_answer || file->is_given) && file->owner == found))
        return false;
    if (mention == MENTION_EXACT || (mention == MENTION_LOOSE && !file->is_setting))
        return true;
    if (file->needs_mention || file->owner)
        return !file->needs_mention && file->owner == found;
    // What lies above the samples may be a generator, or an old hidden case.
    const struct problem *problem = planner->problem;
    const char *script = shelf_name_of(&planner->shelf, found->paths[ROLE_SCRIPT]);
    return (file->scope || !problem->groups[problem->cases[index].group].is_sample) &&
           !strncmp(script, planner->shelf.files.items[file_index], file->scope);
}

// What NAME.files holds comes first, and stays.
static void give(struct case_plan *plan, size_t own_parts, const char *name, const char *path) {
    for (size_t i = 0; i < own_parts; i++)
        if (plan->parts[i].channel == CHANNEL_GIVEN_FILE && equal(plan->parts[i].name, name))
            return;
    case_add_part(plan, CHANNEL_GIVEN_FILE, name, path);
}

static char *place_of(const struct shelf *shelf, const char *path) {
    return path ? xformat("%s/%s", shelf->name, shelf_name_of(shelf, path)) : NULL;
}

// Another case's answer may be named as any file that exists would be, so an empty one stands
// there.
static void give_shelf(const struct script_planner *planner, size_t index) {
    const struct shelf *shelf = &planner->shelf;
    struct case_plan *plan = &planner->problem->cases[index];
    size_t own_parts = plan->part_count;
    for (size_t i = 0; i < shelf->files.count; i++) {
        const struct shelved *file = &planner->files[i];
        if (!is_given(planner, index, i))
            continue;
        AUTO_FREE char *path = path_join(shelf->root, shelf->files.items[i]);
        AUTO_FREE char *name = place_of(shelf, path);
        plan->script.names_answer |= file->is_answer && !is_blank_file(path);
        give(plan, own_parts, name, file->is_answer || ends_with(name, "/") ? NULL : path);
    }
    AUTO_FREE char *home = place_of(shelf, plan->script.path);
    home[path_name(home) - home] = '\0';
    AUTO_FREE char *outputs = xformat("%s" OUTPUTS_ENDING, shelf->name);
    give(plan, plan->part_count, home, NULL);
    give(plan, plan->part_count, outputs, NULL);
    AUTO_FREE char *stem = own_case_stem(plan->script.path);
    AUTO_FREE char *other = xformat("%s" OTHER_ENDING, stem);
    AUTO_FREE char *written = xformat("%s%s", outputs, path_name(other));
    if (json_object_get(shelf->indexes, shelf_name_of(shelf, other)))
        case_add_part(plan, CHANNEL_WRITTEN_FILE, written, other);
}

// These are shown to students. NAME.pre may make the answer with a solution, which is left out.
static void list_named(struct case_plan *plan) {
    AUTO_STRINGS struct strings words = {0};
    shell_words(plan->script.run, &words);
    size_t run_words = words.count;
    shell_words(plan->script.pre ? plan->script.pre : "", &words);
    for (size_t i = 0; i < words.count; i++)
        for (const struct case_part *part = plan->parts; part < plan->parts + plan->part_count;
             part++) {
            const char *word = words.items[i] + strspn(words.items[i], "./");
            if (part->channel == CHANNEL_GIVEN_FILE && part->path &&
                (equal(word, part->name) || equal(word, path_name(part->name))) &&
                (i < run_words || !may_be_secret(part->name, part->path)) &&
                !strings_contain(&plan->script.named, part->name))
                strings_add(&plan->script.named, part->name);
        }
}

void script_give_neighbours(struct case_plan *plan) {
    AUTO_STRINGS struct strings words = {0};
    shell_words(plan->script.run, &words);
    plan->script.sleep_ms = (int)(1000 * MIN(shell_sleep_seconds(&words), MAX_SLEEP_SECONDS));
    shell_words(plan->script.pre ? plan->script.pre : "", &words);
    AUTO_FREE char *folder = path_parent(plan->script.path);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i] + (starts_with(words.items[i], "./") ? 2 : 0);
        AUTO_FREE char *path = path_join(folder, path_name(word));
        struct stat status;
        if (*word != '/' && !strstr(word, "..") && !strstr(word, "./") &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode))
            give(plan, plan->part_count, word, path);
    }
}

static void plan_script(const struct script_planner *planner, size_t index) {
    struct case_plan *plan = &planner->problem->cases[index];
    const struct mentions *mentions = &planner->mentions[index];
    char *const *paths = planner->found->items[index].paths;
    struct script *script = &plan->script;
    script->program = xstrdup(planner->problem->build.program_name);
    script->output_file = place_of(&planner->shelf, paths[ROLE_ANSWER]);
    script->errors_file = place_of(&planner->shelf, paths[ROLE_ERRORS]);
    script->sleep_ms = (int)(1000 * MIN(mentions->sleep_seconds, MAX_SLEEP_SECONDS));
    give_shelf(planner, index);
    list_named(plan);
}

static bool refuse_dialogue(const struct problem *problem, const char *script,
                            struct error *error) {
    const char *key = problem->interactor        ? "interactor"
                      : problem->echoes          ? "echo"
                      : problem->ignores_prompts ? "prompts"
                                                 : NULL;
    return !key || fail(error, ERROR_INPUT,
                        "%s gives the program its input, so \"%s\" cannot; remove one of the two",
                        script, key);
}

// Otherwise its failure could be the student's.
static bool check_start(const struct script *script, const char *program, struct error *error) {
    AUTO_STRINGS struct strings words = {0};
    AUTO_FREE char *call = xformat("./%s", program);
    shell_words(script->pre ? script->pre : "", &words);
    return !strings_contain(&words, call) ||
           fail(error, ERROR_INPUT,
                "the .pre script of %s calls %s, and only the .run and .post scripts may; move "
                "that line to the .run file",
                script->path, call);
}

static bool plan_scripts(const char *folder, const struct strings *scripts,
                         struct script_planner *planner, struct error *error) {
    struct problem *problem = planner->problem;
    if (!refuse_dialogue(problem, scripts->items[0], error) ||
        !shelf_open(folder, scripts, &planner->shelf, error))
        return false;
    problem->build.may.processes = problem->build.may.threads = problem->allows_files = true;
    planner->mentions = xcalloc(problem->case_count, sizeof *planner->mentions);
    for (size_t i = 0; i < problem->case_count; i++) {
        char *const *paths = planner->found->items[i].paths;
        mentions_add(&planner->shelf, paths[ROLE_SCRIPT], &planner->mentions[i]);
        mentions_add(&planner->shelf, paths[ROLE_BEFORE], &planner->mentions[i]);
        mentions_add(&planner->shelf, paths[ROLE_AFTER], &planner->mentions[i]);
    }
    if (!name_program(problem, &planner->shelf, planner->mentions, error))
        return false;
    for (size_t i = 0; i < problem->case_count; i++)
        if (!check_start(&problem->cases[i].script, problem->build.program_name, error))
            return false;
    survey_shelf(planner);
    for (size_t i = 0; i < problem->case_count; i++)
        if (problem->cases[i].script.run)
            plan_script(planner, i);
    return true;
}

void keep_modes(const struct problem *problem, struct case_plan *plan) {
    for (struct case_part *part = plan->parts; part < plan->parts + plan->part_count; part++)
        part->is_executable = needs_tree(problem->build.may) && part->path &&
                              part->channel == CHANNEL_GIVEN_FILE &&
                              is_executable(problem, part->path);
}

bool scripts_plan(const char *folder, const struct found_cases *found, struct problem *problem,
                  struct error *error) {
    AUTO(planner_free) struct script_planner planner = {.problem = problem, .found = found};
    AUTO_STRINGS struct strings scripts = {0};
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].paths[ROLE_SCRIPT])
            strings_add(&scripts, found->items[i].paths[ROLE_SCRIPT]);
    if (scripts.count && !plan_scripts(folder, &scripts, &planner, error))
        return false;
    // With an interactor, either key only keeps output out of buffers.
    if (needs_tree(problem->build.may) && !problem->interactor &&
        (problem->echoes || problem->ignores_prompts))
        return fail(error, ERROR_INPUT,
                    "\"%s\" cannot work where \"allow\" has \"processes\" or \"loopback\"; remove "
                    "one of the two",
                    problem->echoes ? "echo" : "prompts");
    for (size_t i = 0; i < problem->case_count; i++)
        keep_modes(problem, &problem->cases[i]);
    return true;
}
