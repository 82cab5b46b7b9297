// Compares two texts in order, word by word, with the white space between the words.
#pragma once

#include "base/blob.h"
#include "problem/comparison.h"

// Where two texts first differ in a way that counts, as offsets into each.
struct mismatch {
    bool found;
    int64_t expected_at, got_at;
};

// Longer words are never read as numbers.
#define MAX_NUMBER_BYTES 400

// The comparison's order is ignored. False, with errno, only if a text cannot be read.
bool compare_in_order(const struct comparison *comparison, struct blob expected, struct blob got,
                      struct mismatch *mismatch);
// Takes the next byte or, where case is ignored, the next character in lower case.
int32_t take_folded(struct blob_reader *reader, enum ignored_case ignores_case);
// True for a finite decimal number, such as -3, .5 or 2e-7, and not for nan, inf or 0x10.
bool parse_decimal(const char *word, size_t length, double *number);
