// A C or C++ submission as tokens, with its brackets paired and its variables listed. Macros are
// not expanded, so whatever is concluded from this alone is a suspicion.
#pragma once

#include "lang/native/lexer.h"
#include "lang/recipe.h"

// Several searches take time quadratic in this, and no beginner writes as much.
#define MAX_CODE_TOKENS 20000

// Tokens are named by their index. Those at 0 and after each file are TOKEN_END, so a token's
// neighbours can always be read, and 0 can stand for "none".
struct code_token {
    struct token token;
    size_t file;    // as source_file counts
    size_t partner; // of a bracket
    size_t parent;  // the innermost bracket that is open here
    size_t body;    // the brace that opens the function which this is in
};

struct variable {
    size_t name, last; // the first and last tokens of "grid[9][9]"
    size_t type;       // the last word of its type
    size_t scope;      // the bracket at whose end it goes out of sight; 0 for a global
    int pointers, dimensions;
    bool is_local; // it is on the stack, and no parameter
    bool is_unset; // a local without an initialiser, or with one that reads it and ends at `last`
};

// Starts as {0}.
struct code {
    const struct source *source;
    struct code_token *tokens; // without the preprocessor's lines, and what they leave out
    size_t count;
    struct variable *variables;
    size_t variable_count;
    struct strings hidden_words; // those that may be compiled, but are not among the tokens
    bool is_partial;             // a file was left out
};

// Reads the headers and the sources named in `built`, or all if that is NULL. A file with unpaired
// brackets is left out.
struct code code_read(const struct source *source, const struct strings *built,
                      const struct build_recipe *recipe);
void code_free(struct code *code);

bool code_is(const struct code *code, size_t at, const char *spelling);
bool code_is_any(const struct code *code, size_t at, const char *const spellings[]);
bool code_is_word(const struct code *code, size_t at);
bool code_is_string(const struct code *code, size_t at);
// Whether a function of one of these names is called here.
bool code_calls(const struct code *code, size_t at, const char *const names[]);
// Whether any token from `first` to `last` has one of these spellings.
bool code_has(const struct code *code, size_t first, size_t last, const char *const spellings[]);
// The tokens from `first` to `last`, on one line.
char *code_text(const struct code *code, size_t first, size_t last);
// The token after this one, or after its partner if it opens a bracket.
size_t code_skip(const struct code *code, size_t at);
// The first token of a call's argument, counted from 0; 0 if there are too few.
size_t code_argument(const struct code *code, size_t call, size_t index);
// The last token before the next comma, semicolon or closing bracket.
size_t code_expression_end(const struct code *code, size_t first);
// The name of the function that a token is in; 0 if there is none.
size_t code_function(const struct code *code, size_t at);
// Whether anything but its own body and its prototypes names this function.
bool code_uses_function(const struct code *code, size_t name, size_t body);
// The first token of a line; 0 if it has none.
size_t code_line_start(const struct code *code, const char *file, int line);
bool code_same_line(const struct code *code, size_t a, size_t b);

// directives.c: Adds the file's tokens that are compiled, until there are too many, and its hidden
// words: those in macros, and in code that may or may not be compiled.
void directives_add_tokens(struct code *code, size_t file, const struct build_recipe *recipe);

// variables.c
void variables_find(struct code *code);
// The variable that this word names; or NULL.
const struct variable *variable_at(const struct code *code, size_t at);
bool variable_is_at(const struct code *code, size_t at, const struct variable *variable);
// The first token after its declaration that names a local variable; 0 if none does.
size_t variable_first_use(const struct code *code, const struct variable *variable);
