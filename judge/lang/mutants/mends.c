// The changes with which beginners most often mend a program, beyond the slips of operators.c.
// They go by spelling, and the compiler drops those that make no sense.
#include "lang/mutants/mutants.h"

#include <stdio.h>

// How many others are tried in the place of a variable, the nearest in scope first.
#define MAX_OTHER_VARIABLES 6

static const struct mend {
    const char *from, *to[6];
} mends[] = {
    {"<", {"< -1 +", "< 2 +", ">="}},
    {"<=", {"<= 1 +", "<= -2 +", ">=", "=="}},
    {">", {"> 1 +", "> -2 +", "<="}},
    {">=", {">= -1 +", ">= 2 +", "<=", "=="}},
    {"==", {"<=", ">="}},
    {"!=", {"<", ">"}},
    {"=", {"+=", "= 1 +", "= -1 +"}},
    {"[", {"[ 1 +", "[ -1 +"}},
    {"/", {"%", "* 1.0 /"}},
    {"*", {"/", "* 1LL *"}},
    {"+", {"*"}},
    {"-=", {"="}},
    {"'0'", {"0"}},
    {"'\\n'", {"EOF", "0"}},
};

// One misunderstanding is often written out several times in a condition.
static const char *const repeated[][2] = {{"<", "<="},  {"<=", "<"},  {">", ">="},  {">=", ">"},
                                          {"<", ">"},   {">", "<"},   {"&&", "||"}, {"||", "&&"},
                                          {"==", "!="}, {"!=", "=="}, {"=", "=="}};

struct mending {
    const struct code *code;
    const struct site *site;
    struct mutations *mutations;
    bool is_bold;
};

// Replaces the tokens from `first` to `last`. NULL if the text is too long.
__attribute__((format(printf, 4, 5))) static struct mutation *
add(const struct mending *mending, size_t first, size_t last, const char *format, ...) {
    const struct code_token *tokens = mending->code->tokens;
    const struct source *file = source_file(mending->code->source, tokens[first].file);
    const char *start = tokens[first].token.start;
    struct mutation mutation = {file, start - file->text.data,
                                tokens[last].token.start + tokens[last].token.length - start,
                                .line = tokens[first].token.line};
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(mutation.replacement, sizeof mutation.replacement, format, arguments);
    va_end(arguments);
    if ((size_t)length >= sizeof mutation.replacement)
        return NULL;
    struct mutation *added = PUSH(mending->mutations->items, mending->mutations->count);
    *added = mutation;
    return added;
}

static bool is_fraction(const struct code *code, size_t at) {
    const struct variable *variable = variable_at(code, at);
    return variable && code_is_any(code, variable->type, WORDS("float", "double"));
}

// Whether a change is sure not to compile, which would cost another build.
static bool is_ill_typed(const struct mending *mending, size_t at, const char *to) {
    const struct code *code = mending->code;
    const struct variable *before = variable_at(code, at - 1);
    bool has_fraction = false, is_in_index = false;
    for (size_t i = mending->site->first; i <= mending->site->last; i++)
        has_fraction |= is_fraction(code, i) ||
                        memchr(code->tokens[i].token.start, '.', code->tokens[i].token.length);
    for (size_t open = at; (open = code->tokens[open].parent) >= mending->site->first;)
        is_in_index |= code_is(code, open, "[");
    return code_is_any(code, at + 1, WORDS(")", "*")) || (equal(to, "%") && has_fraction) ||
           (strchr(to, '.') && (is_in_index || code_has(code, mending->site->first,
                                                        mending->site->last, WORDS("%")))) ||
           (before && before->pointers + before->dimensions && !code_is(code, at, "["));
}

static void mend_operator(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    const struct site *site = mending->site;
    // A lone number is moved by one already, and a fraction is never off by one.
    bool may_shift =
        (mending->is_bold || !code_is_any(code, at, WORDS("=", "["))) &&
        !(code->tokens[at + 1].token.kind == TOKEN_NUMBER &&
          (at + 1 == site->last || code_is_any(code, at + 2, WORDS("]", ")", "&&", "||", ",")))) &&
        !is_fraction(code, at - 1) && !is_fraction(code, at + 1);
    bool is_binary = at > site->first && (code->tokens[at - 1].token.kind != TOKEN_PUNCTUATION ||
                                          code_is_any(code, at - 1, WORDS(")", "]")));
    for (const struct mend *mend = mends; mend < mends + COUNT(mends); mend++) {
        if (!code_is(code, at, mend->from) || !(is_binary || *mend->from == '\''))
            continue;
        for (const char *const *to = mend->to; *to; to++)
            if (*mend->from == '\'' ||
                ((may_shift || !ends_with(*to, " +")) && !is_ill_typed(mending, at, *to)))
                add(mending, at, at, "%s", *to);
    }
    for (size_t i = 0; site->kind == SITE_CONDITION && i < COUNT(repeated); i++) {
        const char *const *from = WORDS(repeated[i][0]);
        if (code_is(code, at, *from) && !code_has(code, site->first, at - 1, from) &&
            (equal(*from, "=") || code_has(code, at + 1, site->last, from)))
            add(mending, at, at, "%s", repeated[i][1])->is_throughout = true;
    }
}

