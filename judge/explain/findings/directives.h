// Follows #if and its kin, so that code which is not compiled is never blamed. It knows numbers,
// names, `defined`, `!`, `&&` and `||`. Code under any other condition is left out too.
#pragma once

#include "lang/native/lexer.h"
#include "lang/recipe.h"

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
#define AUTO_DIRECTIVES AUTO(directives_free)

// `hidden_words` receives the words in macros, and in code that may or may not be compiled.
struct directives directives_start(const struct source *source, size_t file,
                                   const struct build_recipe *recipe, struct strings *hidden_words);
// The next token that is compiled.
struct token directives_next(struct directives *directives);
void directives_free(struct directives *directives);
