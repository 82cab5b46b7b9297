// How a wrong output differs from the expected one, where it differs in only one respect.
#pragma once

#include "evaluate/checkers/text.h"

enum difference_kind {
    DIFFERENCE_CONTENT,
    DIFFERENCE_WHITESPACE,
    DIFFERENCE_CASE,
    DIFFERENCE_NUMBER_FORMAT,
    DIFFERENCE_EXTRA_TEXT,
};

struct difference_words {
    const char *id;
    const char *mistake, *hint; // NULL for DIFFERENCE_CONTENT
};

// For texts that `comparison` finds different.
enum difference_kind classify_difference(const struct comparison *comparison, struct blob expected,
                                         struct blob got);
const struct difference_words *difference_words(enum difference_kind kind);
