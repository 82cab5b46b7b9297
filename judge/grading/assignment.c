#include "grading/assignment.h"

#include "author/scaffold/scaffold.h"
#include "base/files.h"
#include "base/utf8.h"
#include "base/version.h"
#include "evaluate/evaluate.h"
#include "grading/download/names.h"
#include "grading/roster/roster.h"
#include "lang/file_names.h"
#include "problem/known_solutions.h"
#include "problem/problem.h"
#include "problem/programs.h"

// The seed is left out. It is in the key of a suite whose cases depend on it.
static void digest_judging(struct digest *digest, const struct judge_options *judging) {
    const int64_t fields[] = {
        judging->form,     judging->time_limit_ms, judging->memory_limit_mib, judging->all,
        judging->sanitize, judging->no_explain,    judging->review,
    };
    digest_bytes(digest, fields, sizeof fields);
    digest_string(digest, encoding_chosen() ? encoding_chosen() : "");
}

static bool find_rules(const struct problem *problem, const struct judge_options *judging,
                       struct hash *rules, struct error *error) {
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, problem->id);
    digest_string(&digest, problem->key.hex);
    digest_judging(&digest, judging);
    const char *const programs[] = {problem->reference, problem->generator, problem->path_hook};
    for (size_t i = 0; i < COUNT(programs); i++) {
        AUTO_SOURCE struct source source = {0};
        if (programs[i] &&
            !solution_source(programs[i], i ? NULL : &problem->build, &source, error))
            return false;
        source_digest(&source, &digest);
    }
    AUTO_KNOWN_SOLUTIONS struct known_solutions wrongs = {0};
    if (!known_wrongs_read(problem, &wrongs, error))
        return false;
    for (size_t i = 0; i < wrongs.count; i++)
        source_digest(&wrongs.items[i].source, &digest);
    *rules = digest_end(&digest);
    return true;
}

bool check_judging(const struct problem *problem, const struct judge_options *judging,
                   struct error *error) {
    return !judging->sanitize || !recipe_uses_make(&problem->build) ||
           fail(error, ERROR_INPUT,
                "--sanitize cannot go with %s, whose Makefile decides how a program is compiled",
                problem->id);
}

static bool load_part(const struct planned_part *plan, struct part *part, struct error *error) {
    part->explain_context.suite = &part->suite;
    if (!problem_load(plan->problem, &part->problem, error))
        return false;
    part->points = plan->points > 0 ? plan->points : problem_max_score(&part->problem);
    part->has_driver = recipe_provides_main(&part->problem.build);
    strings_add_all(&part->files, &plan->files);
    strings_add_all(&part->files, &part->problem.build.required);
    return true;
}

static size_t count_with_id(const struct assignment *assignment, const char *id) {
    size_t count = 0;
    for (size_t i = 0; i < assignment->count; i++)
        count += equal(assignment->parts[i].problem.id, id);
    return count;
}

// A problem is named for its folder, so q1/tests and q2/tests take the names of their parents.
static bool make_ids_distinct(struct assignment *assignment, struct error *error) {
    AUTO_STRINGS struct strings clashes = {0};
    for (size_t i = 0; i < assignment->count; i++)
        if (count_with_id(assignment, assignment->parts[i].problem.id) > 1)
            strings_add(&clashes, assignment->parts[i].problem.id);
    for (size_t i = 0; i < assignment->count; i++) {
        struct problem *problem = &assignment->parts[i].problem;
        AUTO_FREE char *folder =
            realpath(problem->archive ? problem->archive : problem->folder, NULL);
        if (!folder || !strings_contain(&clashes, problem->id))
            continue;
        AUTO_FREE char *parent = path_parent(folder), *old_id = problem->id;
        // Where q1 is a problem, q1/tests was loaded from there.
        problem->id = xstrdup(
            path_name(problem->archive || equal(path_name(folder), old_id) ? parent : folder));
        if (equal(problem->title, old_id)) {
            free(problem->title);
            problem->title = xstrdup(problem->id);
        }
        if (count_with_id(assignment, problem->id) > 1)
            return fail(error, ERROR_INPUT, "problem %s is given twice", old_id);
    }
    return true;
}

static bool names_are_confusable(const char *a, const char *b) {
    AUTO_FREE char *left = alias_key(a), *right = alias_key(b);
    return equal(left, right);
}

