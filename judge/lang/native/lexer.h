// Splits C or C++ text into tokens, closely enough to tell code from comments and literals.
// It takes any bytes and expands no macros.
#pragma once

#include "base/strings.h"

enum token_kind {
    TOKEN_END,
    TOKEN_SPACE,
    TOKEN_COMMENT,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL, // a string or a character
    TOKEN_PUNCTUATION,
    TOKEN_FOREIGN, // one character beyond ASCII
};

struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
    int line;
    bool unclosed;
};

struct lexer {
    const char *at, *end;
    int line;
};

// A teacher's flags decide whether trigraphs count, so a guard reads a text both ways.
enum trigraphs {
    TRIGRAPHS_OFF,
    TRIGRAPHS_ON,
};

// The length of the backslash and newline that join two lines, if they start at `at`; or 0.
// Compilers allow blanks between the two.
size_t splice_length(const char *at, const char *end);
// Joins such lines. Their newlines follow the joined line, so that later ones keep their numbers.
char *splice_lines(const char *text);
// The text as the preprocessor first sees it: its lines are spliced, and # has one spelling.
char *join_lines(const char *text, size_t length, enum trigraphs trigraphs);

struct lexer lexer_start(const char *text, size_t length);
struct lexer lexer_of(const struct buffer *text);
// The tokens cover the text exactly.
struct token lex(struct lexer *lexer);
// The next token that is neither space nor comment.
struct token lex_code(struct lexer *lexer);
// The same, or TOKEN_END if the line ends first. The lexer then stays before the newline.
struct token lex_on_line(struct lexer *lexer);
// Passes over all that lex_on_line would give.
void lex_skip_line(struct lexer *lexer);
char *token_text(struct token token);
bool token_is(struct token token, const char *spelling);
// Whether it is a word, and one of these.
bool token_is_one_of(struct token token, const char *const words[]);
// Whether it starts a ## that could make a name. The one in `, ##__VA_ARGS__` cannot.
bool token_pastes(struct token before, struct token token);
