// Finds a way to build the student's text: which prelude suits it, and which form it is in. The
// compiler is the judge of both, by trial; the likeliest way goes first, so that an ordinary file
// is compiled once.
#include "compile/compile.h"

#include "compile/build.h"
#include "compile/diagnose.h"
#include "compile/log.h"

// Beyond this, the small code model cannot address the data, and the link would fail.
#define LINKABLE_BYTES (2000 * MIB)
#define VOID_MAIN_CHECK                                                                            \
    "const _Bool __judge_main_is_void = _Generic(&main, void (*)(): 1, default: 0);\n"

struct search {
    const struct source *source;
    const struct compile_options *options;
    struct build build;
    enum prelude prelude;
    enum form form;
    bool drop_inline;
    struct attempt attempt; // the latest, which made the object in the build folder
};

static void search_free(struct search *search) {
    build_end(&search->build);
    attempt_free(&search->attempt);
}

static bool has_void_main(const struct source *source) {
    return source->language->id == LANGUAGE_C && source_has_sequence(source, "void main (");
}

static char *text_after_source(const struct search *search) {
    const struct source *source = search->source;
    if (search->form != FORM_FUNCTION)
        return xstrdup(search->form == FORM_PROGRAM && has_void_main(source) ? VOID_MAIN_CHECK
                                                                             : "");
    struct text text = {0};
    if (search->options->knob)
        text_printf(&text, "#define __JUDGE_KNOB %s\n", search->options->knob);
    if (source_mentions(source, "Solution"))
        text_add(&text, "#define __JUDGE_IN_CLASS\n");
    text_printf(&text, "%s%s", search->options->interface->macros, source->language->call);
    return text_take(&text);
}

// FORM_ANY compiles the student's text with nothing after it.
static bool try_form(struct search *search, enum form form, struct error *error) {
    search->form = form;
    AUTO_FREE char *before =
        xformat("%s#include <abi.h>\n%s", search->source->language->preludes[search->prelude],
                search->drop_inline ? "#define inline\n" : "");
    AUTO_FREE char *after = text_after_source(search);
    return build_object(&search->build, before, after, &search->attempt, error);
}

static bool may_be_function(const struct search *search) {
    if (search->options->form == FORM_PROGRAM)
        return false;
    const char *function = search->options->interface->function;
    // To the compiler, empty brackets fit any arguments; to a student they mean none.
    AUTO_FREE char *without_parameters = xformat("%s ( ) {", function);
    return source_mentions(search->source, function) &&
           !source_has_sequence(search->source, without_parameters);
}

// A macro that selects a library's features only works before the first header.
static bool selects_features(const struct source *source) {
    return source->language->id == LANGUAGE_C &&
           (source_mentions(source, "_GNU_SOURCE") || source_mentions(source, "_XOPEN_SOURCE"));
}

static enum prelude nth_prelude(const struct source *source, int n) {
    return selects_features(source) ? (n + PRELUDE_NONE) % PRELUDE_COUNT : n;
}

// If no prelude suits, the attempt left behind is the one with the fewest errors: the others also
// complain of a clash with the prelude, or of its absence.
static bool find_prelude(struct search *search, struct error *error) {
    AUTO_ATTEMPT struct attempt best = {0};
    for (int n = 0; n < PRELUDE_COUNT; n++) {
        search->prelude = nth_prelude(search->source, n);
        if (!try_form(search, FORM_ANY, error))
            return false;
        if (search->attempt.succeeded || search->attempt.limit)
            return true;
        if (n == 0 ||
            log_blame(text_string(&search->attempt.log)) < log_blame(text_string(&best.log))) {
            attempt_free(&best);
            best = search->attempt;
            search->attempt = (struct attempt){0};
        }
    }
    attempt_free(&search->attempt);
    search->attempt = best;
    best = (struct attempt){0};
    return true;
}

// Leaves a successful attempt in FORM_ANY if the text is valid but fits neither form.
static bool find_form(struct search *search, struct error *error) {
    const struct attempt *attempt = &search->attempt;
    enum prelude first = search->prelude = nth_prelude(search->source, 0);
    if (may_be_function(search)) {
        if (!try_form(search, FORM_FUNCTION, error))
            return false;
        if (attempt->succeeded || attempt->limit)
            return true;
    }
    if (!find_prelude(search, error))
        return false;
    if (!attempt->succeeded)
        return true;
    if (may_be_function(search) && search->prelude != first) {
        if (!try_form(search, FORM_FUNCTION, error))
            return false;
        if (attempt->succeeded || attempt->limit)
            return true;
        if (!try_form(search, FORM_ANY, error))
            return false;
    }
    if (!attempt->facts.defines_main || search->options->form == FORM_FUNCTION)
        return true;
    search->form = FORM_PROGRAM;
    return !has_void_main(search->source) || try_form(search, FORM_PROGRAM, error);
}

