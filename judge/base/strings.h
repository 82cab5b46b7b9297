// Lists of strings, and small questions about strings.
#pragma once

#include "base/buffer.h"

// Starts as {0}. Owns its items; a NULL always follows them, as in argv.
struct strings {
    char **items;
    size_t count;
};
#define AUTO_STRINGS AUTO(strings_free)

void strings_free(struct strings *list);
void strings_add(struct strings *list, const char *string);
void strings_take(struct strings *list, char *string);
void strings_add_all(struct strings *list, const struct strings *more);
// Adds the non-empty pieces between any of `separators`.
void strings_split(struct strings *list, const char *string, const char *separators);
void strings_add_words(struct strings *list, const char *const words[]);
// The items as a list that ends with NULL, even if there are none.
const char *const *strings_words(const struct strings *list);
bool strings_contain(const struct strings *list, const char *string);
void strings_sort(struct strings *list);

// A constant list that ends with NULL.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define DIGIT_SET "0123456789"

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
// `words` ends with NULL, as WORDS makes it.
bool is_one_of(const char *word, const char *const words[]);
char *join(const char *const words[], const char *separator);
char *replace_all(const char *string, const char *old, const char *replacement);
// True if the whole string is a decimal integer that fits.
bool parse_integer(const char *string, int64_t *number);
// Whether one word is probably a slip for the other: a few edits apart, case aside.
bool nearly_equal(const char *a, const char *b);
