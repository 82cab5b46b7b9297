#include "lang/compile.h"

#include "base/files.h"
#include "lang/native/diagnose.h"
#include "lang/native/forms.h"
#include "lang/native/log.h"

// No student is blamed until the same tools have built a file that is known to be good.
static bool toolchain_works(const struct build *build, struct error *error) {
    static const char canary[] = "#include <errno.h>\n#include <signal.h>\n#include <time.h>\n"
                                 "#include <unistd.h>\nint main(void) { return clock() < 0; }\n";
    AUTO_SOURCE struct source source = source_from_bytes("canary", canary, strlen(canary));
    AUTO_BUILD struct build trial = {
        .toolchain = build->toolchain, .recipe = build->recipe, .stop = build->stop};
    AUTO_ATTEMPT struct attempt attempt = {0};
    AUTO_CLOSE int program = -1;
    AUTO_FREE char *before =
        xformat("%s#include <abi.h>\n", build->toolchain->language->preludes[0]);
    if (!build_begin(&trial, &source, error))
        return false;
    if (!build_object(&trial, before, "", &attempt, error))
        return false;
    if (attempt.succeeded && !build_link(&trial, &attempt, &program, error))
        return false;
    AUTO_FREE char *cause =
        attempt.limit ? xstrdup(attempt.limit) : log_first_error(buffer_string(&attempt.log));
    return attempt.succeeded ||
           fail(error, ERROR_HOST, "the compiler fails even on correct code: %s", cause);
}

// With a teacher's flags, a program is built as the teacher's own command would build it.
static bool is_bare(const struct compile_options *options) {
    return recipe_has_flags(options->recipe) && options->form == FORM_PROGRAM;
}

static const struct toolchain *toolchain_for(const struct source *source,
                                             const struct compile_options *options,
                                             struct error *error) {
    const struct toolchain_request request = {.language = source->language,
                                              .purpose =
                                                  options->sanitize ? BUILD_SANITIZED : BUILD_PLAIN,
                                              .recipe = options->recipe,
                                              .is_bare = is_bare(options)};
    return toolchain_open(&request, error);
}

static struct program native_program(const struct toolchain *toolchain, int file, enum form form) {
    struct program program = {.toolchain = toolchain,
                              .file = file,
                              .form = form,
                              .sanitized = toolchain->sanitized,
                              .profile = toolchain->sanitized ? PROFILE_SANITIZED : PROFILE_STATIC};
    strings_add(&program.arguments, "solution");
    if (toolchain->sanitized)
        strings_add_all(&program.readable, &toolchain->readable);
    return program;
}

static bool build_bare(const struct build *build, struct built_form *built, struct error *error) {
    built->file = -1;
    if (!build_bare_object(build, &built->attempt, error))
        return false;
    if (!built->attempt.succeeded || !built->attempt.facts.defines_main)
        return true;
    built->form = FORM_PROGRAM;
    return build_link(build, &built->attempt, &built->file, error);
}

static char *describe_failure(const struct source *source, const struct compile_options *options,
                              const struct attempt *attempt, const char *log) {
    if (attempt->limit)
        return xstrdup(attempt->limit);
    return attempt->succeeded ? diagnose_form(source, options) : diagnose_log(source, options, log);
}

