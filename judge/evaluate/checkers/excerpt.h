// The part of a text around one place in it, short enough to read.
#pragma once

#include "evaluate/checkers/words.h"

// Stands where a part of the text was left out.
#define ELLIPSIS "…"

// Starts as {0}.
struct excerpt {
    char *text;           // valid UTF-8, in whole lines of which the long ones are cut
    size_t mark;          // the offset in `text` of the place
    int64_t first_line;   // the number of its first line, from 1
    int64_t line, column; // of the place, from 1; the column counts characters
};
#define AUTO_EXCERPT AUTO(excerpt_free)

// A short text is taken whole. What cannot be read is left out.
struct excerpt excerpt_at(struct blob text, int64_t offset);
void excerpt_free(struct excerpt *excerpt);
// One line, such as: line 3: expected "Fizz", got "3"
char *describe_mismatch(const struct comparison *comparison, struct blob expected, struct blob got,
                        struct mismatch mismatch);
// The same for bytes that are no text, such as: byte 5: expected 0x0d, got 0x0a
char *describe_bytes(struct blob expected, struct blob got);
