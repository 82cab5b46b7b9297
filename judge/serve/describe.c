// The course as students may see it. This runs in a child, so the server never holds a hidden case.
#include "serve/child.h"

#include <ctype.h>

#include "author/export/export.h"
#include "author/handout/handout.h"
#include "base/files.h"
#include "base/utf8.h"
#include "lang/file_names.h"
#include "lang/make/make.h"
#include "problem/text/tests.h"

#define MAX_SAMPLES 20
#define MAX_SAMPLE_BYTES (16 * KIB)
#define MAX_EXTENDS 16

// A run may take this long to build and explain, and each case some times its limit.
#define SPARE_SECONDS 60
#define RUNS_OF_A_CASE 3
#define MAX_RUN_SECONDS 600

// The input of a unit test is its name, which would run a hidden one.
bool takes_own_input(const struct problem *problem) {
    return !problem->interactor && !problem->kind->links_cases;
}

static json_t *sample_text(struct blob bytes) {
    AUTO_BUFFER struct buffer text = {0};
    blob_read(blob_part(bytes, 0, MAX_SAMPLE_BYTES), &text);
    if (bytes.length > MAX_SAMPLE_BYTES)
        buffer_add(&text, "\n[cut short]\n");
    AUTO_FREE char *repaired = utf8_repair(buffer_string(&text), text.length);
    return json_string(repaired);
}

static json_t *named_files(const struct case_setup *setup) {
    json_t *files = json_array();
    for (const struct named_blob *file = setup->given;
         setup->script && file < setup->given + setup->given_count; file++)
        if (strings_contain(&setup->script->named, file->name) && !blob_holds(file->bytes, '\0'))
            json_array_append_new(files, json_pack("{so so}", "name", string_to_json(file->name),
                                                   "text", sample_text(file->bytes)));
    return files;
}

static bool add_sample(const struct suite *suite, size_t index, json_t *samples,
                       struct error *error) {
    const struct problem *problem = suite->problem;
    const struct testcase *testcase = &suite->cases[index];
    AUTO_BUFFER struct buffer input_room = {0}, output_room = {0}, arguments = {0};
    struct blob input, output;
    if (!problem->kind->encode_input(problem, testcase->input, FORM_PROGRAM, 0, &input_room, &input,
                                     error))
        return false;
    if (!problem->kind->print_answer(problem, testcase->answer, &output_room, &output))
        return fail(error, ERROR_HOST, "cannot read a sample from the cache");
    spell_arguments(&problem->cases[index].arguments, &arguments);
    json_array_append_new(samples, json_pack("{so so so so* so*}", "name",
                                             string_to_json(problem->cases[index].name), "input",
                                             sample_text(input), "output", sample_text(output),
                                             "arguments", string_to_json(arguments.data), "command",
                                             string_to_json(problem->cases[index].script.run)));
    if (testcase->setup.script)
        put(json_array_get(samples, json_array_size(samples) - 1), "given",
            named_files(&testcase->setup));
    return true;
}

// An interactor's input holds what the program has to find out.
static bool add_samples(const struct suite *suite, json_t *samples, struct error *error) {
    const struct problem *problem = suite->problem;
    for (size_t i = 0; takes_own_input(problem) && i < problem->case_count; i++)
        if (problem->groups[problem->cases[i].group].is_sample &&
            json_array_size(samples) < MAX_SAMPLES && !add_sample(suite, i, samples, error))
            return false;
    return true;
}

static void add_watched(const char *folder, const char *name, json_t *watched) {
    AUTO_FREE char *path = path_join(folder, name);
    json_array_append_new(watched, string_to_json(path));
}

// Of the strings of a problem.json, these are the paths that may lead out of its folder.
static void watch_outside(const char *folder, json_t *json, json_t *watched) {
    const char *text = json_string_value(json), *key;
    if (text && (starts_with(text, "../") || (*text == '/' && text[strspn(text, "/.")])))
        add_watched(folder, text, watched);
    json_t *inner;
    size_t i;
    json_array_foreach(json, i, inner) watch_outside(folder, inner, watched);
    json_object_foreach(json, key, inner) {
        if (!is_one_of(key, WORDS("title", "samples", "groups", "params")))
            watch_outside(folder, inner, watched);
    }
}