// adjustments.csv names marks and problems in one column.
static bool check_mark_names(const struct assignment *assignment, struct error *error) {
    for (size_t i = 0; i < json_array_size(assignment->marks); i++) {
        const char *name = member_string(json_array_get(assignment->marks, i), "name");
        for (size_t j = 0; j < i; j++)
            if (names_are_confusable(name,
                                     member_string(json_array_get(assignment->marks, j), "name")))
                return fail(error, ERROR_INPUT, "the mark \"%s\" is given twice", name);
        for (size_t j = 0; j < assignment->count; j++) {
            const struct problem *problem = &assignment->parts[j].problem;
            if (names_are_confusable(name, problem->id) ||
                names_are_confusable(name, problem->title))
                return fail(error, ERROR_INPUT,
                            "the mark \"%s\" has the name of problem %s; give it another", name,
                            problem->id);
        }
    }
    return true;
}

static bool plan_assignment(char *const names[], size_t count, struct assignment_file *plan,
                            struct error *error) {
    if (count == 1 && is_assignment_file(names[0]))
        return assignment_file_read(names[0], plan, error);
    for (size_t i = 0; i < count; i++) {
        if (is_assignment_file(names[i]))
            return fail(error, ERROR_INPUT,
                        "%s is an assignment file, which takes the place of all the problems",
                        names[i]);
        PUSH(plan->parts, plan->count)->problem = xstrdup(names[i]);
    }
    return true;
}

bool assignment_load(struct assignment *assignment, char *const names[], size_t count,
                     struct error *error) {
    AUTO_ASSIGNMENT_FILE struct assignment_file plan = {.tries_per_hour = DEFAULT_TRIES_PER_HOUR};
    if (!plan_assignment(names, count, &plan, error))
        return false;
    if (plan.count > MAX_PROBLEMS)
        return fail(error, ERROR_INPUT, "one run takes at most %d problems", MAX_PROBLEMS);
    assignment->title = plan.title ? xstrdup(plan.title) : NULL;
    assignment->due = plan.due;
    assignment->due_instant = plan.due_instant;
    assignment->zone = plan.zone;
    assignment->late = plan.late;
    assignment->marks = plan.marks ? json_incref(plan.marks) : json_array();
    assignment->tries_per_hour = plan.tries_per_hour;
    if (plan.has_seed && !assignment->has_seed)
        assignment->judging.seed = (uint64_t)plan.seed;
    assignment->has_seed |= plan.has_seed;
    assignment->parts = xcalloc(plan.count, sizeof *assignment->parts);
    assignment->count = plan.count;
    for (size_t i = 0; i < plan.count; i++)
        if (!load_part(&plan.parts[i], &assignment->parts[i], error) ||
            !check_judging(&assignment->parts[i].problem, &assignment->judging, error))
            return false;
    if (!make_ids_distinct(assignment, error) || !check_mark_names(assignment, error))
        return false;
    for (struct part *part = assignment->parts; part < assignment->parts + plan.count; part++)
        if (!find_rules(&part->problem, &assignment->judging, &part->rules, error))
            return false;
    return true;
}

bool assignment_suits_shards(const struct assignment *assignment, struct error *error) {
    for (size_t i = 0; !assignment->judging.time_limit_ms && i < assignment->count; i++)
        if (time_limit_is_derived(&assignment->parts[i].problem))
            return fail(
                error, ERROR_INPUT,
                "problem %s states no time limit, and one derived from its solutions differs "
                "by machine; give --time-limit, or state it in the package",
                assignment->parts[i].problem.id);
    return true;
}

bool assignment_open(struct assignment *assignment, struct error *error) {
    const struct judge_options *judging = &assignment->judging;
    for (size_t i = 0; i < assignment->count; i++) {
        struct part *part = &assignment->parts[i];
        if (!suite_open(&part->problem, judging->seed, judging->jobs, &part->suite, error))
            return false;
        part->time_limit_ms = judging->time_limit_ms;
        if (!part->time_limit_ms &&
            !time_limit_find(&part->suite, judging->jobs, &part->time_limit_ms, NULL, error))
            return false;
    }
    return true;
}

void assignment_free(struct assignment *assignment) {
    for (size_t i = 0; i < assignment->count; i++) {
        struct part *part = &assignment->parts[i];
        explain_context_free(&part->explain_context);
        suite_close(&part->suite);
        problem_free(&part->problem);
        strings_free(&part->files);
    }
    free(assignment->parts);
    free(assignment->title);
    json_decref(assignment->marks);
}

// `code` has a buffer for each language. A header goes with C.
static void add_given_file(const struct source *file, struct buffer code[]) {
    buffer_printf(&code[file->language ? file->language->id : LANGUAGE_C], "%s\n",
                  buffer_string(&file->text));
}

