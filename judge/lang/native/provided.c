#include "lang/native/native.h"

#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/files.h"

#define OBJECT_LIMIT (64 * MIB)
#define ONLY_WARN(name)                                                                            \
    "#pragma GCC diagnostic ignored \"-W" name "\"\n#pragma GCC diagnostic warning \"-W" name "\"" \
    "\n"

struct provided_build {
    const struct build *build;
    const struct fileset *files;
    const struct unit *unit;
};

// A student's header may be compiled as part of this file. So the text lies under a name that
// cannot be guessed, which #line keeps out of __FILE__, and it is removed afterwards.
static bool compile_hidden(const struct provided_build *provided, const struct build *build,
                           const char *before, struct attempt *attempt, struct error *error) {
    uint64_t secret;
    if (getrandom(&secret, sizeof secret, 0) != sizeof secret)
        return fail_errno(error, ERROR_HOST, "cannot draw a random name");
    AUTO_FREE char *name = xformat("__%016" PRIx64, secret);
    AUTO_FREE char *path = path_join(build->folder, name);
    AUTO_FREE char *unit = xformat("%s#include \"%s\"\n", before, name);
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "#line 1 \"" PROVIDED_FOLDER "%s\"\n", build->unit->build_name);
    fileset_text(provided->files, provided->unit->member, &text);
    if (!write_file(path, text.data, text.length, error) ||
        !write_in(build->folder, UNIT_FILE, unit, error))
        return false;
    bool ran = build_file(build, UNIT_FILE, attempt, error);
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
static bool compile_leniently(const struct provided_build *provided, const struct build *build,
                              struct attempt *attempt, struct error *error) {
    AUTO_ATTEMPT struct attempt second = {0};
    if (!compile_hidden(provided, build, undeclared_calls_allowed, &second, error))
        return false;
    if (second.succeeded && log_only_lacks_functions(&second.diagnostics, provided->files)) {
        attempt_free(attempt);
        *attempt = second;
        second = (struct attempt){0};
    }
    return true;
}

static bool compile_provided(const struct provided_build *provided, const struct build *build,
                             struct attempt *attempt, struct error *error) {
    if (!compile_hidden(provided, build, "", attempt, error))
        return false;
    if (!attempt->succeeded && build->options->recipe->traps_missing &&
        log_only_lacks_functions(&attempt->diagnostics, provided->files) &&
        !compile_leniently(provided, build, attempt, error))
        return false;
    // The log of a failure is shown, and the rest of it may quote the text.
    if (!attempt->succeeded) {
        AUTO_FREE char *undeclared =
            diagnose_undeclared(provided->files, diagnostics_first_error(&attempt->diagnostics));
        attempt->blames_teacher =
            !undeclared && log_blames_only_teacher(&attempt->diagnostics, provided->files);
        AUTO_FREE char *first = xstrdup(diagnostics_first_error(&attempt->diagnostics)->printed);
        diagnostics_free(&attempt->diagnostics);
        diagnostics_parse(&attempt->diagnostics, first);
    }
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

static bool fill_object(const char *folder, void *context, struct error *error) {
    const struct provided_build *provided = context;
    // The teacher's files come first in a set.
    struct fileset teachers = {.members = provided->files->members};
    while (teachers.count < provided->files->count && teachers.members[teachers.count].is_provided)
        teachers.count++;
    AUTO_SCRATCH struct scratch *apart = build_folder_make(&teachers, BUILD_PLAIN, NULL, error);
    if (!apart)
        return false;
    struct build build = *provided->build;
    build.folder = apart->path;
    build.listed_files = NULL;
    AUTO_ATTEMPT struct attempt attempt = {0};
    if (!compile_provided(provided, &build, &attempt, error))
        return false;
    if (!attempt.succeeded)
        return fail(error, ERROR_INPUT, "build.provided: %s does not compile: %s", build.unit->name,
                    attempt_cause(&attempt));
    return copy_object(apart->path, folder, build.unit, error);
}

bool build_provided(const struct build *build, const struct fileset *files, struct unit *unit,
                    struct error *error) {
    struct provided_build provided = {build, files, unit};
    if (unit_includes_students_file(files, unit))
        return compile_provided(&provided, build, &unit->attempt, error);
    struct digest digest = digest_begin();
    digest_string(&digest, build->toolchain->identity.hex);
    source_digest(&unit->view, &digest);
    recipe_digest(build->options->recipe, &digest);
    const struct cache_recipe recipe = {
        .kind = "provided", .key = digest_end(&digest), .fill = fill_object, .context = &provided};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!cache_open(&recipe, &entry, error))
        return false;
    if (!copy_object(entry.path, build->folder, build->unit, error))
        return false;
    return build_read_object(build, &unit->attempt, error);
}

bool build_binary(const struct build *build, struct blob bytes, struct attempt *attempt,
                  struct error *error) {
    AUTO_FREE char *name = object_name(COMPILED_PREFIX, build->unit);
    if (!write_below(build->folder, name, bytes, error) ||
        !build_read_object(build, attempt, error))
        return fail_as(error, ERROR_HOST);
    return attempt->succeeded ||
           fail(error, ERROR_INPUT, "build.provided: %s is damaged, or has too many symbols",
                build->unit->name);
}
