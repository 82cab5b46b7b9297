#include "author/handout/handout.h"

#include <strings.h>

#include "author/scaffold/scaffold.h"
#include "base/embed.h"
#include "base/files.h"
#include "lang/file_names.h"
#include "lang/make/make.h"
#include "problem/groups.h"
#include "problem/text/tests.h"

EMBED(handout_workflow, "judge/author/handout/templates/judge.yml");
EMBED(handout_guide, "docs/students.md");

#define MAX_COPIED_BYTES (64 * MIB)
#define STARTER_FOLDER "starter"
#define BUILD_TEST_FILE "test_it_builds.c"

static const char build_test[] =
    "/* The tests of this problem are hidden. This one shows only that your code builds. */\n"
    "void test_only_that_it_builds(void);\n"
    "void test_only_that_it_builds(void) {}\n";

// The keys of problem.json that say what to write and how it is judged, and hold no secret.
static const char *const public_keys[] = {
    "title",      "function", "class",   "params",    "methods", "calls", "returns", "answer",
    "samples",    "limits",   "compare", "languages", "build",   "rules", "allow",   "checker",
    "interactor", "program",  "prompts", "echo",      "repeat",  "total", NULL};

struct handout {
    const struct problem *problem;
    const char *folder;
    json_t *document; // the handout's problem.json
    struct strings *notes;
    struct strings solution_files;
};

static void handout_free(struct handout *handout) {
    json_decref(handout->document);
    strings_free(&handout->solution_files);
}

static bool add_file(const struct handout *handout, const char *name, const struct buffer *bytes,
                     struct error *error) {
    return write_below(handout->folder, name, blob_of_buffer(bytes), error);
}

// `from` starts at the problem's folder.
static bool copy_file(const struct handout *handout, const char *from, const char *name,
                      struct error *error) {
    AUTO_FREE char *path = path_join(handout->problem->folder, from);
    AUTO_BUFFER struct buffer bytes = {0};
    return read_file(path, MAX_COPIED_BYTES, &bytes, error) &&
           add_file(handout, name, &bytes, error);
}

// Adds the names that the files get to `names`.
static bool copy_folder(const struct handout *handout, const char *from, const char *prefix,
                        struct strings *names, struct error *error) {
    AUTO_FREE char *folder = path_join(handout->problem->folder, from);
    AUTO_STRINGS struct strings inner = {0};
    if (!list_files_below(folder, &inner, error))
        return false;
    for (size_t i = 0; i < inner.count; i++) {
        AUTO_FREE char *path = path_join(from, inner.items[i]);
        strings_take(names, xformat("%s%s", prefix, inner.items[i]));
        if (!copy_file(handout, path, names->items[names->count - 1], error))
            return false;
    }
    return true;
}

static bool start_document(struct handout *handout, const struct suite *suite,
                           struct error *error) {
    json_auto_t *original = json_deep_copy(handout->problem->document);
    handout->document = json_pack("{so}", "title", string_to_json(handout->problem->title));
    for (const char *const *key = public_keys; *key; key++)
        put(handout->document, *key, json_incref(json_object_get(original, *key)));
    const struct problem_kind *kind = handout->problem->kind;
    if (kind->hand_out && !kind->hand_out(suite, handout->folder, handout->document, error))
        return false;
    // A hidden case may be what gives the samples their working folder.
    const struct build_recipe *build = &handout->problem->build;
    if (build->may.processes)
        put(handout->document, "allow",
            json_pack("[ss*]", "processes", build->may.loopback ? "loopback" : NULL));
    else if (handout->problem->allows_files && !json_object_get(handout->document, "allow"))
        put(handout->document, "allow", json_pack("[s]", "files"));
    put(handout->document, "program", string_to_json(build->program_name));
    return true;
}

// "statement.md" or "statement.pt-BR.pdf", but not "statement.solution.md".
static bool is_statement(const char *name) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, name, ".");
    bool has_form = parts.count == 2 || (parts.count == 3 && strcspn(parts.items[1], "-_") == 2);
    return has_form && !strcasecmp(parts.items[0], "statement") && !ends_with(name, "~");
}

static bool add_statements(const struct handout *handout, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(handout->problem->folder, &names);
    bool found = false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!is_statement(name))
            continue;
        if (!copy_file(handout, name, name, error))
            return false;
        found = true;
    }
    if (!found)
        strings_add(handout->notes,
                    "The problem has no statement.md, so the handout has no statement.");
    return true;
}

// Copies what a path in problem.json names, and makes the path lead to the copy.
static bool add_named(const struct handout *handout, json_t *path, struct strings *names,
                      struct error *error) {
    AUTO_FREE char *from = xstrdup(json_string_value(path));
    while (ends_with(from, "/"))
        from[strlen(from) - 1] = '\0';
    AUTO_FREE char *full_path = path_join(handout->problem->folder, from);
    AUTO_FREE char *prefix = xformat("%s/", path_name(from));
    json_string_set(path, path_name(from));
    if (is_folder(full_path))
        return copy_folder(handout, from, prefix, names, error);
    strings_add(names, path_name(from));
    return copy_file(handout, from, path_name(from), error);
}

