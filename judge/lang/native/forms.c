#include "lang/native/native.h"

#include "lang/native/lexer.h"

#define DROP_INLINE "#define inline\n"
#define DROP_MAIN "#define main static __inline__ " IGNORED_MAIN "\n"
#define LIGHT_PRELUDE "#include <" LIGHT_HEADER ">\nusing namespace std;\n"
#define VOID_MAIN_CHECK                                                                            \
    "const _Bool __judge_main_is_void = _Generic(&main, void (*)(): 1, default: 0);\n"

// One choice of what goes before the student's text.
struct opening {
    const char *prelude;
    bool contrary_nodes; // see write_nodes
};

struct form_search {
    const struct source *source;
    const struct compile_options *options;
    const struct build *build;
    struct opening openings[MAX_PRELUDES + 2]; // in the order to try
    size_t opening_count;
    const struct opening *opening;
    enum form form;
    enum target target;
    const char *remedy;           // macros for a second try at linking, or NULL
    struct build_attempt attempt; // the latest, which made the object in the build folder
};

static bool has_void_main(const struct source *source) {
    return source->language->id == LANGUAGE_C && source_has_sequence(source, "void main (");
}

static enum target target_from(const struct form_search *search, enum target first) {
    const struct compile_options *options = search->options;
    if (options->form == FORM_PROGRAM || !may_hold_function(search->source, options->interface))
        return TARGET_NONE;
    return next_target(search->source, options->interface, *search->opening->prelude, first);
}

static char *text_before_source(const struct form_search *search) {
    struct buffer text = {0};
    buffer_printf(&text, "%s#include <abi.h>\n", search->opening->prelude);
    write_nodes(search->source, search->opening->contrary_nodes, &text);
    if (search->form == FORM_FUNCTION)
        write_before_call(search->source, search->options->interface, search->target, &text);
    if (search->remedy)
        buffer_add(&text, search->remedy);
    return buffer_take(&text);
}

static char *text_after_source(const struct form_search *search) {
    struct buffer text = {0};
    if (search->form == FORM_FUNCTION)
        write_call_site(search->source, search->options, search->target, &text);
    if (search->form == FORM_PROGRAM && has_void_main(search->source))
        buffer_add(&text, VOID_MAIN_CHECK);
    return buffer_take(&text);
}

// FORM_ANY compiles the student's text with nothing after it.
static bool try_form(struct form_search *search, enum form form, struct error *error) {
    search->form = form;
    AUTO_FREE char *before = text_before_source(search);
    AUTO_FREE char *after = text_after_source(search);
    return build_object(search->build, before, after, &search->attempt, error);
}

// Only an error in the text is a reason to try another way; a compiler that just died is not.
static bool is_final(const struct build_attempt *attempt) {
    return attempt->succeeded || attempt->limit || !diagnostics_count_errors(&attempt->diagnostics);
}

// The definition that the tokens showed may lie under an #ifdef. The call then compiles all the
// same if the C library has a function of that name and type.
static bool calls_library(const struct form_search *search) {
    const struct object_facts *facts = &search->attempt.facts;
    const char *function = search->options->interface->function;
    if (search->target != TARGET_AS_WRITTEN || !symbols_contain(&facts->undefined, function))
        return false;
    // The student's own overload may call the library's. The call's wrapper has the name too.
    AUTO_STRINGS struct strings names = {0};
    strings_add(&names, function);
    for (size_t i = 0; i < facts->functions.count; i++)
        if (!strstr(facts->functions.items[i], "__judge") &&
            symbol_is_of(facts->functions.items[i], &names))
            return false;
    return true;
}

