#include "lang/native/lexer.h"

#include <ctype.h>

#include "base/utf8.h"

size_t splice_length(const char *at, const char *end) {
    if (at >= end || *at != '\\')
        return 0;
    const char *next = at + 1;
    while (next < end && *next != '\n' && isspace((unsigned char)*next))
        next++;
    return next < end && *next == '\n' ? next + 1 - at : 0;
}

char *splice_lines(const char *text) {
    struct buffer spliced = {0};
    size_t owed = 0;
    for (const char *at = text, *end; *at; at = end + (*end == '\n')) {
        end = strchrnul(at, '\n');
        const char *backslash = memrchr(at, '\\', end - at);
        bool goes_on = backslash && *end && end[1] && splice_length(backslash, end + 1);
        buffer_add_bytes(&spliced, at, (goes_on ? backslash : end) - at);
        for (owed += *end == '\n'; owed && !goes_on; owed--)
            buffer_add(&spliced, "\n");
    }
    return buffer_take(&spliced);
}

char *join_lines(const char *text, size_t length, enum trigraphs trigraphs) {
    // The other trigraphs cannot change where a word, a literal or a directive starts.
    static const char *const pairs[][2] = {{"?\?/", "\\"}, {"?\?=", "#"}, {"?\?'", "^"}};
    AUTO_FREE char *plain = xstrndup(text, length);
    for (size_t i = 0; trigraphs == TRIGRAPHS_ON && i < COUNT(pairs); i++) {
        AUTO_FREE char *before = plain;
        plain = replace_all(before, pairs[i][0], pairs[i][1]);
    }
    AUTO_FREE char *spliced = splice_lines(plain);
    return replace_all(spliced, "%:", "#");
}

struct lexer lexer_start(const char *text, size_t length) {
    return (struct lexer){text, text + length, 1};
}

struct lexer lexer_of(const struct buffer *text) {
    return lexer_start(buffer_string(text), text->length);
}

static bool looking_at(const struct lexer *lexer, const char *spelling) {
    size_t length = strlen(spelling);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, spelling, length) == 0;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

// Stops before `closer` or a newline, whichever comes first; a backslash hides either.
static void skip_on_line(struct lexer *lexer, char closer) {
    while (lexer->at < lexer->end && *lexer->at != closer && *lexer->at != '\n') {
        bool escapes = closer != '\n' && *lexer->at == '\\' && lexer->at + 1 < lexer->end;
        lexer->at += splice_length(lexer->at, lexer->end) ?: 1U + escapes;
    }
}

// Returns whether it was closed. A backslash may join the two halves of "*/" across lines.
static bool skip_block_comment(struct lexer *lexer) {
    for (lexer->at += 2; lexer->at < lexer->end;) {
        if (*lexer->at++ != '*')
            continue;
        for (size_t splice; (splice = splice_length(lexer->at, lexer->end));)
            lexer->at += splice;
        if (looking_at(lexer, "/")) {
            lexer->at++;
            return true;
        }
    }
    return false;
}

static void skip_number(struct lexer *lexer) {
    for (lexer->at++; lexer->at < lexer->end; lexer->at++) {
        char byte = *lexer->at, previous = (char)tolower((unsigned char)lexer->at[-1]);
        bool is_sign = (byte == '+' || byte == '-') && (previous == 'e' || previous == 'p');
        bool is_separator =
            byte == '\'' && lexer->at + 1 < lexer->end && is_word_byte(lexer->at[1]);
        if (!is_word_byte(byte) && byte != '.' && !is_sign && !is_separator)
            return;
    }
}

static void skip_punctuation(struct lexer *lexer) {
    static const char *const long_ones[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                            "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                            "*=",  "/=",  "%=",  "&=", "|=", "^=", "::", "##"};
    for (size_t i = 0; i < COUNT(long_ones); i++)
        if (*lexer->at == long_ones[i][0] && looking_at(lexer, long_ones[i])) {
            lexer->at += strlen(long_ones[i]);
            return;
        }
    lexer->at++;
}

static enum token_kind skip_token(struct lexer *lexer, bool *unclosed) {
    unsigned char first = *lexer->at;
    if (isspace(first)) {
        while (lexer->at < lexer->end && isspace((unsigned char)*lexer->at))
            lexer->at++;
        return TOKEN_SPACE;
    }
    if (looking_at(lexer, "//")) {
        skip_on_line(lexer, '\n');
        return TOKEN_COMMENT;
    }
    if (looking_at(lexer, "/*")) {
        *unclosed = !skip_block_comment(lexer);
        return TOKEN_COMMENT;
    }
    if (first == '"' || first == '\'') {
        lexer->at++;
        skip_on_line(lexer, (char)first);
        *unclosed = lexer->at == lexer->end || *lexer->at == '\n';
        lexer->at += !*unclosed;
        return TOKEN_LITERAL;
    }
    if (isdigit(first)) {
        skip_number(lexer);
        return TOKEN_NUMBER;
    }
    if (is_word_byte((char)first)) {
        while (lexer->at < lexer->end && is_word_byte(*lexer->at))
            lexer->at++;
        return TOKEN_WORD;
    }
    if (first >= 0x80) {
        uint32_t code;
        lexer->at += utf8_next(lexer->at, lexer->end - lexer->at, &code);
        return TOKEN_FOREIGN;
    }
    skip_punctuation(lexer);
    return TOKEN_PUNCTUATION;
}

struct token lex(struct lexer *lexer) {
    struct token token = {.kind = TOKEN_END, .start = lexer->at, .line = lexer->line};
    if (lexer->at < lexer->end)
        token.kind = skip_token(lexer, &token.unclosed);
    token.length = lexer->at - token.start;
    for (const char *byte = token.start; byte < lexer->at; byte++)
        lexer->line += *byte == '\n';
    return token;
}

struct token lex_code(struct lexer *lexer) {
    struct token token;
    do
        token = lex(lexer);
    while (token.kind == TOKEN_SPACE || token.kind == TOKEN_COMMENT);
    return token;
}

char *token_text(struct token token) {
    return xstrndup(token.length ? token.start : "", token.length);
}

bool token_is(struct token token, const char *spelling) {
    return token.length == strlen(spelling) && memcmp(token.start, spelling, token.length) == 0;
}

bool token_is_one_of(struct token token, const char *const words[]) {
    AUTO_FREE char *word = token.kind == TOKEN_WORD ? token_text(token) : NULL;
    return word && is_one_of(word, words);
}

struct token lex_on_line(struct lexer *lexer) {
    for (;;) {
        struct lexer ahead = *lexer;
        struct token token = lex(&ahead);
        if (token.kind == TOKEN_SPACE && memchr(token.start, '\n', token.length))
            return (struct token){.kind = TOKEN_END, .start = ""};
        *lexer = ahead;
        size_t splice = splice_length(token.start, lexer->end);
        if (splice) {
            lexer->at = token.start + splice;
            lexer->line++;
        } else if (token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT) {
            return token;
        }
    }
}

void lex_skip_line(struct lexer *lexer) {
    while (lex_on_line(lexer).kind != TOKEN_END)
        continue;
}

bool token_pastes(struct token before, struct token token) {
    return (starts_with(token.start, "##") || starts_with(token.start, "%:%:")) &&
           !token_is(before, ",");
}