static bool compile_native(const struct source *source, const struct compile_options *options,
                           struct compilation *compilation, struct error *error) {
    AUTO_BUILD struct build build = {.toolchain = toolchain_for(source, options, error),
                                     .recipe = options->recipe,
                                     .stop = options->stop};
    if (!build.toolchain || !build_begin(&build, source, error))
        return false;
    struct built_form built = {0};
    bool ran = is_bare(options)
                   ? build_bare(&build, &built, error)
                   : build_by_trial(&build, source, options, &built, &compilation->notes, error);
    AUTO_ATTEMPT struct attempt attempt = built.attempt;
    if (!ran)
        return false;
    if (built.form == FORM_PROGRAM && recipe_has_flags(options->recipe) && !is_bare(options)) {
        close_indirect(&built.file);
        struct compile_options as_program = *options;
        as_program.form = FORM_PROGRAM;
        return compile_native(source, &as_program, compilation, error);
    }

    compilation->log = log_for_student(buffer_string(&attempt.log), source->name);
    compilation->built = attempt.succeeded && built.form != FORM_ANY;
    if (compilation->built) {
        compilation->executable = native_program(build.toolchain, built.file, built.form);
        compilation->executable.static_bytes = attempt.facts.static_bytes;
        compilation->ignores_main = built.form == FORM_FUNCTION && attempt.facts.defines_main;
        return true;
    }
    compilation->message = describe_failure(source, options, &attempt, compilation->log);
    return attempt.succeeded || toolchain_works(&build, error);
}

bool compile(const struct source *source, const struct compile_options *options,
             struct compilation *compilation, struct error *error) {
    *compilation = (struct compilation){0};
    strings_add_all(&compilation->notes, &source->notes);
    if (source->not_text) {
        compilation->message = xformat("%s is %s, not %s source; hand in the plain text file",
                                       source->name, source->not_text, source->language->name);
        return true;
    }
    return compile_native(source, options, compilation, error) &&
           compile_identity(source, options, &compilation->executable.identity, error);
}

bool compile_identity(const struct source *source, const struct compile_options *options,
                      struct hash *identity, struct error *error) {
    const struct toolchain *toolchain = toolchain_for(source, options, error);
    if (!toolchain)
        return false;
    struct digest digest = digest_begin();
    digest_string(&digest, toolchain->identity.hex);
    digest_string(&digest, options->interface ? options->interface->macros : "");
    digest_string(&digest, options->varied_constant ? options->varied_constant : "");
    digest_integer(&digest, options->form);
    recipe_digest(options->recipe, &digest);
    source_digest(source, &digest);
    *identity = digest_end(&digest);
    return true;
}

struct cached_build {
    const struct source *source;
    const struct compile_options *options;
    const char *label;
};

// The file is named for the form that the program turned out to have.
static bool fill_program(const char *folder, void *context, struct error *error) {
    const struct cached_build *wanted = context;
    AUTO_COMPILATION struct compilation compilation = {0};
    if (!compile(wanted->source, wanted->options, &compilation, error))
        return false;
    if (!compilation.built || compilation.executable.file < 0)
        return fail(error, ERROR_INPUT, "%s does not compile: %s", wanted->label,
                    compilation.built ? "its static data is too large" : compilation.message);
    AUTO_FREE char *path = path_join(folder, form_name(compilation.executable.form));
    return save_program(compilation.executable.file, path, error);
}

bool compile_cached(const struct source *source, const struct compile_options *options,
                    const char *label, struct program *program, struct error *error) {
    struct cached_build wanted = {source, options, label};
    struct cache_recipe recipe = {.kind = "program", .fill = fill_program, .context = &wanted};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!compile_identity(source, options, &recipe.key, error) ||
        !cache_open(&recipe, &entry, error))
        return false;
    AUTO_STRINGS struct strings names = {0};
    list_folder(entry.path, &names);
    enum form form =
        strings_contain(&names, form_name(FORM_FUNCTION)) ? FORM_FUNCTION : FORM_PROGRAM;
    AUTO_FREE char *stored = path_join(entry.path, form_name(form));
    *program =
        native_program(toolchain_for(source, options, error), load_program(stored, error), form);
    program->identity = recipe.key;
    return program->file >= 0;
}

void program_close(struct program *executable) {
    if (executable->toolchain)
        close_indirect(&executable->file);
    strings_free(&executable->arguments);
    strings_free(&executable->readable);
    *executable = (struct program){0};
}

void compilation_free(struct compilation *compilation) {
    program_close(&compilation->executable);
    free(compilation->message);
    free(compilation->log);
    free(compilation->doubt);
    strings_free(&compilation->notes);
    *compilation = (struct compilation){0};
}
