// Follows #if and its kin, so that code which is not compiled is never blamed. It knows numbers,
// names, `defined`, `!`, `&&` and `||`. Code under any other condition is left out too.
#include "lang/code/code.h"

enum {
    // Looking a name up takes time in proportion to this.
    MAX_MACROS = 2000,
    MAX_NESTING = 32,
};

// In this order, "and" is the lesser of two and "or" is the greater.
enum truth {
    TRUTH_NO,
    TRUTH_UNKNOWN,
    TRUTH_YES,
};

struct macro {
    char *name;
    enum truth is_defined, is_nonzero;
};

// An #if whose #endif is still to come.
struct conditional {
    enum truth is_compiled; // the present branch
    enum truth is_left;     // whether a later branch can still be chosen
};

// Reads one file.
struct directives {
    struct lexer lexer;
    struct macro *macros; // a later one overrides an earlier one
    size_t macro_count;
    struct conditional *open;
    size_t depth;
    struct strings *hidden_words;
};

static bool accept_token(struct lexer *lexer, const char *spelling) {
    struct lexer ahead = *lexer;
    if (!token_is(lex_on_line(&ahead), spelling))
        return false;
    *lexer = ahead;
    return true;
}

static enum truth truth_of(bool fact) {
    return fact ? TRUTH_YES : TRUTH_NO;
}

static enum truth negate(enum truth truth) {
    return TRUTH_YES - truth;
}

static enum truth truth_of_number(struct token token) {
    AUTO_FREE char *text = token_text(token);
    int64_t number;
    return parse_integer(text, &number) ? truth_of(number) : TRUTH_UNKNOWN;
}

static void add_macro(struct directives *directives, struct token name, enum truth is_defined,
                      enum truth is_nonzero) {
    *PUSH(directives->macros, directives->macro_count) = (struct macro){
        .name = token_text(name), .is_defined = is_defined, .is_nonzero = is_nonzero};
}

static struct macro find_macro(const struct directives *directives, struct token name) {
    const struct macro unknown = {.is_defined = TRUTH_UNKNOWN, .is_nonzero = TRUTH_UNKNOWN};
    if (name.kind != TOKEN_WORD || directives->macro_count > MAX_MACROS)
        return unknown;
    for (size_t i = directives->macro_count; i--;)
        if (token_is(name, directives->macros[i].name))
            return directives->macros[i];
    // The compiler defines hundreds of names of its own.
    if (starts_with(name.start, "__") || token_is_one_of(name, WORDS("linux", "unix", "true")))
        return unknown;
    return (struct macro){.is_defined = TRUTH_NO, .is_nonzero = TRUTH_NO};
}

static enum truth read_condition(struct directives *directives, int nesting);

static enum truth read_operand(struct directives *directives, int nesting) {
    struct lexer *lexer = &directives->lexer;
    if (nesting > MAX_NESTING)
        return TRUTH_UNKNOWN;
    if (accept_token(lexer, "!"))
        return negate(read_operand(directives, nesting + 1));
    bool asks_if_defined = accept_token(lexer, "defined");
    bool has_brackets = accept_token(lexer, "(");
    enum truth truth;
    if (asks_if_defined) {
        truth = find_macro(directives, lex_on_line(lexer)).is_defined;
    } else if (has_brackets) {
        truth = read_condition(directives, nesting + 1);
    } else {
        struct token token = lex_on_line(lexer);
        truth = token.kind == TOKEN_NUMBER ? truth_of_number(token)
                                           : find_macro(directives, token).is_nonzero;
    }
    return !has_brackets || accept_token(lexer, ")") ? truth : TRUTH_UNKNOWN;
}

static enum truth read_condition(struct directives *directives, int nesting) {
    enum truth any = TRUTH_NO;
    do {
        enum truth all = TRUTH_YES;
        do {
            enum truth operand = read_operand(directives, nesting);
            all = MIN(all, operand);
        } while (accept_token(&directives->lexer, "&&"));
        any = MAX(any, all);
    } while (accept_token(&directives->lexer, "||"));
    return any;
}

// Whether "#define NAME" comes next, as in a header's guard.
static bool is_defined_next(struct lexer ahead, struct token name) {
    AUTO_FREE char *text = token_text(name);
    return token_is(lex_code(&ahead), "#") && accept_token(&ahead, "define") &&
           accept_token(&ahead, text);
}

static enum truth read_test(struct directives *directives, struct token keyword) {
    struct lexer *lexer = &directives->lexer;
    if (token_is(keyword, "else"))
        return TRUTH_YES;
    if (token_is_one_of(keyword, WORDS("if", "elif"))) {
        enum truth truth = read_condition(directives, 0);
        return accept_token(lexer, "") ? truth : TRUTH_UNKNOWN;
    }
    struct token name = lex_on_line(lexer);
    enum truth is_defined = find_macro(directives, name).is_defined;
    if (token_is_one_of(keyword, WORDS("ifdef", "elifdef")))
        return is_defined;
    if (is_defined == TRUTH_UNKNOWN && is_defined_next(*lexer, name))
        return TRUTH_YES;
    return negate(is_defined);
}

