#include "evaluate/checkers/checker.h"

#include <ctype.h>
#include <math.h>
#include <utf8proc.h>

#include "base/utf8.h"

// Keeps an invalid byte from passing for the character with the same number.
#define INVALID_BYTE_BASE 0x110000
#define MAX_CHARACTER_BYTES 4

struct text_pair {
    const struct comparison *comparison;
    struct blob_reader expected, got;
    struct mismatch mismatch;
};

static bool is_blank(int byte) {
    return byte != '\n' && isspace(byte);
}

static bool is_in_word(int byte) {
    return byte != EOF && !isspace(byte);
}

static struct mismatch here(const struct text_pair *pair) {
    return (struct mismatch){.found = true,
                             .expected_at = reader_offset(&pair->expected),
                             .got_at = reader_offset(&pair->got)};
}

int32_t take_folded(struct blob_reader *reader, enum ignored_case ignores_case) {
    if (!ignores_case)
        return reader_take(reader);
    if (reader_peek(reader) < 0x80 || ignores_case == IGNORES_ASCII_CASE)
        return tolower(reader_take(reader));
    if (reader->end - reader->next < MAX_CHARACTER_BYTES)
        reader_refill(reader);
    uint32_t code;
    reader->next += utf8_next((const char *)reader->next, reader->end - reader->next, &code);
    return code == UTF8_INVALID ? INVALID_BYTE_BASE + reader->next[-1]
                                : utf8proc_tolower((int32_t)code);
}

bool parse_decimal(const char *word, size_t length, double *number) {
    char copy[MAX_NUMBER_BYTES + 1], *end;
    if (!length || length > MAX_NUMBER_BYTES)
        return false;
    memcpy(copy, word, length);
    copy[length] = '\0';
    if (strspn(copy, DIGIT_SET "+-.eE") != length)
        return false;
    *number = strtod(copy, &end);
    return !*end && isfinite(*number);
}

// The start of a word, which is all that a number needs.
struct word {
    char bytes[MAX_NUMBER_BYTES + 1];
    size_t length;
};

// Returns EOF at the end of the word.
static int32_t take_letter(struct blob_reader *reader, enum ignored_case ignores_case,
                           struct word *word) {
    int byte = reader_peek(reader);
    if (!is_in_word(byte))
        return EOF;
    if (word->length < sizeof word->bytes)
        word->bytes[word->length++] = (char)byte;
    return take_folded(reader, ignores_case);
}

static bool is_within_tolerance(const struct comparison *comparison, const struct word *expected,
                                const struct word *got) {
    double wanted, given;
    if (!parse_decimal(expected->bytes, expected->length, &wanted) ||
        !parse_decimal(got->bytes, got->length, &given))
        return false;
    bool is_integer = true;
    for (size_t i = 1; i < expected->length; i++)
        is_integer &= isdigit((unsigned char)expected->bytes[i]) != 0;
    if (is_integer && expected->bytes[0] != '.' && !comparison->tolerates_integers)
        return false;
    double allowed =
        MAX(comparison->absolute_tolerance, comparison->relative_tolerance * fabs(wanted));
    // Binary fractions make 0.51 - 0.5 a little more than 0.01.
    return fabs(given - wanted) <= allowed * (1 + 1e-9);
}

static void compare_words(struct text_pair *pair) {
    const struct comparison *comparison = pair->comparison;
    struct word expected, got;
    expected.length = got.length = 0;
    struct mismatch first = {0};
    for (int32_t a = 0, b = 0; a != EOF || b != EOF;) {
        struct mismatch place = here(pair);
        a = take_letter(&pair->expected, comparison->ignores_case, &expected);
        b = take_letter(&pair->got, comparison->ignores_case, &got);
        if (a != b && !first.found)
            first = place;
    }
    if (first.found &&
        !(comparison->has_tolerance && is_within_tolerance(comparison, &expected, &got)))
        pair->mismatch = first;
}

// Returns the next byte after the white space.
static int skip_space(struct blob_reader *reader, bool passes_lines) {
    while (passes_lines ? isspace(reader_peek(reader)) : is_blank(reader_peek(reader)))
        reader_take(reader);
    return reader_peek(reader);
}

static void skip_same_space(struct text_pair *pair) {
    while (isspace(reader_peek(&pair->expected)) &&
           reader_peek(&pair->expected) == reader_peek(&pair->got)) {
        reader_take(&pair->expected);
        reader_take(&pair->got);
    }
}

// For COMPARE_LINES. White space that differs is forgiven where a line or the text ends after it.
static void compare_space_by_lines(struct text_pair *pair) {
    for (;;) {
        skip_same_space(pair);
        if (!isspace(reader_peek(&pair->expected)) && !isspace(reader_peek(&pair->got)))
            return;
        struct mismatch place = here(pair);
        int a = skip_space(&pair->expected, false), b = skip_space(&pair->got, false);
        if (a == '\n' && b == '\n')
            continue;
        bool expected_ends = !is_in_word(a) && skip_space(&pair->expected, true) == EOF;
        bool got_ends = !is_in_word(b) && skip_space(&pair->got, true) == EOF;
        // Where one text has more lines, those lines are the difference.
        if (!is_in_word(a) && !is_in_word(b))
            place = here(pair);
        if (!expected_ends || !got_ends)
            pair->mismatch = place;
        return;
    }
}

static void compare_space(struct text_pair *pair) {
    switch (pair->comparison->mode) {
    case COMPARE_CONTAINS:
    case COMPARE_REGEX:
    case COMPARE_LINES:
        compare_space_by_lines(pair);
        break;
    case COMPARE_TOKENS:
        skip_space(&pair->expected, true);
        skip_space(&pair->got, true);
        break;
    case COMPARE_EXACT:
        skip_same_space(pair);
        if (isspace(reader_peek(&pair->expected)) || isspace(reader_peek(&pair->got)))
            pair->mismatch = here(pair);
        break;
    }
}

// Most right answers are the very same bytes, and memcmp passes over those far faster. Returns the
// length of the whole lines that the texts share.
static int64_t skip_same_blocks(struct text_pair *pair) {
    struct blob_reader *a = &pair->expected, *b = &pair->got;
    int64_t shared = 0;
    while (reader_peek(a) != EOF && reader_peek(b) != EOF) {
        size_t length = MIN(a->end - a->next, b->end - b->next);
        if (memcmp(a->next, b->next, length) != 0)
            break;
        const unsigned char *newline = memrchr(a->next, '\n', length);
        if (newline)
            shared = reader_offset(a) + (newline + 1 - a->next);
        a->next += length;
        b->next += length;
    }
    return shared;
}

bool compare_in_order(const struct comparison *comparison, struct blob expected, struct blob got,
                      struct mismatch *mismatch) {
    struct text_pair pair;
    pair.comparison = comparison;
    pair.mismatch = (struct mismatch){0};
    reader_start(&pair.expected, expected, 0);
    reader_start(&pair.got, got, 0);
    int64_t shared = skip_same_blocks(&pair);
    reader_start(&pair.expected, expected, shared);
    reader_start(&pair.got, got, shared);
    while (!pair.mismatch.found &&
           (reader_peek(&pair.expected) != EOF || reader_peek(&pair.got) != EOF)) {
        compare_space(&pair);
        if (!pair.mismatch.found)
            compare_words(&pair);
    }
    *mismatch = pair.mismatch;
    return !pair.expected.failed && !pair.got.failed;
}