// The teacher's own starter is a file such as starter.c in the problem's folder, or the files in a
// folder of that name.
static void add_own_starters(const char *folder, bool is_starter_folder, struct buffer code[]) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        AUTO_SOURCE struct source source = {0};
        struct error unused;
        if (!is_starter_folder && !starts_with(names.items[i], "starter"))
            continue;
        if (is_folder(path) && !is_starter_folder)
            add_own_starters(path, true, code);
        else if (is_code_name(path) && source_read(path, &source, &unused))
            add_given_file(&source, code);
    }
}

// The code that every student was handed, which is no sign of copying: {LANGUAGE: text}.
static json_t *given_code(const struct problem *problem) {
    struct buffer code[LANGUAGE_COUNT] = {0};
    add_own_starters(problem->folder, false, code);
    for (enum language_id id = 0; id < LANGUAGE_COUNT; id++) {
        starter_write(problem, id, FORM_PROGRAM, &code[id]);
        if (problem->interface.function)
            starter_write(problem, id, FORM_FUNCTION, &code[id]);
    }
    const struct source *provided = &problem->build.provided;
    for (size_t i = 0; i < provided->other_count; i++)
        add_given_file(&provided->others[i], code);
    json_t *given = json_object();
    for (enum language_id id = 0; id < LANGUAGE_COUNT; id++) {
        json_object_set_new(given, languages[id].name, string_to_json(buffer_string(&code[id])));
        buffer_free(&code[id]);
    }
    return given;
}

json_t *assignment_to_json(const struct assignment *assignment) {
    json_t *problems = json_array(), *files = json_array();
    for (size_t i = 0; i < assignment->count; i++) {
        const struct part *part = &assignment->parts[i];
        json_array_append_new(
            problems, json_pack("{so so so so}", "id", string_to_json(part->problem.id), "title",
                                string_to_json(part->problem.title), "max_score",
                                score_to_json(part->points), "given", given_code(&part->problem)));
        json_array_append_new(files, strings_to_json(&part->files));
    }
    return json_pack("{so* so sO so sI sI so sb so}", "title", string_to_json(assignment->title),
                     "problems", problems, "marks", assignment->marks, "files", files, "seed",
                     (json_int_t)assignment->judging.seed, "due", (json_int_t)assignment->due,
                     "late", late_policy_to_json(assignment->late), "exam",
                     assignment->judging.exam, "encoding",
                     string_to_json(encoding_chosen() ? encoding_chosen() : ""));
}

void assignment_digest(const struct assignment *assignment, struct digest *digest) {
    json_auto_t *json = assignment_to_json(assignment);
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_json(&text, json);
    digest_string(digest, text.data);
    for (size_t i = 0; i < assignment->count; i++)
        digest_string(digest, assignment->parts[i].rules.hex);
}

const struct part *assignment_find(const struct assignment *assignment, const char *id) {
    for (size_t i = 0; i < assignment->count; i++)
        if (equal(assignment->parts[i].problem.id, id))
            return &assignment->parts[i];
    return NULL;
}

// Whether a student's file of this name is replaced by the teacher's.
static bool part_provides(const struct part *part, const char *name) {
    const struct source *provided = &part->problem.build.provided;
    for (size_t i = 0; i < provided->other_count; i++)
        if (name_stands_for(name, provided->others[i].name))
            return true;
    return false;
}

problem_set problems_taking(const struct assignment *assignment, const char *name) {
    AUTO_FREE char *source = name_as_source(name);
    const struct language *language = language_of(source);
    problem_set found = 0;
    for (size_t i = 0; language && i < assignment->count; i++)
        if (problem_takes(&assignment->parts[i].problem, language) &&
            !part_provides(&assignment->parts[i], source))
            found |= PROBLEM_BIT(i);
    return found;
}

bool part_key(const struct part *part, const struct judge_options *judging,
              const struct source *source, struct hash *key, struct error *error) {
    const struct compile_options options = problem_compile_options(&part->problem, judging->form);
    struct hash build;
    if (!compile_identity(source, &options, &build, error))
        return false;
    struct digest digest = digest_begin();
    digest_string(&digest, part->rules.hex);
    digest_string(&digest, part->suite.key.hex);
    digest_string(&digest, build.hex);
    digest_integer(&digest, part->time_limit_ms);
    digest_integer(&digest, sandbox_landlock_abi() > 0);
    digest_integer(&digest, judging->samples_only);
    *key = digest_end(&digest);
    return true;
}