static void note_public(const struct handout *handout, const struct strings *names,
                        const char *why) {
    AUTO_FREE char *list = join(strings_words(names), ", ");
    if (names->count)
        strings_take(handout->notes,
                     xformat("The handout makes these files public, since %s: %s.", why, list));
}

// A provided file keeps its folder, which __FILE__ and an #include <...> depend on.
static bool add_provided_file(const struct handout *handout, json_t *path, struct strings *names,
                              struct error *error) {
    const char *listed = json_string_value(path);
    const struct source *file =
        source_file_named(&handout->problem->build.provided, path_name(listed));
    if (recipe_uses_make(&handout->problem->build) && is_plain_path(listed)) {
        strings_add(names, listed);
        return copy_file(handout, listed, listed, error);
    }
    if (!file || !file->listed_path)
        return add_named(handout, path, names, error);
    strings_add(names, file->listed_path);
    bool copied = copy_file(handout, listed, file->listed_path, error);
    json_string_set(path, file->listed_path);
    return copied;
}

static bool add_provided(const struct handout *handout, struct error *error) {
    const json_t *provided =
        json_object_get(json_object_get(handout->document, "build"), "provided");
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < json_array_size(provided); i++)
        if (!add_provided_file(handout, json_array_get(provided, i), &names, error))
            return false;
    note_public(handout, &names, "students need the driver and the headers to build");
    return true;
}

bool is_in_sample_folder(const char *path) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, path, "/");
    return parts.count > 1 && equal(parts.items[parts.count - 2], "sample");
}

// A file of tests holds its own answers, so it is either public as a whole or left out.
static bool add_unit_tests(const struct handout *handout, struct error *error) {
    if (!handout->problem->unit)
        return true;
    json_auto_t *unit = json_deep_copy(json_object_get(handout->problem->document, "unit"));
    json_t *sources = json_object_get(unit, "sources");
    bool shows_all = handout->problem->groups[0].show == SHOW_ALL;
    AUTO_STRINGS struct strings names = {0}, hidden = {0};
    for (size_t i = 0; i < json_array_size(sources);) {
        json_t *path = json_array_get(sources, i);
        if (shows_all || is_in_sample_folder(json_string_value(path))) {
            if (!add_provided_file(handout, path, &names, error))
                return false;
            i++;
        } else {
            strings_add(&hidden, json_string_value(path));
            json_array_remove(sources, i);
        }
    }
    put(handout->document, "unit", json_incref(unit));
    put(handout->document, "show", json_string(show_name(SHOW_ALL)));
    note_public(handout, &names,
                shows_all ? "`show` is \"all\"" : "they are in a folder named sample");
    if (!hidden.count)
        return true;
    json_object_del(unit, "points"); // Its patterns name the hidden tests.
    AUTO_FREE char *list = join(strings_words(&hidden), ", ");
    strings_take(handout->notes,
                 xformat("The handout leaves out the hidden tests in %s%s. To make tests public, "
                         "set `show` to \"all\", or put their file in a folder named sample.",
                         list, names.count ? "" : ", so it checks only that the code builds"));
    if (names.count)
        return true;
    json_array_append_new(sources, json_string(BUILD_TEST_FILE));
    return write_in(handout->folder, BUILD_TEST_FILE, build_test, error);
}

static bool add_checkers(const struct handout *handout, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    for (const char *const *key = WORDS("checker", "interactor"); *key; key++) {
        json_t *path = json_object_get(handout->document, *key);
        if (json_is_object(path))
            path = json_object_get(path, "source");
        if (path && !add_named(handout, path, &names, error))
            return false;
    }
    note_public(handout, &names,
                "no answer can be checked without them; see that they hold no solution");
    return true;
}

static bool add_style_configs(const struct handout *handout, struct error *error) {
    const json_t *rules = json_object_get(handout->document, "rules");
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < json_array_size(rules); i++) {
        json_t *path = json_object_get(json_array_get(rules, i), "config");
        if (path && !add_named(handout, path, &names, error))
            return false;
    }
    return true;
}

static void add_starter_file(json_t *files, const char *name, const struct buffer *text) {
    json_array_append_new(files, json_pack("{so so}", "name", string_to_json(name), "text",
                                           string_to_json(buffer_string(text))));
}

// `stem` names the file, where the problem does not.
static json_t *made_starter(const struct problem *problem, const struct language *language,
                            const char *stem) {
    AUTO_STRINGS struct strings names = {0};
    strings_add_all(&names, &problem->build.required);
    if (!names.count)
        strings_take(&names,
                     xformat("%s%s",
                             recipe_uses_make(&problem->build) ? problem->build.program_name : stem,
                             language->extensions[0]));
    json_t *files = json_array();
    for (size_t i = 0; i < names.count; i++) {
        AUTO_BUFFER struct buffer text = {0};
        if (!language_of(names.items[i]))
            buffer_add(&text, "/* Your declarations go here. */\n");
        else if (has_provided_driver(problem) || i > 0)
            lab_starter_write(problem, &text);
        else
            starter_write(problem, language->id, FORM_FUNCTION, &text);
        add_starter_file(files, names.items[i], &text);
    }
    if (recipe_uses_make(&problem->build) && !recipe_provides_makefile(&problem->build)) {
        AUTO_BUFFER struct buffer text = {0};
        make_write_starter(&problem->build, &names, &text);
        add_starter_file(files, "Makefile", &text);
    }
    return files;
}

