#include "lang/compile.h"

#include "lang/native/diagnose.h"
#include "lang/native/forms.h"
#include "lang/native/log.h"

// No student is blamed until the same tools have built a file that is known to be good.
static bool toolchain_works(const struct build *build, struct error *error) {
    // The prelude lacks these headers. The stock lacks this function, so the linker is tried too.
    static const char canary[] = "#include <errno.h>\n#include <signal.h>\n#include <unistd.h>\n"
                                 "int main(void) { return clock() < 0; }\n";
    AUTO_SOURCE struct source source = source_from_bytes("canary", canary, strlen(canary));
    AUTO_BUILD struct build trial = {build->toolchain, build->stop, NULL};
    AUTO_ATTEMPT struct attempt attempt = {0};
    AUTO_CLOSE int program = -1;
    AUTO_FREE char *before =
        xformat("%s#include <abi.h>\n", build->toolchain->language->preludes[0]);
    if (!build_begin(&trial, &source, error) ||
        !build_object(&trial, before, "", &attempt, error) ||
        (attempt.succeeded && !build_link(&trial, &attempt, &program, error)))
        return false;
    AUTO_FREE char *cause =
        attempt.limit ? xstrdup(attempt.limit) : log_first_error(buffer_string(&attempt.log));
    return attempt.succeeded ||
           fail(error, ERROR_HOST, "the compiler fails even on correct code: %s", cause);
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
    const struct toolchain *toolchain = toolchain_get(source->language, options->sanitize, error);
    AUTO_BUILD struct build build = {.toolchain = toolchain, .stop = options->stop};
    if (!toolchain || !build_begin(&build, source, error))
        return false;
    struct built_form built = {0};
    bool ran = build_by_trial(&build, source, options, &built, &compilation->notes, error);
    AUTO_ATTEMPT struct attempt last = built.attempt;
    const struct attempt *attempt = &last;
    if (!ran)
        return false;

    compilation->log = log_for_student(buffer_string(&attempt->log), source->name);
    compilation->built = attempt->succeeded && built.form != FORM_ANY;
    if (compilation->built) {
        compilation->executable =
            (struct program){toolchain, built.file, built.form, attempt->facts.static_bytes};
        compilation->ignores_main = built.form == FORM_FUNCTION && attempt->facts.defines_main;
        return true;
    }
    compilation->message = attempt->limit       ? xstrdup(attempt->limit)
                           : attempt->succeeded ? diagnose_form(source, options)
                                                : diagnose_log(source, options, compilation->log);
    return attempt->succeeded || toolchain_works(&build, error);
}

void program_close(struct program *executable) {
    if (executable->toolchain)
        close_indirect(&executable->file);
    *executable = (struct program){0};
}

void compilation_free(struct compilation *compilation) {
    program_close(&compilation->executable);
    free(compilation->message);
    free(compilation->log);
    strings_free(&compilation->notes);
    *compilation = (struct compilation){0};
}