static bool settles_on_function(const struct form_search *search) {
    return is_final(&search->attempt) && !calls_library(search);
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

static void add_prelude(struct form_search *search, const char *prelude) {
    search->openings[search->opening_count++] = (struct opening){.prelude = prelude};
}

static void order_preludes(struct form_search *search) {
    const struct language *language = search->source->language;
    enum build_purpose purpose = search->options->purpose;
    bool clean_start = needs_clean_start(search->source);
    if (clean_start)
        add_prelude(search, "");
    else if (language->light_header && (purposes[purpose].is_sanitized || purpose == BUILD_PROBED))
        add_prelude(search, LIGHT_PRELUDE);
    for (size_t i = 0; i < MAX_PRELUDES && language->preludes[i]; i++)
        if (*language->preludes[i] || !clean_start)
            add_prelude(search, language->preludes[i]);
    if (mentions_nodes(search->source))
        search->openings[search->opening_count++] =
            (struct opening){.prelude = language->preludes[0], .contrary_nodes = true};
}

// If no prelude suits, the attempt left behind is the one with the fewest errors: the others also
// complain of a clash with the prelude, or of its absence.
static bool find_prelude(struct form_search *search, struct error *error) {
    AUTO_BUILD_ATTEMPT struct build_attempt best = {0};
    for (size_t n = 0; n < search->opening_count; n++) {
        search->opening = &search->openings[n];
        if (!try_form(search, FORM_ANY, error))
            return false;
        if (is_final(&search->attempt))
            return true;
        // A file that is wrong anyway gets the errors that go with the likelier guess.
        if (search->opening->contrary_nodes)
            continue;
        if (n == 0 || diagnostics_count_errors(&search->attempt.diagnostics) <
                          diagnostics_count_errors(&best.diagnostics)) {
            build_attempt_free(&best);
            best = search->attempt;
            search->attempt = (struct build_attempt){0};
        }
    }
    build_attempt_free(&search->attempt);
    search->attempt = best;
    best = (struct build_attempt){0};
    return true;
}

// Tries the targets from `first` on, for a text that is valid. If none fits, it leaves FORM_ANY.
static bool try_targets(struct form_search *search, enum target first, struct error *error) {
    for (enum target target = first; (target = target_from(search, target)) < TARGET_NONE;
         target++) {
        search->target = target;
        if (!try_form(search, FORM_FUNCTION, error))
            return false;
        if (settles_on_function(search))
            return true;
    }
    return search->form == FORM_ANY || try_form(search, FORM_ANY, error);
}

// A name of the student's own outside the class could clash with one of the library's, or overload
// it, and a macro could do anything. Without either, a header that is not needed changes nothing.
static bool is_only_the_class(const struct source *source) {
    const char *const *outside = WORDS("using", "namespace", "std", "class", "Solution");
    struct lexer lexer = lexer_of(&source->text);
    int depth = 0;
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (token_is(token, "#")) {
            if (!token_is(lex_on_line(&lexer), "include"))
                return false;
            lex_skip_line(&lexer);
        } else if (!depth && token.kind == TOKEN_WORD && !token_is_one_of(token, outside)) {
            return false;
        }
        depth += token_is(token, "{") - token_is(token, "}");
    }
    return !source->other_count;
}

static bool may_suit_light_prelude(const struct form_search *search) {
    const struct source *source = search->source;
    if (!source->language->light_header || search->options->purpose != BUILD_PLAIN)
        return false;
    for (const char *const *name = WORDS("iostream", "cin", "cout", "cerr"); *name; name++)
        if (source_mentions(source, *name))
            return false;
    return is_only_the_class(source);
}

// Most C++ functions need only the containers and algorithms, and with no more they build in half
// the time. One that fails so is built as if that had not been tried.
static bool try_first_target(struct form_search *search, struct error *error) {
    // runtime/all_headers.hpp looks for this macro.
    static const struct opening light = {LIGHT_PRELUDE "#define __JUDGE_LIGHT_PRELUDE\n", false};
    if (may_suit_light_prelude(search)) {
        search->opening = &light;
        if (!try_form(search, FORM_FUNCTION, error))
            return false;
        if (settles_on_function(search))
            return true;
        search->opening = search->openings;
    }
    return try_form(search, FORM_FUNCTION, error);
}

