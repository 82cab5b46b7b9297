#include "lang/native/native.h"

#include <unistd.h>

#include "base/files.h"
#include "base/secret.h"
#include "lang/libraries.h"

#define OBJECT_LIMIT (64 * MIB)
#define FROM_LIBRARY_FILE "from-library"
#define ONLY_WARN(name)                                                                            \
    "#pragma GCC diagnostic ignored \"-W" name "\"\n#pragma GCC diagnostic warning \"-W" name "\"" \
    "\n"

struct provided_build {
    const struct build *build;
    const struct unit *unit;
    bool lacks_header; // it includes one that nobody has given
};

static bool read_trust(const struct build *build, struct build_attempt *attempt,
                       struct error *error) {
    if (!attempt->succeeded || !recipe_has_tests(build->options->recipe))
        return true;
    AUTO_BUFFER struct buffer listing = {0};
    if (!build_preprocess(build, UNIT_FILE, &listing, attempt, error))
        return false;
    if (attempt->succeeded)
        trust_read(buffer_string(&listing), build->files, build->unit, attempt);
    else
        attempt->limit = xstrdup("the tests are too long once the macros in them are expanded");
    return true;
}

// A student's header may be compiled as part of this file. So the text lies under a name that
// cannot be guessed, which #line keeps out of __FILE__, and it is removed afterwards.
static bool compile_hidden(const struct build *build, const struct unit *unit, const char *before,
                           struct build_attempt *attempt, struct error *error) {
    char secret[17];
    if (!random_digits(secret, sizeof secret - 1, error))
        return false;
    AUTO_FREE char *name = xformat("__%s", secret);
    AUTO_FREE char *path = path_join(build->folder, name);
    AUTO_FREE char *includer = xformat("%s#include \"%s\"\n", before, name);
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "#line 1 \"" PROVIDED_FOLDER "%s\"\n", build->unit->build_name);
    fileset_text(build->files, unit->member, &text);
    if (!write_file(path, text.data, text.length, error) ||
        !write_in(build->folder, UNIT_FILE, includer, error))
        return false;
    bool ran = build_file(build, UNIT_FILE, attempt, error) && read_trust(build, attempt, error);
    unlink(path);
    return ran;
}

// A call of a function that is not declared draws these, since it is taken to return an int.
static const char undeclared_calls_allowed[] =
    "#pragma GCC diagnostic ignored \"-Wpragmas\"\n"
    "#pragma GCC diagnostic ignored \"-Wunknown-warning-option\"\n" ONLY_WARN(
        "implicit-function-declaration") ONLY_WARN("nested-externs") ONLY_WARN("int-conversion")
        ONLY_WARN("int-to-pointer-cast") ONLY_WARN("int-to-void-pointer-cast") ONLY_WARN("format")
            ONLY_WARN("sign-compare") ONLY_WARN("conversion") ONLY_WARN("sign-conversion")
                ONLY_WARN("bad-function-cast");

// Takes the place of the failed attempt if all that was wrong is functions that are not written.
static bool compile_leniently(const struct build *build, const struct unit *unit,
                              struct build_attempt *attempt, struct error *error) {
    AUTO_BUILD_ATTEMPT struct build_attempt second = {0};
    if (!compile_hidden(build, unit, undeclared_calls_allowed, &second, error))
        return false;
    if (second.succeeded && log_only_lacks_functions(&second.diagnostics, build->files)) {
        build_attempt_free(attempt);
        *attempt = second;
        second = (struct build_attempt){0};
    }
    return true;
}

static bool compile_provided(const struct build *build, const struct unit *unit,
                             struct build_attempt *attempt, struct error *error) {
    if (!compile_hidden(build, unit, "", attempt, error))
        return false;
    if (!attempt->succeeded && build->options->recipe->traps_missing &&
        log_only_lacks_functions(&attempt->diagnostics, build->files) &&
        !compile_leniently(build, unit, attempt, error))
        return false;
    // The log of a failure is shown, and the rest of it may quote the text.
    if (attempt->succeeded)
        return true;
    const struct build_recipe *recipe = build->options->recipe;
    const struct diagnostic *first = diagnostics_first_error(&attempt->diagnostics);
    AUTO_FREE char *undeclared = diagnose_undeclared(build->files, first);
    AUTO_FREE char *absent = absent_header(first);
    attempt->blames_teacher = !undeclared && !(absent && is_left_to_student(absent, recipe)) &&
                              log_blames_only_teacher(&attempt->diagnostics, build->files);
    AUTO_FREE char *shown =
        recipe_has_tests(recipe) && unit_includes_students_file(build->files, unit)
            ? discreet_error(build, first, error)
            : xstrdup(first->printed);
    if (!shown)
        return false;
    diagnostics_free(&attempt->diagnostics);
    diagnostics_parse(&attempt->diagnostics, shown);
    attempt->blames_teacher &=
        !log_students_file(diagnostics_first_error(&attempt->diagnostics), build->files);
    return true;
}

static bool copy_object(const char *from_folder, const char *to_folder, const struct source *file,
                        struct error *error) {
    AUTO_FREE char *name = object_name(COMPILED_PREFIX, file);
    AUTO_FREE char *from = path_join(from_folder, name);
    AUTO_FREE char *to = path_join(to_folder, name);
    AUTO_BUFFER struct buffer object = {0};
    return (read_file(from, OBJECT_LIMIT, &object, error) &&
            write_file(to, object.data, object.length, error)) ||
           fail_as(error, ERROR_HOST);
}

static bool is_included_in_quotes(const struct source *view, const char *name) {
    AUTO_FREE char *quoted = xformat("\"%s\"", name);
    for (size_t i = 0; i <= view->other_count; i++)
        if (strstr(buffer_string(&source_file(view, i)->text), quoted))
            return true;
    return false;
}

