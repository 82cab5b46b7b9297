// Finds a way to build the student's text: which prelude suits it, and which form it is in. The
// compiler is the judge of both, by trial; the likeliest way goes first, so that an ordinary file
// is compiled once.
#include "compile/compile.h"

#include "compile/build.h"
#include "compile/diagnose.h"
#include "compile/log.h"

// Beyond this, the small code model cannot address the data, and the link would fail.
#define LINKABLE_BYTES (2000 * MIB)
#define DROP_INLINE "#define inline\n"
#define DROP_MAIN "#define main static __inline__ " IGNORED_MAIN "\n"
#define VOID_MAIN_CHECK                                                                            \
    "const _Bool __judge_main_is_void = _Generic(&main, void (*)(): 1, default: 0);\n"

struct search {
    const struct source *source;
    const struct compile_options *options;
    struct build build;
    const char *preludes[MOST_PRELUDES + 2]; // in the order to try, then NULL
    const char *prelude;
    enum form form;
    const char *remedy;     // macros for a second try at linking, or NULL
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
    if (source_has_sequence(source, "class Solution") ||
        source_has_sequence(source, "struct Solution"))
        text_add(&text, "#define __JUDGE_IN_CLASS\n");
    text_printf(&text, "%s%s", search->options->interface->macros, source->language->call);
    return text_take(&text);
}

// FORM_ANY compiles the student's text with nothing after it.
static bool try_form(struct search *search, enum form form, struct error *error) {
    search->form = form;
    AUTO_FREE char *before =
        xformat("%s#include <abi.h>\n%s", search->prelude, search->remedy ? search->remedy : "");
    AUTO_FREE char *after = text_after_source(search);
    return build_object(&search->build, before, after, &search->attempt, error);
}

// Only an error in the text is a reason to try another way; a compiler that just died is not.
static bool is_final(const struct attempt *attempt) {
    return attempt->succeeded || attempt->limit || !log_error_count(text_string(&attempt->log));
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

// Files that a prelude would change without any error: they select a library's features, which
// only works before the first header, or they supply a standard macro if it is absent.
static bool needs_clean_start(const struct source *source) {
    static const char *const signs[] = {"_GNU_SOURCE",    "_XOPEN_SOURCE",  "ifndef INFINITY",
                                        "ifndef INT_MAX", "ifndef INT_MIN", "ifndef LLONG_MAX"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (source_has_sequence(source, signs[i]))
            return source_has_sequence(source, "# include");
    return false;
}

static void order_preludes(struct search *search) {
    const struct language *language = search->source->language;
    const char **next = search->preludes;
    bool clean_start = needs_clean_start(search->source);
    if (clean_start)
        *next++ = "";
    else if (search->options->sanitize && language->light_prelude)
        *next++ = language->light_prelude;
    for (size_t i = 0; i < MOST_PRELUDES && language->preludes[i]; i++)
        if (*language->preludes[i] || !clean_start)
            *next++ = language->preludes[i];
}

// If no prelude suits, the attempt left behind is the one with the fewest errors: the others also
// complain of a clash with the prelude, or of its absence.
static bool find_prelude(struct search *search, struct error *error) {
    AUTO_ATTEMPT struct attempt best = {0};
    for (int n = 0; search->preludes[n]; n++) {
        search->prelude = search->preludes[n];
        if (!try_form(search, FORM_ANY, error))
            return false;
        if (is_final(&search->attempt))
            return true;
        if (n == 0 || log_error_count(text_string(&search->attempt.log)) <
                          log_error_count(text_string(&best.log))) {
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
    order_preludes(search);
    const char *first = search->prelude = search->preludes[0];
    if (may_be_function(search)) {
        if (!try_form(search, FORM_FUNCTION, error))
            return false;
        if (is_final(attempt))
            return true;
    }
    if (!find_prelude(search, error))
        return false;
    if (!attempt->succeeded)
        return true;
    if (may_be_function(search) && search->prelude != first) {
        if (!try_form(search, FORM_FUNCTION, error))
            return false;
        if (is_final(attempt))
            return true;
        if (!try_form(search, FORM_ANY, error))
            return false;
    }
    if (!attempt->facts.defines_main || search->options->form == FORM_FUNCTION)
        return true;
    search->form = FORM_PROGRAM;
    return !has_void_main(search->source) || try_form(search, FORM_PROGRAM, error);
}

// A bare `inline` function in C has no body wherever it was not inlined. And a `main` that is
// ignored may call what only Windows has; made static, it is dropped.
static const char *remedy_for(const struct search *search) {

    bool has_inline =
        search->source->language->id == LANGUAGE_C && source_mentions(search->source, "inline");
    if (search->form == FORM_FUNCTION && search->attempt.facts.defines_main)
        return has_inline ? DROP_INLINE DROP_MAIN : DROP_MAIN;
    return has_inline ? DROP_INLINE : NULL;
}

// A program may declare the function and never define it.
static bool only_declares_function(const struct search *search) {
    if (search->form != FORM_FUNCTION || search->options->form != FORM_ANY ||
        !search->attempt.facts.defines_main)
        return false;
    AUTO_FREE char *complaint =
        xformat("undefined reference to `%s", search->options->interface->function);
    return strstr(text_string(&search->attempt.log), complaint) &&
           !source_mentions(search->source, "inline");
}

static bool link_program(struct search *search, int *file, struct error *error) {
    struct attempt *attempt = &search->attempt;
    if (attempt->facts.static_bytes > LINKABLE_BYTES)
        return true;
    if (!build_link(&search->build, attempt, file, error))
        return false;
    if (attempt->succeeded || attempt->limit || search->remedy)
        return true;
    enum form form = only_declares_function(search) ? FORM_PROGRAM : search->form;
    search->remedy = form == search->form ? remedy_for(search) : "";
    return !search->remedy || (try_form(search, form, error) &&
                               (!attempt->succeeded || link_program(search, file, error)));
}

// No student is blamed until the same tools have built a file that is known to be good.
static bool toolchain_works(const struct build *build, struct error *error) {
    // The prelude lacks these headers. The stock lacks this function, so the linker is tried too.
    static const char canary[] = "#include <errno.h>\n#include <signal.h>\n#include <unistd.h>\n"
                                 "int main(void) { return clock() < 0; }\n";
    AUTO_SOURCE struct source source = source_from_bytes("canary", canary, strlen(canary));
    AUTO_BUILD struct build trial = {build->kit, build->stop, NULL};
    AUTO_ATTEMPT struct attempt attempt = {0};
    AUTO_CLOSE int program = -1;
    AUTO_FREE char *before = xformat("%s#include <abi.h>\n", build->kit->language->preludes[0]);
    if (!build_begin(&trial, &source, error) ||
        !build_object(&trial, before, "", &attempt, error) ||
        (attempt.succeeded && !build_link(&trial, &attempt, &program, error)))
        return false;
    AUTO_FREE char *cause =
        attempt.limit ? xstrdup(attempt.limit) : log_first_error(text_string(&attempt.log));
    return attempt.succeeded ||
           fail(error, ERROR_HOST, "the compiler fails even on correct code: %s", cause);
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
        compilation->ignores_main = search.form == FORM_FUNCTION && attempt->facts.defines_main;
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
