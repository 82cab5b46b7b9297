#include "grading/similarity/similarity.h"

#include <ctype.h>

#include "lang/native/lexer.h"

// A long table of values says nothing of who wrote it, and costs sim_c the square of its length. So
// a pattern of up to MAX_PERIOD tokens is cut off once it has repeated for MAX_REPEATED tokens.
#define MAX_PERIOD 16
#define MAX_REPEATED 96

// Punctuation stands for itself, one character at a time.
enum {
    NAME = 'x', // a number too
    LITERAL = '"',
    FIRST_KEYWORD = 0x80,
};

// The words of C that sim_c tells apart. It is given each of Python's as the one in the same place.
static const struct {
    const char *c, *python;
} keywords[] = {
    {"auto", "with"},       {"break", "break"},   {"case", "elif"},         {"char", "and"},
    {"default", "pass"},    {"do", "try"},        {"double", "or"},         {"else", "else"},
    {"enum", "from"},       {"extern", "global"}, {"float", "not"},         {"for", "for"},
    {"goto", "raise"},      {"if", "if"},         {"int", "def"},           {"long", "in"},
    {"return", "return"},   {"short", "is"},      {"sizeof", "lambda"},     {"static", "import"},
    {"struct", "class"},    {"switch", "except"}, {"typedef", "as"},        {"union", "yield"},
    {"unsigned", "assert"}, {"while", "while"},   {"continue", "continue"},
};

static bool is_at(const struct lexer *lexer, const char *spelling) {
    return starts_with(lexer->at, spelling);
}

static struct token take_until(struct lexer *lexer, const char *end, enum token_kind kind) {
    const struct token token = {.kind = kind, .start = lexer->at, .length = end - lexer->at};
    lexer->at = end;
    return token;
}

static struct token skip_line(struct lexer *lexer) {
    return take_until(lexer, lexer->at + strcspn(lexer->at, "\n"), TOKEN_COMMENT);
}

static struct token next_in_c(struct lexer *lexer) {
    static const char *const digraphs[][2] = {
        {"<%", "{"}, {"%>", "}"}, {"<:", "["}, {":>", "]"}, {"%:", "#"}};
    for (size_t i = 0; i < COUNT(digraphs); i++)
        if (*lexer->at == *digraphs[i][0] && is_at(lexer, digraphs[i][0])) {
            lexer->at += 2;
            return (struct token){.kind = TOKEN_PUNCTUATION, .start = digraphs[i][1], .length = 1};
        }
    const char *at = lexer->at;
    bool is_include = *at == '#' && starts_with(at + 1 + strspn(at + 1, " \t"), "include");
    return is_include ? skip_line(lexer) : lex(lexer);
}

// Python is near enough to C, but for its comments. Most strings in triple quotes are comments too.
static struct token next_in_python(struct lexer *lexer) {
    if (is_at(lexer, "#"))
        return skip_line(lexer);
    if (is_at(lexer, "/"))
        return take_until(lexer, lexer->at + 1, TOKEN_PUNCTUATION);
    if (!is_at(lexer, "\"\"\"") && !is_at(lexer, "'''"))
        return lex(lexer);
    const char *end = lexer->at + 3;
    while (*end && strncmp(end, lexer->at, 3) != 0)
        end += *end == '\\' && end[1] ? 2 : 1;
    return take_until(lexer, *end ? end + 3 : end, TOKEN_COMMENT);
}

static unsigned char byte_of_word(struct token word, bool is_python) {
    for (size_t i = 0; i < COUNT(keywords); i++) {
        const char *keyword = is_python ? keywords[i].python : keywords[i].c;
        if (*keyword == *word.start && token_is(word, keyword))
            return (unsigned char)(FIRST_KEYWORD + i);
    }
    return NAME;
}

static void add_byte(struct buffer *tokens, unsigned char byte) {
    buffer_add_bytes(tokens, &byte, 1);
}

struct token_writer {
    struct buffer *tokens;
    size_t count;
    unsigned char recent[MAX_PERIOD]; // the latest first, with those that were cut off
    size_t repeated[MAX_PERIOD];      // how many tokens in a row were equal to that recent one
};

static void write_token(struct token_writer *writer, unsigned char byte) {
    bool is_cut = false;
    for (size_t i = 0; i < MAX_PERIOD; i++) {
        writer->repeated[i] = writer->recent[i] == byte ? writer->repeated[i] + 1 : 0;
        is_cut |= writer->repeated[i] > MAX_REPEATED;
    }
    memmove(writer->recent + 1, writer->recent, MAX_PERIOD - 1);
    writer->recent[0] = byte;
    if (!is_cut) {
        add_byte(writer->tokens, byte);
        writer->count++;
    }
}

// What sim_c would pass over is left out: semicolons, "void" and "register".
static void add_token(struct token_writer *writer, struct token token, bool is_python) {
    if (token.kind == TOKEN_WORD && !token_is(token, "void") && !token_is(token, "register"))
        write_token(writer, byte_of_word(token, is_python));
    if (token.kind == TOKEN_NUMBER || token.kind == TOKEN_LITERAL)
        write_token(writer, token.kind == TOKEN_NUMBER ? NAME : LITERAL);
    for (size_t i = 0; i < token.length; i++) {
        unsigned char byte = token.start[i];
        if (byte == '\n')
            add_byte(writer->tokens, byte);
        else if (token.kind == TOKEN_PUNCTUATION && ispunct(byte) && !strchr(";#\\", byte))
            write_token(writer, byte);
    }
}

bool tokens_add(struct buffer *tokens, const char *text, const struct language *language,
                size_t limit) {
    AUTO_FREE char *earlier = tokens_joined(tokens);
    struct token_writer writer = {.tokens = tokens, .count = strlen(earlier)};
    bool is_python = language && !language->has_c_syntax;
    AUTO_FREE char *code = is_python ? xstrdup(text) : splice_lines(text);
    struct lexer lexer = lexer_start(code, strlen(code));
    while (writer.count < limit && lexer.at < lexer.end)
        add_token(&writer, is_python ? next_in_python(&lexer) : next_in_c(&lexer), is_python);
    return lex_code(&lexer).kind == TOKEN_END;
}

void tokens_empty_lines(struct buffer *tokens, size_t first, size_t last) {
    size_t kept = 0, line = 1;
    for (size_t i = 0; i < tokens->length; i++) {
        char byte = tokens->data[i];
        if (byte == '\n' || line < first || line > last)
            tokens->data[kept++] = byte;
        line += byte == '\n';
    }
    buffer_truncate(tokens, kept);
}

char *tokens_joined(const struct buffer *tokens) {
    return replace_all(buffer_string(tokens), "\n", "");
}

char *tokens_spelt(const struct buffer *tokens) {
    struct buffer text = {0};
    for (size_t i = 0; i < tokens->length; i++) {
        unsigned char byte = tokens->data[i];
        if (byte >= FIRST_KEYWORD)
            buffer_add(&text, keywords[byte - FIRST_KEYWORD].c);
        else if (byte == LITERAL)
            buffer_add(&text, "\"s\"");
        else
            add_byte(&text, byte);
        add_byte(&text, ' ');
    }
    add_byte(&text, '\n');
    return buffer_take(&text);
}