// What a sum, a product, a least or a greatest value starts as.
static void mend_start(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    if (code->tokens[at].token.kind != TOKEN_NUMBER || !code_is(code, at - 1, "=") ||
        at != mending->site->last || code_is(code, code->tokens[at].parent, "("))
        return;
    add(mending, at, at, "(-2147483647)");
    add(mending, at, at, "2147483647");
    if (!code_is_any(code, at, WORDS("0", "1")))
        add(mending, at, at, "0");
}

// As in `scanf("%d %d", &rows, &columns)`.
static void mend_order(const struct mending *mending, size_t comma) {
    const struct code *code = mending->code;
    size_t open = code->tokens[comma].parent, first = comma;
    if (!code_is(code, comma, ",") || !code_is(code, open, "(") || open < mending->site->first)
        return;
    while (first - 1 > open &&
           !(code_is(code, first - 1, ",") && code->tokens[first - 1].parent == open))
        first--;
    size_t last = code_expression_end(code, comma + 1);
    if (first == comma || last == comma || code_is_string(code, first))
        return;
    AUTO_FREE char *left = code_text(code, first, comma - 1);
    AUTO_FREE char *right = code_text(code, comma + 1, last);
    add(mending, first, last, "%s, %s", right, left);
}

static void mend_statement(const struct mending *mending) {
    const struct code *code = mending->code;
    size_t first = mending->site->first, last = mending->site->last;
    AUTO_FREE char *word = code_text(code, first, first);
    if (mending->site->kind == SITE_ELSE) {
        // The line to look at is that of the statement which follows.
        add(mending, first, first, "%s else", word)->line = code->tokens[first + 1].token.line;
        return;
    }
    if (mending->site->kind != SITE_EFFECT || code_is(code, code->tokens[first].parent, "("))
        return;
    if (mending->is_bold)
        add(mending, first, last, "%s", "");
    size_t function = code_function(code, first);
    if (function && code_is(code, function, word) && !code_is(code, function - 1, "void"))
        add(mending, first, first, "return %s", word);
}

static bool have_one_type(const struct code *code, const struct variable *a,
                          const struct variable *b) {
    AUTO_FREE char *type = code_text(code, a->type, a->type);
    return code_is(code, b->type, type) &&
           a->pointers + a->dimensions == b->pointers + b->dimensions;
}

// A loop without braces is taken to end at its first semicolon or block.
static bool is_in_sight(const struct code *code, const struct site *site,
                        const struct variable *variable) {
    if (variable->last + 1 >= site->first ||
        (site->kind == SITE_VALUE && variable->last + 2 == site->first))
        return false;
    if (!variable->scope)
        return code->tokens[variable->name].file == code->tokens[site->first].file;
    size_t end = code->tokens[variable->scope].partner, open = code->tokens[variable->name].parent;
    if (code_is(code, open, "(") && code_is(code, open - 1, "for"))
        for (end = open; !code_is_any(code, end, WORDS(";", "}", ""));)
            end = code_is(code, end, "{") ? code->tokens[end].partner : code_skip(code, end);
    return site->first < end;
}

static void mend_variable(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    const struct variable *used = variable_at(code, at);
    int left = MAX_OTHER_VARIABLES;
    for (size_t i = code->variable_count; used && left && i--;) {
        const struct variable *other = &code->variables[i];
        if (other == used || !is_in_sight(code, mending->site, other) ||
            !have_one_type(code, used, other))
            continue;
        AUTO_FREE char *name = code_text(code, other->name, other->name);
        add(mending, at, at, "%s", name);
        left--;
    }
}

void list_mends(const struct code *code, bool is_bold, struct mutations *mutations) {
    for (size_t i = 0; i <= code->source->other_count; i++)
        if (source_file(code->source, i)->language)
            list_mutations(source_file(code->source, i), mutations);
    struct site_list sites = sites_find(code);
    struct mending mending = {.code = code, .mutations = mutations, .is_bold = is_bold};
    for (size_t i = 0; i < sites.count; i++) {
        mending.site = &sites.items[i];
        mend_statement(&mending);
        for (size_t at = mending.site->first; at <= mending.site->last; at++) {
            mend_operator(&mending, at);
            mend_start(&mending, at);
            mend_order(&mending, at);
        }
    }
    for (size_t i = 0; is_bold && i < sites.count; i++) {
        mending.site = &sites.items[i];
        for (size_t at = mending.site->first; at <= mending.site->last; at++)
            mend_variable(&mending, at);
    }
    free(sites.items);
}