static enum truth is_compiled(const struct directives *directives) {
    return directives->depth ? directives->open[directives->depth - 1].is_compiled : TRUTH_YES;
}

static void enter_branch(struct directives *directives, struct token keyword) {
    enum truth test = read_test(directives, keyword);
    struct conditional *conditional = &directives->open[directives->depth - 1];
    conditional->is_compiled = MIN(conditional->is_left, test);
    conditional->is_left = MIN(conditional->is_left, negate(test));
}

static void read_definition(struct directives *directives, bool defines) {
    struct token name = lex_on_line(&directives->lexer);
    struct lexer ahead = directives->lexer;
    struct token value = lex_on_line(&ahead);
    if (is_compiled(directives) == TRUTH_UNKNOWN)
        add_macro(directives, name, TRUTH_UNKNOWN, TRUTH_UNKNOWN);
    else if (!defines)
        add_macro(directives, name, TRUTH_NO, TRUTH_NO);
    else
        add_macro(directives, name, TRUTH_YES,
                  accept_token(&ahead, "") ? truth_of_number(value) : TRUTH_UNKNOWN);
}

static void hide(struct directives *directives, struct token token) {
    if (token.kind == TOKEN_WORD && is_compiled(directives) != TRUTH_NO)
        strings_take(directives->hidden_words, token_text(token));
}

static void read_directive(struct directives *directives) {
    struct token keyword = lex_on_line(&directives->lexer);
    enum truth outside = is_compiled(directives);
    if (token_is_one_of(keyword, WORDS("if", "ifdef", "ifndef"))) {
        *PUSH(directives->open, directives->depth) = (struct conditional){.is_left = outside};
        enter_branch(directives, keyword);
    } else if (directives->depth &&
               token_is_one_of(keyword, WORDS("elif", "elifdef", "elifndef", "else"))) {
        enter_branch(directives, keyword);
    } else if (directives->depth && token_is(keyword, "endif")) {
        directives->depth--;
    } else if (outside != TRUTH_NO && token_is_one_of(keyword, WORDS("define", "undef"))) {
        read_definition(directives, token_is(keyword, "define"));
    }
    for (struct token token; (token = lex_on_line(&directives->lexer)).kind != TOKEN_END;)
        hide(directives, token);
}

// The next token that is compiled.
static struct token next_token(struct directives *directives) {
    for (;;) {
        struct token token = lex_code(&directives->lexer);
        if (token_is(token, "#"))
            read_directive(directives);
        else if (token.kind == TOKEN_END || is_compiled(directives) == TRUTH_YES)
            return token;
        else
            hide(directives, token);
    }
}

// An #include is not followed, so what another file defines may or may not be in force.
static void add_foreign_macros(struct directives *directives, const struct source *files,
                               const struct source *own) {
    for (size_t i = 0; i <= files->other_count; i++) {
        const struct source *file = source_file(files, i);
        // Only a header sees the macros of a source file.
        if (file == own || (file->language && own->language))
            continue;
        struct lexer lexer = lexer_of(&file->text);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
            if (token_is(token, "#") && accept_token(&lexer, "define"))
                add_macro(directives, lex_on_line(&lexer), TRUTH_UNKNOWN, TRUTH_UNKNOWN);
    }
}

// A flag such as "-DDEBUG", "-DLEVEL=0" or "-UDEBUG".
static void add_flag(struct directives *directives, const char *flag) {
    if (!starts_with(flag, "-D") && !starts_with(flag, "-U"))
        return;
    struct lexer lexer = lexer_start(flag + 2, strlen(flag + 2));
    struct token name = lex(&lexer);
    enum truth is_defined = truth_of(flag[1] == 'D'), is_nonzero = is_defined;
    if (accept_token(&lexer, "="))
        is_nonzero = truth_of_number((struct token){.start = lexer.at, .length = strlen(lexer.at)});
    add_macro(directives, name, is_defined, is_nonzero);
}

void directives_add_tokens(struct code *code, size_t file, const struct build_recipe *recipe) {
    const struct source *source = code->source;
    const struct source *own = source_file(source, file);
    struct directives directives = {.lexer = lexer_of(&own->text),
                                    .hidden_words = &code->hidden_words};
    add_foreign_macros(&directives, source, own);
    add_foreign_macros(&directives, recipe_provided(recipe, source->language), own);
    add_flag(&directives, "-DONLINE_JUDGE");
    add_flag(&directives, source->language->dialect_flag);
    AUTO_STRINGS struct strings flags = {0};
    recipe_flags_for(recipe, source->language, &flags);
    for (size_t i = 0; i < flags.count; i++)
        add_flag(&directives, flags.items[i]);
    for (struct token token;
         code->count <= MAX_CODE_TOKENS && (token = next_token(&directives)).kind != TOKEN_END;)
        *PUSH(code->tokens, code->count) = (struct code_token){.token = token, .file = file};
    for (size_t i = 0; i < directives.macro_count; i++)
        free(directives.macros[i].name);
    free(directives.macros);
    free(directives.open);
}