static bool fail_to_compile(struct provided_build *provided, const struct build_attempt *attempt,
                            struct error *error) {
    const struct source *view = provided->build->unit;
    const struct fileset *files = provided->build->files;
    AUTO_FREE char *absent = absent_header(diagnostics_first_error(&attempt->diagnostics));
    provided->lacks_header =
        absent && is_included_in_quotes(view, absent) && !is_system_header(absent);
    for (size_t i = 0; i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        const char *name = path_name(member->file->name);
        if (!member->is_provided && is_system_header(name) && is_included_in_quotes(view, name))
            return fail(error, ERROR_INPUT,
                        "build.provided: %s does not compile with the system's %s; if it means the "
                        "student's, list it under build.files: %s",
                        view->name, name, attempt_cause(attempt));
    }
    return fail(error, ERROR_INPUT, "build.provided: %s does not compile: %s", view->name,
                attempt_cause(attempt));
}

static bool fill_object(const char *folder, void *context, struct error *error) {
    struct provided_build *provided = context;
    const struct fileset *files = provided->build->files;
    // The teacher's files come first in a set.
    struct fileset teachers = {.members = files->members};
    while (teachers.count < files->count && teachers.members[teachers.count].is_provided)
        teachers.count++;
    AUTO_SCRATCH struct scratch *apart = build_folder_make(&teachers, BUILD_PLAIN, NULL, error);
    if (!apart)
        return false;
    struct build build = *provided->build;
    build.folder = apart->path;
    build.listed_files = NULL;
    AUTO_BUILD_ATTEMPT struct build_attempt attempt = {0};
    if (!compile_provided(&build, provided->unit, &attempt, error))
        return false;
    if (!attempt.succeeded)
        return fail_to_compile(provided, &attempt, error);
    AUTO_FREE char *names = join(strings_words(&attempt.facts.from_library), "\n");
    return write_in(folder, FROM_LIBRARY_FILE, names, error) &&
           copy_object(apart->path, folder, build.unit, error);
}

bool build_provided(const struct build *build, struct unit *unit, struct error *error) {
    if (unit_includes_students_file(build->files, unit))
        return compile_provided(build, unit, &unit->attempt, error);
    struct digest digest = digest_begin();
    digest_string(&digest, build->toolchain->identity.hex);
    source_digest(&unit->view, &digest);
    recipe_digest(build->options->recipe, &digest);
    struct provided_build provided = {.build = build, .unit = unit};
    const struct cache_recipe recipe = {
        .kind = "provided", .key = digest_end(&digest), .fill = fill_object, .context = &provided};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    // Another student may hand that header in, so this fails only the one who has not.
    if (!cache_open(&recipe, &entry, error))
        return provided.lacks_header && compile_provided(build, unit, &unit->attempt, error);
    AUTO_FREE char *path = path_join(entry.path, FROM_LIBRARY_FILE);
    AUTO_BUFFER struct buffer names = {0};
    if (!copy_object(entry.path, build->folder, build->unit, error) ||
        !read_file(path, OBJECT_LIMIT, &names, error))
        return fail_as(error, ERROR_HOST);
    strings_split(&unit->attempt.facts.from_library, buffer_string(&names), "\n");
    return build_read_object(build, &unit->attempt, error);
}

static bool declares_any(const struct source *header, const struct strings *functions) {
    AUTO_STRINGS struct strings words = {0};
    source_outer_words(header, &words);
    for (size_t i = 0; i < words.count; i++)
        if (symbols_contain(functions, words.items[i]))
            return true;
    return false;
}

// A student who has copied the header's types draws other errors too, and then these prove nothing.
static bool has_only_conflicts(const struct diagnostics *log, const struct strings *defined) {
    static const char conflict[] = "conflicting types for '";
    for (size_t i = 0; i < log->count; i++) {
        const char *text = log->items[i].text;
        if (log->items[i].severity < DIAGNOSTIC_ERROR || *log->items[i].option)
            continue;
        if (!starts_with(text, conflict))
            return false;
        AUTO_FREE char *name = diagnostic_quote(text, 0);
        if (!symbols_contain(defined, name))
            return false;
    }
    return starts_with(diagnostics_first_error(log)->text, conflict);
}

bool check_prototypes(const struct build *build, struct build_attempt *attempt,
                      struct error *error) {
    const struct fileset *files = build->files;
    for (size_t i = 0; attempt->succeeded && i < files->count && files->members[i].is_provided;
         i++) {
        const struct source *header = files->members[i].file;
        if (header->language || is_system_header(header->name) ||
            source_file_named(build->unit, header->name) ||
            !declares_any(header, &attempt->facts.defined))
            continue;
        AUTO_FREE char *text = xformat("#include \"%s\"\n#include \"%s\"\n", header->build_name,
                                       build->unit->build_name);
        AUTO_BUILD_ATTEMPT struct build_attempt trial = {0};
        if (!build_trial(build, text, &trial, error))
            return false;
        if (has_only_conflicts(&trial.diagnostics, &attempt->facts.defined)) {
            build_attempt_free(attempt);
            *attempt = trial;
            trial = (struct build_attempt){0};
        }
    }
    return true;
}

bool build_binary(const struct build *build, struct blob bytes, struct build_attempt *attempt,
                  struct error *error) {
    AUTO_FREE char *name = object_name(COMPILED_PREFIX, build->unit);
    if (!write_below(build->folder, name, bytes, error) ||
        !build_read_object(build, attempt, error))
        return fail_as(error, ERROR_HOST);
    return attempt->succeeded ||
           fail(error, ERROR_INPUT, "build.provided: %s is damaged, or has too many symbols",
                build->unit->name);
}
