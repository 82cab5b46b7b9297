#include "problem/unit/unit.h"

struct outliner {
    struct file_outline *outline;
    struct lexer lexer;
    int depth;          // of #if
    int disabled_depth; // of the #if 0 that is in force; or 0
};

struct token outline_token(const struct file_outline *outline, size_t index) {
    return index < outline->token_count ? outline->tokens[index].token
                                        : (struct token){.kind = TOKEN_END, .start = ""};
}

const struct outlined_function *outline_function(const struct file_outline *outline,
                                                 const char *name) {
    for (size_t i = 0; i < outline->function_count; i++)
        if (equal(outline->functions[i].name, name))
            return &outline->functions[i];
    return NULL;
}

size_t outline_count(const struct file_outline *outline, const char *name) {
    size_t count = 0;
    for (size_t at = 0; at < outline->token_count; at++)
        count += token_is(outline->tokens[at].token, name);
    return count;
}

static void add_token(struct outliner *outliner, struct token token, const char *macro) {
    *PUSH(outliner->outline->tokens, outliner->outline->token_count) = (struct outlined_token){
        .token = token, .function = NOWHERE, .macro = macro, .is_under_if = outliner->depth};
}

static char *included_name(struct token first, const char *end) {
    if (!first.length || !strchr("\"<", *first.start))
        return NULL;
    const char *name = first.start + 1;
    const char *closer = memchr(name, *first.start == '<' ? '>' : '"', end - name);
    return closer ? xstrndup(name, closer - name) : NULL;
}

// As #if 0 is, or one that asks for another system.
static bool is_never_true(struct token name, struct token first, struct lexer rest) {
    if (!token_is_one_of(name, WORDS("if", "elif", "ifdef")))
        return false;
    for (struct token token = first; token.kind != TOKEN_END; token = lex_on_line(&rest))
        if (!token_is(token, "0") && !token_is(token, "(") && !token_is(token, ")") &&
            !token_is(token, "||") &&
            !token_is_one_of(token, WORDS("defined", "_WIN32", "_WIN64", "_MSC_VER", "__MINGW32__",
                                          "__CYGWIN__", "__APPLE__", "__MACH__", "__FreeBSD__")))
            return false;
    return true;
}

// Returns whether the directive ends a branch.
static bool follow_condition(struct outliner *outliner, struct token name, bool is_false) {
    bool opens = token_is_one_of(name, WORDS("if", "ifdef", "ifndef"));
    bool ends = token_is_one_of(name, WORDS("else", "elif", "elifdef", "elifndef", "endif"));
    outliner->depth += opens;
    if (ends && outliner->disabled_depth == outliner->depth)
        outliner->disabled_depth = 0;
    if (is_false && !outliner->disabled_depth)
        outliner->disabled_depth = outliner->depth;
    outliner->depth -= token_is(name, "endif") && outliner->depth;
    return ends;
}

static void read_directive(struct outliner *outliner, struct token hash) {
    struct file_outline *outline = outliner->outline;
    struct lexer *lexer = &outliner->lexer;
    const struct token name = lex_on_line(lexer), first = lex_on_line(lexer);
    bool defines =
        token_is(name, "define") && !outliner->disabled_depth && first.kind == TOKEN_WORD;
    bool is_false = is_never_true(name, first, *lexer);
    if (defines)
        strings_take(&outline->macros, token_text(first));
    for (struct token token; (token = lex_on_line(lexer)).kind != TOKEN_END;)
        if (defines)
            add_token(outliner, token, outline->macros.items[outline->macros.count - 1]);
    bool includes = token_is(name, "include") && !outliner->disabled_depth;
    char *included = includes ? included_name(first, lexer->at) : NULL;
    if (follow_condition(outliner, name, is_false) || included)
        *PUSH(outline->directives, outline->directive_count) =
            (struct outlined_directive){.start = hash.start,
                                        .end = lexer->at,
                                        .line = hash.line,
                                        .last_line = lexer->line,
                                        .included = included,
                                        .is_quoted = *first.start == '"'};
}

static void read_tokens(struct outliner *outliner) {
    struct token before_last = {.start = ""}, last = before_last;
    for (struct token token; (token = lex_code(&outliner->lexer)).kind != TOKEN_END;
         before_last = last, last = token) {
        if (token_is(token, "#"))
            read_directive(outliner, token);
        else if (!outliner->disabled_depth)
            add_token(outliner, token, NULL);
        else if (token.kind == TOKEN_WORD &&
                 (token_is(last, "void") || token_is(before_last, "START_TEST")))
            strings_take(&outliner->outline->disabled, token_text(token));
    }
}

static enum test_parameters read_parameters(const struct file_outline *outline, size_t open) {
    size_t first = open + 1;
    bool is_void = token_is(outline_token(outline, first), "void");
    if (token_is(outline_token(outline, first + is_void), ")"))
        return TAKES_NOTHING;
    // A macro that marks the state as unused may come first, or enclose its name.
    for (size_t at = first; at < first + 8 && !token_is(outline_token(outline, at), "{"); at++)
        if (token_is(outline_token(outline, at), "void") &&
            token_is(outline_token(outline, at + 1), "*") &&
            token_is(outline_token(outline, at + 2), "*"))
            return TAKES_STATE;
    return TAKES_OTHER;
}

