// Works on tokens, not on syntax. A mutant that makes no sense does not compile and is not counted,
// so the guesses below only save time.
#include "lang/mutants/mutants.h"

#include <ctype.h>
#include <stdio.h>

#include "lang/native/lexer.h"

static const struct swap {
    const char *from, *to;
} swaps[] = {
    {"<", "<="},
    {"<", ">"},
    {"<=", "<"},
    {">", ">="},
    {">", "<"},
    {">=", ">"},
    {"==", "!="},
    {"!=", "=="},
    {"&&", "||"},
    {"||", "&&"},
    {"!", ""},
    {"+", "-"},
    {"-", "+"},
    {"*", "+"},
    {"/", "*"},
    {"%", "/"},
    {"++", "--"},
    {"--", "++"},
    {"+=", "-="},
    {"+=", "="},
    {"-=", "+="},
    {"*=", "+="},
    {"/=", "*="},
    {"<<", ">>"},
    {">>", "<<"},
    {"|", "&"},
    {"^", "|"},
    {"|=", "="},
    {"&=", "="},
    {"true", "false"},
    {"false", "true"},
    {"min", "max"},
    {"max", "min"},
    {"break", "continue"},
    {"continue", "break"},
    {"INT_MAX", "32767"},
    {"INT_MIN", "(-32768)"},
    {"LLONG_MAX", "2147483647"},
    {"LLONG_MIN", "(-2147483647)"},
    {"int64_t", "int"},
};

static bool names_type(struct token token) {
    return token_is_one_of(token, WORDS("int", "long", "short", "char", "bool", "void", "double",
                                        "float", "unsigned", "const", "auto", "size_t", "int64_t",
                                        "string", "vector", "pair"));
}

static bool ends_operand(struct token token) {
    if (token.kind != TOKEN_WORD)
        return token.kind == TOKEN_NUMBER || token_is(token, ")") || token_is(token, "]");
    bool is_capitalised = isupper((unsigned char)token.start[0]) && token.length > 1 &&
                          islower((unsigned char)token.start[1]);
    return !names_type(token) && !is_capitalised &&
           !token_is_one_of(token, WORDS("sizeof", "return"));
}

// Not the star of a pointer, the bracket of a template, a stream, or a name being declared.
static bool is_in_expression(const struct source *source, struct token before, struct token token,
                             struct token after) {
    if (token_is(token, "*"))
        return ends_operand(before);
    if (token_is(token, "<<") || token_is(token, ">>"))
        return source->language->id == LANGUAGE_C;
    if (token_is(token, "<") || token_is(token, ">"))
        return !names_type(before) && !names_type(after);
    return !names_type(before);
}

static void add(struct mutations *mutations, const struct source *source, struct token token,
                const char *replacement) {
    struct mutation *mutation = PUSH(mutations->items, mutations->count);
    *mutation = (struct mutation){source, token.start - source->text.data, token.length,
                                  .line = token.line};
    snprintf(mutation->replacement, sizeof mutation->replacement, "%s", replacement);
}

static void add_off_by_one(struct mutations *mutations, const struct source *source,
                           struct token token) {
    AUTO_FREE char *digits = token_text(token);
    char *suffix;
    long long number = strtoll(digits, &suffix, 0);
    if (number == INT64_MAX || strlen(suffix) > 3 || suffix[strspn(suffix, "uUlL")])
        return;
    for (int step = 1; step >= -1; step -= 2) {
        AUTO_FREE char *other =
            number + step < 0 ? xstrdup("(-1)") : xformat("%lld%s", number + step, suffix);
        add(mutations, source, token, other);
    }
}

void list_mutations(const struct source *source, struct mutations *mutations) {
    if (!source->language->has_c_syntax)
        return;
    struct lexer lexer = lexer_of(&source->text);
    struct token before = {.start = ""}, token = lex_code(&lexer), after;
    for (int directive_line = 0; token.kind != TOKEN_END; before = token, token = after) {
        after = lex_code(&lexer);
        if (token_is(token, "#") && !token_is(after, "define"))
            directive_line = token.line;
        if (token.line == directive_line)
            continue;
        if (token.kind == TOKEN_NUMBER)
            add_off_by_one(mutations, source, token);
        if (token_is(token, "long") && token_is(after, "long")) {
            struct token both = token;
            both.length = after.start + after.length - token.start;
            add(mutations, source, both, "int");
        }
        for (const struct swap *swap = swaps; swap < swaps + COUNT(swaps); swap++)
            if (token_is(token, swap->from) && is_in_expression(source, before, token, after))
                add(mutations, source, token, swap->to);
    }
}

struct source mutation_apply(const struct mutation *mutation) {
    const struct source *original = mutation->source;
    size_t end = mutation->offset + mutation->length;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_bytes(&text, original->text.data, mutation->offset);
    // The spaces keep `a+-b` from becoming `a--b`.
    buffer_printf(&text, " %s ", mutation->replacement);
    buffer_add_bytes(&text, original->text.data + end, original->text.length - end);
    struct source mutant = source_from_bytes(original->name, text.data, text.length);
    for (size_t i = 1; i <= original->other_count; i++) {
        const struct source *other = source_file(original, i);
        source_add_file(&mutant, other->name, other->text.data, other->text.length);
    }
    return mutant;
}

int mutation_column(const struct mutation *mutation) {
    const char *text = mutation->source->text.data;
    const char *newline = memrchr(text, '\n', mutation->offset);
    return (int)(text + mutation->offset - (newline ? newline + 1 : text)) + 1;
}
