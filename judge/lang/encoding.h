// Source files as students save them. No code page is guessed: a file that is neither UTF-8 nor
// UTF-16, and whose encoding nothing names, keeps its bytes.
#pragma once

#include "base/strings.h"

// What decoding found. Lines count from 1, and 0 means none.
struct source_decoding {
    const char *not_text; // what the file is instead, as in "a PDF document"; or NULL
    int ambiguous_line;   // the first whose meaning as C depends on the unknown encoding
    int raw_string_line;  // the first with a string in the unknown encoding
};

// Appends the text with \n line ends, and a note on each thing that had to be changed. Lines keep
// their numbers. Only text with C's tokens, `is_c_like`, has its spaces and comments repaired.
struct source_decoding decode_source(const char *bytes, size_t length, bool is_c_like,
                                     struct buffer *text, struct strings *notes);