// Leaves a successful attempt in FORM_ANY if the text is valid but fits neither form.
static bool find_form(struct form_search *search, struct error *error) {
    const struct build_attempt *attempt = &search->attempt;
    order_preludes(search);
    search->opening = search->openings;
    search->target = target_from(search, 0);
    if (search->target != TARGET_NONE) {
        if (!try_first_target(search, error))
            return false;
        if (settles_on_function(search))
            return true;
    }
    if (!find_prelude(search, error))
        return false;
    if (!attempt->succeeded)
        return true;
    if (!try_targets(search, search->opening == search->openings ? search->target + 1 : 0, error))
        return false;
    if (search->form == FORM_FUNCTION)
        return true;
    if (!attempt->facts.defines_main || search->options->form == FORM_FUNCTION)
        return true;
    search->form = FORM_PROGRAM;
    return !has_void_main(search->source) || try_form(search, FORM_PROGRAM, error);
}

// A bare `inline` function in C has no body wherever it was not inlined. And a `main` that is
// ignored may call what only Windows has; made static, it is dropped.
static const char *remedy_for(const struct form_search *search) {
    bool has_inline =
        search->source->language->id == LANGUAGE_C && source_mentions(search->source, "inline");
    if (search->form == FORM_FUNCTION && search->attempt.facts.defines_main)
        return has_inline ? DROP_INLINE DROP_MAIN : DROP_MAIN;
    return has_inline ? DROP_INLINE : NULL;
}

// A program may declare the function and never define it.
static bool only_declares_function(const struct form_search *search) {
    if (search->form != FORM_FUNCTION || search->options->form != FORM_ANY ||
        !search->attempt.facts.defines_main)
        return false;
    return diagnostics_miss(&search->attempt.diagnostics, search->options->interface->function) &&
           !source_mentions(search->source, "inline");
}

static bool link_program(struct form_search *search, int *file, struct error *error) {
    struct build_attempt *attempt = &search->attempt;
    if (!build_link(search->build, attempt, file, error))
        return false;
    if (attempt->succeeded || attempt->limit || search->remedy)
        return true;
    enum form form = only_declares_function(search) ? FORM_PROGRAM : search->form;
    search->remedy = form == search->form ? remedy_for(search) : "";
    return !search->remedy || (try_form(search, form, error) &&
                               (!attempt->succeeded || link_program(search, file, error)));
}

static void add_notes(const struct form_search *search, struct strings *notes) {
    if (search->form != FORM_PROGRAM)
        return;
    if (has_void_main(search->source))
        strings_add(notes, "main is declared void, so its return was counted as exit status 0. In "
                           "standard C it is `int main(void)`, not `void main`.");
    AUTO_FREE char *doubt = search->options->form == FORM_ANY
                                ? diagnose_near_miss(search->source, search->options->interface)
                                : NULL;
    if (doubt)
        strings_take(notes, xformat("Judged as a program, through its main: %s%s", doubt,
                                    ends_with(doubt, "?") ? "" : "."));
}

bool build_by_trial(const struct build *build, struct project *project, struct error *error) {
    struct form_search search = {.source = build->unit, .options = build->options, .build = build};
    bool ran = find_form(&search, error);
    if (ran && search.attempt.succeeded && search.form != FORM_ANY)
        ran = link_program(&search, &project->program, error);
    if (ran && search.attempt.succeeded)
        add_notes(&search, &project->notes);
    project->form = search.form;
    project->whole = search.attempt;
    return ran;
}

bool build_unit_by_trial(const struct build *build, struct build_attempt *attempt,
                         struct error *error) {
    struct form_search search = {.source = build->unit, .options = build->options, .build = build};
    order_preludes(&search);
    bool ran = find_prelude(&search, error);
    build_attempt_free(attempt);
    *attempt = search.attempt;
    return ran;
}