static void watch_problem(const struct problem *problem, json_t *watched) {
    json_array_append_new(watched,
                          string_to_json(problem->archive ? problem->archive : problem->folder));
    if (problem->archive || !problem->document)
        return;
    watch_outside(problem->folder, problem->document, watched);
    AUTO_FREE char *path = path_join(problem->folder, PROBLEM_FILE);
    for (int depth = 0; depth < MAX_EXTENDS; depth++) {
        struct error unused;
        json_auto_t *layer = problem_json_read(path, &unused);
        if (!*member_string(layer, "extends"))
            return;
        AUTO_FREE char *folder = path_parent(path);
        free(path);
        path = path_join(folder, member_string(layer, "extends"));
        json_array_append_new(watched, string_to_json(path));
    }
}

// The points are among the rules, since a ruling's page and gist are scaled to them.
static struct hash rules_of(const struct part *part, const struct judge_options *judging) {
    struct digest digest = digest_begin();
    digest_string(&digest, part->rules.hex);
    digest_string(&digest, part->suite.key.hex);
    const struct source *provided = &part->problem.build.provided;
    for (size_t i = 0; i < provided->other_count; i++)
        digest_string(&digest, buffer_string(&provided->others[i].text));
    for (size_t i = 0; i < part->files.count; i++)
        digest_string(&digest, part->files.items[i]);
    digest_bytes(&digest, &part->points, sizeof part->points);
    digest_integer(&digest, judging->exam);
    return digest_end(&digest);
}

static bool add_starters(const struct part *part, json_t *starters, struct error *error) {
    static const char *const names[LANGUAGE_COUNT] = {"c", "cpp", "python"};
    for (enum language_id id = 0; id < LANGUAGE_COUNT; id++) {
        if (!problem_takes(&part->problem, &languages[id]))
            continue;
        json_auto_t *files = handout_starter(&part->problem, &languages[id], error);
        if (!files)
            return false;
        const char *asked = part->files.count == 1 ? part->files.items[0] : "";
        if (json_array_size(files) == 1 && language_of(asked) == &languages[id] &&
            !strpbrk(asked, "*?["))
            put(json_array_get(files, 0), "name", string_to_json(asked));
        for (size_t i = 0; i < json_array_size(files); i++)
            put(json_array_get(files, i), "language", json_string(names[id]));
        json_array_extend(starters, files);
    }
    return true;
}

static bool add_given(const struct problem *problem, const char *listed, json_t *given,
                      struct error *error) {
    AUTO_FREE char *path = path_join(problem->folder, listed);
    AUTO_BUFFER struct buffer bytes = {0}, text = {0};
    if (is_folder(path))
        return true;
    if (!read_file(path, SOURCE_LIMIT, &bytes, error))
        return false;
    decode_text(buffer_string(&bytes), bytes.length, &text);
    json_array_append_new(given, json_pack("{so so}", "name", string_to_json(path_name(listed)),
                                           "text", sample_text(blob_of_buffer(&text))));
    return true;
}

static bool mentions(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (at == text || !(isalnum((unsigned char)at[-1]) || strchr("_-", at[-1])))
            return true;
    return false;
}

// What a student must read: the public unit tests, the Makefile, and the headers that they are told
// of. Any other provided file may hold a solution or a hidden case.
static bool add_given_files(const struct problem *problem, const char *statement,
                            const json_t *starters, json_t *given, struct error *error) {
    const json_t *item;
    size_t i;
    AUTO_BUFFER struct buffer told = {0};
    buffer_add(&told, statement);
    json_array_foreach(starters, i, item) buffer_printf(&told, " %s", member_string(item, "text"));
    const json_t *build = json_object_get(problem->document, "build");
    json_array_foreach(json_object_get(build, "provided"), i, item) {
        const char *listed = json_string_value(item);
        if (!listed)
            continue;
        bool is_told = is_header_name(listed)
                           ? mentions(buffer_string(&told), path_name(listed))
                           : recipe_uses_make(&problem->build) && is_make_script_name(listed);
        if (is_told && !add_given(problem, listed, given, error))
            return false;
    }
    const json_t *unit = json_object_get(problem->document, "unit");
    json_array_foreach(json_object_get(unit, "sources"), i, item) {
        const char *listed = json_string_value(item);
        if (listed && is_in_sample_folder(listed) && !add_given(problem, listed, given, error))
            return false;
    }
    return true;
}