static bool link_program(struct search *search, int *file, struct error *error) {
    struct attempt *attempt = &search->attempt;
    if (attempt->facts.static_bytes > LINKABLE_BYTES)
        return true;
    if (!build_link(&search->build, attempt, file, error))
        return false;
    if (attempt->succeeded || attempt->limit || search->drop_inline ||
        search->source->language->id != LANGUAGE_C || !source_mentions(search->source, "inline"))
        return true;
    // In C, a bare `inline` function has no body to call wherever it was not inlined.
    search->drop_inline = true;
    return try_form(search, search->form, error) &&
           (!attempt->succeeded || link_program(search, file, error));
}

// No student is blamed until the same tools have built a file that is known to be good.
static bool toolchain_works(const struct build *build, struct error *error) {
    // The stock lacks this function, so the linker is tried too.
    static const char canary[] = "int main(void) { return clock() < 0; }\n";
    AUTO_SOURCE struct source source = source_from_bytes("canary", canary, strlen(canary));
    AUTO_BUILD struct build trial = {build->kit, build->stop, NULL};
    AUTO_ATTEMPT struct attempt attempt = {0};
    AUTO_CLOSE int program = -1;
    AUTO_FREE char *before =
        xformat("%s#include <abi.h>\n", build->kit->language->preludes[PRELUDE_FULL]);
    if (!build_begin(&trial, &source, error) ||
        !build_object(&trial, before, "", &attempt, error) ||
        (attempt.succeeded && !build_link(&trial, &attempt, &program, error)))
        return false;
    const char *log = attempt.limit ? attempt.limit : text_string(&attempt.log);
    return attempt.succeeded ||
           fail(error, ERROR_HOST, "the compiler fails even on correct code: %.*s",
                (int)strcspn(log, "\n"), log);
}

static void add_notes(const struct search *search, struct strings *notes) {
    if (search->form != FORM_PROGRAM)
        return;
    if (has_void_main(search->source))
        strings_add(notes, "main is declared void, so its return was counted as exit status 0. In "
                           "standard C it is `int main(void)`, not `void main`.");
    AUTO_FREE char *doubt = search->options->form == FORM_ANY
                                ? diagnose_near_miss(search->source, search->options->interface)
                                : NULL;
    if (doubt)
        strings_take(notes, xformat("Judged as a program, through its main: %s.", doubt));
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
    const struct kit *kit = kit_get(source->language, options->sanitize, error);
    AUTO(search_free) struct search search = {source, options, .build = {kit, options->stop, NULL}};
    const struct attempt *attempt = &search.attempt;
    int file = -1;
    if (!kit || !build_begin(&search.build, source, error) || !find_form(&search, error) ||
        (attempt->succeeded && search.form != FORM_ANY && !link_program(&search, &file, error)))
        return false;

    compilation->log = log_for_student(text_string(&attempt->log), source->name);
    compilation->built = attempt->succeeded && search.form != FORM_ANY;
    if (compilation->built) {
        compilation->executable =
            (struct executable){kit, file, search.form, attempt->facts.static_bytes};
        add_notes(&search, &compilation->notes);
        return true;
    }
    compilation->message = attempt->limit       ? xstrdup(attempt->limit)
                           : attempt->succeeded ? diagnose_form(source, options)
                                                : diagnose_log(source, options, compilation->log);
    return attempt->succeeded || toolchain_works(&search.build, error);
}

void executable_close(struct executable *executable) {
    if (executable->kit)
        close_indirect(&executable->file);
    *executable = (struct executable){0};
}

void compilation_free(struct compilation *compilation) {
    executable_close(&compilation->executable);
    free(compilation->message);
    free(compilation->log);
    strings_free(&compilation->notes);
    *compilation = (struct compilation){0};
}

const char *form_name(enum form form) {
    return form == FORM_FUNCTION ? "function" : form == FORM_PROGRAM ? "program" : NULL;
}
