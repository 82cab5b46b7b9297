// Growable bytes, lists of strings, and small string questions.
#pragma once

#include "base/memory.h"

// Starts as {0}. May hold any bytes; a NUL always follows them.
struct text {
    char *data;
    size_t length, capacity;
};
#define AUTO_TEXT AUTO(text_free)

void text_free(struct text *text);
// Adds `length` bytes that the caller fills in, and returns where they start.
char *text_extend(struct text *text, size_t length);
void text_truncate(struct text *text, size_t length);
void text_add_bytes(struct text *text, const void *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_integer(struct text *text, int64_t number);
__attribute__((format(printf, 2, 3))) void text_printf(struct text *text, const char *format, ...);
// Never NULL.
const char *text_string(const struct text *text);
// Hands the string to the caller and leaves the text empty.
char *text_take(struct text *text);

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
bool strings_contain(const struct strings *list, const char *string);
void strings_sort(struct strings *list);

#define DIGIT_SET "0123456789"

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
// Whether `word` is one of `words`, which are separated by spaces.
bool is_listed(const char *word, const char *words);
char *replace_all(const char *string, const char *old, const char *replacement);
// True if the whole string is a decimal integer that fits.
bool parse_integer(const char *string, int64_t *number);
// Whether one word is probably a slip for the other: a few edits apart, case aside.
bool nearly_equal(const char *a, const char *b);