static bool add_offer(const struct assignment *assignment, const struct part *part,
                      const char *path, json_t *course, struct error *error) {
    const struct problem *problem = &part->problem;
    json_auto_t *samples = json_array(), *starters = json_array(), *given = json_array();
    AUTO_BUFFER struct buffer statement = {0};
    json_auto_t *secrets = find_secret_cases(&part->suite, error);
    if (!secrets || !add_samples(&part->suite, samples, error) ||
        !add_starters(part, starters, error) || !statement_to_html(problem, &statement, error) ||
        !add_given_files(problem, buffer_string(&statement), starters, given, error))
        return fail_within(error, "problem %s", problem->id);
    json_auto_t *terms =
        json_pack("{sO so}", "secrets", secrets, "listed", strings_to_json(&part->files));
    AUTO_FREE char *terms_text = json_dumps(terms, JSON_COMPACT);
    const char *example = member_string(json_array_get(samples, 0), "input");
    double seconds = SPARE_SECONDS +
                     (recipe_uses_make(&problem->build) ? 2 * MAKE_WALL_SECONDS : 0) +
                     RUNS_OF_A_CASE * (double)problem->case_count * part->time_limit_ms / 1000;
    json_array_append_new(
        json_object_get(course, "offers"),
        json_pack("{so so so sf so* sO ss* sO ss ss si ss sO}", "id", string_to_json(problem->id),
                  "title", string_to_json(problem->title), "path", string_to_json(path), "points",
                  part->points, "statement", string_to_json(statement.data), "samples", samples,
                  "own_input", takes_own_input(problem) ? example : NULL, "starters", starters,
                  "rules", rules_of(part, &assignment->judging).hex, "key", problem->key.hex,
                  "seconds", (int)MIN(seconds, MAX_RUN_SECONDS), "terms", terms_text, "given",
                  given));
    watch_problem(problem, json_object_get(course, "watched"));
    return true;
}

json_t *describe_course(const struct strings *problems, const struct judge_options *judging,
                        const json_t *terms, struct error *error) {
    AUTO_ASSIGNMENT struct assignment assignment = {.judging = *judging};
    if (!assignment_load(&assignment, problems->items, problems->count, error))
        return NULL;
    // The seed that grades is the assignment's or the command's, if either names one.
    uint64_t seed = json_integer_value(json_object_get(terms, "seed"));
    while (seed == assignment.judging.seed || seed == judging->seed)
        seed = (seed + 1) & INT64_MAX;
    assignment.judging.seed = seed;
    if (!assignment_open(&assignment, error))
        return NULL;
    json_auto_t *course =
        json_pack("{so* sI sI so s[] s[]}", "title", string_to_json(assignment.title), "seed",
                  (json_int_t)seed, "due", (json_int_t)assignment.due, "late",
                  late_policy_to_json(assignment.late), "offers", "watched");
    put(course, "marks", json_incref(assignment.marks));
    put(course, "tries_per_hour", json_integer(assignment.tries_per_hour));
    put(course, "zone", string_to_json(assignment.zone.name));
    put(course, "offset", assignment.zone.has_offset ? json_integer(assignment.zone.offset) : NULL);
    if (is_assignment_file(problems->items[0]))
        json_array_append_new(json_object_get(course, "watched"),
                              string_to_json(problems->items[0]));
    for (const struct part *part = assignment.parts; part < assignment.parts + assignment.count;
         part++) {
        const struct problem *problem = &part->problem;
        if (!add_offer(&assignment, part, problem->archive ? problem->archive : problem->folder,
                       course, error))
            return NULL;
    }
    return json_incref(course);
}