// What has been seen of one declaration, outside all brackets.
struct declaration {
    size_t name_at; // the last word before a parenthesis, or NOWHERE
    bool has_void, returns_void, defines_nothing, is_in_value;
};

static void read_outer_token(struct file_outline *outline, size_t at,
                             struct declaration *declaration) {
    const struct token token = outline_token(outline, at), next = outline_token(outline, at + 1);
    if (token_is(token, ";"))
        *declaration = (struct declaration){.name_at = NOWHERE};
    if (token_is(token, "=") || token_is(token, ","))
        declaration->is_in_value = token_is(token, "=");
    declaration->has_void =
        token_is(token, "void") || (declaration->has_void && !token_is(token, "*"));
    declaration->defines_nothing |= token_is_one_of(token, WORDS("typedef", "extern", "static"));
    if (token.kind != TOKEN_WORD || declaration->is_in_value || token_is(token, "__attribute__"))
        return;
    if (token_is(next, "(")) {
        declaration->name_at = at;
        declaration->returns_void = declaration->has_void;
    } else if (next.length == 1 && strchr("=;,[", *next.start) && !declaration->defines_nothing &&
               !token_is_one_of(outline_token(outline, at - 1), WORDS("struct", "union", "enum"))) {
        strings_take(&outline->variables, token_text(token));
    }
}

static void name_function(const struct file_outline *outline, struct outlined_function *function) {
    const struct token word = outline_token(outline, function->name_at);
    const struct token first = outline_token(outline, function->name_at + 2);
    const struct token second = outline_token(outline, function->name_at + 4);
    size_t suite_at = criterion_suite_at(outline, function->name_at);
    if (token_is(word, "START_TEST") && first.kind == TOKEN_WORD) {
        function->definition = DEFINED_BY_START_TEST;
        function->name = token_text(first);
    } else if (token_is_one_of(word, WORDS("TEST", "IGNORE_TEST")) &&
               token_is(outline_token(outline, function->name_at + 3), ",")) {
        function->definition = token_is(word, "TEST") ? DEFINED_BY_TEST : DEFINED_BY_IGNORE_TEST;
        function->name =
            xformat("%.*s_%.*s", (int)first.length, first.start, (int)second.length, second.start);
    } else if (token_is_one_of(word, WORDS("Test", "ParameterizedTest")) &&
               !function->returns_void && token_is(outline_token(outline, suite_at + 1), ",")) {
        const struct token suite = outline_token(outline, suite_at);
        const struct token name = outline_token(outline, suite_at + 2);
        function->definition = DEFINED_BY_CRITERION;
        function->name =
            xformat("%.*s_%.*s", (int)suite.length, suite.start, (int)name.length, name.start);
    } else {
        if (token_is(word, "ParameterizedTestParameters"))
            function->definition = DEFINED_AS_PARAMETERS;
        function->name = token_text(word);
    }
}

static void find_definitions(struct file_outline *outline) {
    struct declaration declaration = {.name_at = NOWHERE};
    size_t function = NOWHERE, previous = NOWHERE;
    int depth = 0;
    for (size_t at = 0; at < outline->token_count && depth >= 0; at++) {
        const struct token token = outline->tokens[at].token;
        outline->tokens[at].function = function;
        if (outline->tokens[at].macro)
            continue;
        if (!depth)
            read_outer_token(outline, at, &declaration);
        if (!depth && token_is(token, "{") && token_is(outline_token(outline, previous), ")") &&
            declaration.name_at != NOWHERE && !declaration.is_in_value) {
            function = outline->function_count;
            *PUSH(outline->functions, outline->function_count) = (struct outlined_function){
                .name_at = declaration.name_at,
                .open_at = at,
                .close_at = at,
                .returns_void = declaration.returns_void,
                .is_static = declaration.defines_nothing,
                .parameters = read_parameters(outline, declaration.name_at + 1)};
            name_function(outline, &outline->functions[function]);
        }
        depth += token_is(token, "{") || token_is(token, "(") || token_is(token, "[");
        depth -= token_is(token, "}") || token_is(token, ")") || token_is(token, "]");
        if (!depth && function != NOWHERE) {
            outline->functions[function].close_at = at;
            function = NOWHERE;
            declaration = (struct declaration){.name_at = NOWHERE};
        }
        previous = at;
    }
    outline->is_balanced = !depth;
}

struct file_outline outline_of(const struct source *file) {
    struct file_outline outline = {0};
    read_tokens(&(struct outliner){.outline = &outline, .lexer = lexer_of(&file->text)});
    find_definitions(&outline);
    return outline;
}

void file_outline_free(struct file_outline *outline) {
    for (size_t i = 0; i < outline->function_count; i++)
        free(outline->functions[i].name);
    for (size_t i = 0; i < outline->directive_count; i++)
        free(outline->directives[i].included);
    free(outline->tokens);
    free(outline->functions);
    free(outline->directives);
    strings_free(&outline->macros);
    strings_free(&outline->variables);
    strings_free(&outline->disabled);
    *outline = (struct file_outline){0};
}