static bool read_own_starter(const char *folder, const struct language *language, json_t *files,
                             struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (!list_files_below(folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (language_of(name) != language &&
            !(language->has_c_syntax && (is_header_name(name) || is_make_script_name(name))))
            continue;
        AUTO_FREE char *path = path_join(folder, name);
        AUTO_SOURCE struct source source = {0};
        if (!source_read(path, &source, error))
            return false;
        add_starter_file(files, name, &source.text);
    }
    return true;
}

json_t *handout_starter(const struct problem *problem, const struct language *language,
                        struct error *error) {
    AUTO_FREE char *own = path_join(problem->folder, STARTER_FOLDER);
    json_auto_t *files =
        is_folder(own) ? json_array() : made_starter(problem, language, "solution");
    if (is_folder(own) && !read_own_starter(own, language, files, error))
        return NULL;
    for (size_t i = 0; i < json_array_size(files); i++)
        if (language_of(member_string(json_array_get(files, i), "name")) == language)
            return json_incref(files);
    return json_array();
}

static bool add_starter(struct handout *handout, struct error *error) {
    const struct problem *problem = handout->problem;
    AUTO_FREE char *own = path_join(problem->folder, STARTER_FOLDER);
    if (is_folder(own)) {
        AUTO_STRINGS struct strings names = {0};
        strings_add(&handout->solution_files, ".");
        return copy_folder(handout, STARTER_FOLDER, "", &names, error);
    }
    const struct language *language = languages;
    while (!problem_takes(problem, language))
        language++;
    json_auto_t *files = made_starter(problem, language, "starter");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        strings_add(&handout->solution_files, member_string(file, "name"));
        if (!write_below(handout->folder, member_string(file, "name"),
                         blob_of_string(member_string(file, "text")), error))
            return false;
    }
    return true;
}

static bool add_workflow(const struct handout *handout, struct error *error) {
    // The whole folder, where that leaves no doubt, so that a student may add helpers.
    AUTO_FREE char *files = handout->problem->build.required.count
                                ? xstrdup(".")
                                : join(strings_words(&handout->solution_files), " ");
    json_auto_t *string = string_to_json(files);
    AUTO_BUFFER struct buffer quoted = {0}, text = {0};
    buffer_add_json(&quoted, string);
    // The workflow is also an example that works as it is, so it has no placeholders.
    AUTO_FREE char *workflow = replace_all(handout_workflow, "\"solution.c\"", quoted.data);
    buffer_add(&text, workflow);
    strings_add(
        handout->notes,
        "Set JUDGE_REPOSITORY in .github/workflows/judge.yml to a public copy of the judge.");
    return add_file(handout, ".github/workflows/judge.yml", &text, error);
}

// The public files may need a hidden one, as Check's tests need their runner.
static bool check_loads(const char *folder, struct error *error) {
    AUTO_PROBLEM struct problem copy = {0};
    return problem_load(folder, &copy, error) ||
           fail_within(error, "the handout does not work without its hidden files; give the files "
                              "in the folder named sample all that they need");
}

bool handout_write(const struct suite *suite, const char *folder, struct strings *written,
                   struct strings *notes, struct error *error) {
    const struct problem *problem = suite->problem;
    if (problem->kind->no_handout)
        return fail(error, ERROR_INPUT, "problem %s %s", problem->id, problem->kind->no_handout);
    if (!problem->kind->links_cases && !problem->groups[0].is_sample)
        return fail(
            error, ERROR_INPUT,
            "problem %s has no public cases; put some in a folder named sample among its tests",
            problem->id);
    AUTO(handout_free)
    struct handout handout = {.problem = problem, .folder = folder, .notes = notes};
    if (!make_empty_folder(folder, error) || !start_document(&handout, suite, error))
        return false;
    if (!write_in(folder, "students.md", handout_guide, error) ||
        !add_statements(&handout, error) || !add_starter(&handout, error))
        return false;
    if (!add_provided(&handout, error) || !add_unit_tests(&handout, error) ||
        !add_checkers(&handout, error) || !add_style_configs(&handout, error) ||
        !add_workflow(&handout, error))
        return false;
    AUTO_BUFFER struct buffer text = {0};
    problem_json_lay_out(handout.document, &text);
    return add_file(&handout, PROBLEM_FILE, &text, error) &&
           (!problem->kind->links_cases || check_loads(folder, error)) &&
           list_files_below(folder, written, error);
}
