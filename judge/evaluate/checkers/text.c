// In any order, each text becomes a sorted list of its lines' hashes, and the lists are compared.
// A long text is taken in several passes, each for one share of the hashes, to bound the memory.
#include "evaluate/checkers/checker.h"

#include <ctype.h>

#define BYTES_A_PASS (2 * MIB)
#define MAX_PASSES 64

enum text_unit {
    UNIT_LINE,
    UNIT_WORD,
};

// A line, or a word of a line.
struct piece {
    uint64_t hash; // leaves out what does not count, and numbers where there is a tolerance
    double sum;    // of those numbers, so that pieces which may match sort side by side
    uint32_t offset, length;
};

struct pieces {
    struct piece *items;
    size_t count;
};

static void pieces_free(struct pieces *pieces) {
    free(pieces->items);
}

static uint64_t mix(uint64_t hash, uint64_t more) {
    return random_next(&(struct random){hash * 31 + more});
}

static struct piece take_word(const struct comparison *comparison, struct blob_reader *reader) {
    struct piece word = {.hash = 1, .offset = reader_offset(reader)};
    char start[MAX_NUMBER_BYTES + 1];
    size_t kept = 0;
    for (int byte; (byte = reader_peek(reader)) != EOF && !isspace(byte);) {
        if (kept < sizeof start)
            start[kept++] = (char)byte;
        word.hash = mix(word.hash, take_folded(reader, comparison->ignores_case));
    }
    double number;
    if (comparison->has_tolerance && parse_decimal(start, kept, &number))
        word = (struct piece){.hash = 2, .sum = number, .offset = word.offset};
    word.length = reader_offset(reader) - word.offset;
    return word;
}

// A blank line has the hash 0, unless white space counts in full.
static struct piece take_line(const struct comparison *comparison, struct blob_reader *reader) {
    struct piece line = {.offset = reader_offset(reader)};
    bool is_nested = comparison->order == ORDER_ANY_NESTED;
    uint64_t space = 0; // the hash of the white space since the last word
    for (int byte = 0; byte != '\n' && (byte = reader_peek(reader)) != EOF;) {
        if (isspace(byte)) {
            space = mix(space, reader_take(reader));
            continue;
        }
        struct piece word = take_word(comparison, reader);
        if (is_nested)
            line.hash += mix(word.hash, 0);
        else
            line.hash =
                mix(mix(line.hash, comparison->mode == COMPARE_TOKENS ? 0 : space), word.hash);
        line.sum += word.sum;
        space = 0;
    }
    if (comparison->mode == COMPARE_EXACT && !is_nested)
        line.hash = mix(line.hash, space);
    line.length = reader_offset(reader) - line.offset;
    return line;
}

// A stream of the pieces that count.
struct splitter {
    const struct comparison *comparison;
    enum text_unit unit;
    struct blob_reader reader;
};

// Blank lines at the end never count, outside COMPARE_EXACT.
static bool start_splitting(struct splitter *splitter, const struct comparison *comparison,
                            enum text_unit unit, struct blob text) {
    splitter->comparison = comparison;
    splitter->unit = unit;
    for (bool trims = comparison->mode != COMPARE_EXACT; trims && text.length;) {
        AUTO_BUFFER struct buffer end = {0};
        if (!blob_read(blob_from(text, MAX(text.length - 4 * KIB, 0)), &end))
            return false;
        for (; end.length && isspace((unsigned char)end.data[end.length - 1]); end.length--)
            text.length--;
        trims = !end.length;
    }
    reader_start(&splitter->reader, text, 0);
    return true;
}

static bool next_piece(struct splitter *splitter, struct piece *piece) {
    const struct comparison *comparison = splitter->comparison;
    struct blob_reader *reader = &splitter->reader;
    while (splitter->unit == UNIT_WORD && isspace(reader_peek(reader)))
        reader_take(reader);
    while (reader_peek(reader) != EOF) {
        *piece = (splitter->unit == UNIT_WORD ? take_word : take_line)(comparison, reader);
        if (piece->hash || comparison->mode != COMPARE_TOKENS)
            return true;
    }
    return false;
}

static int compare_pieces(const void *first, const void *second) {
    const struct piece *a = first, *b = second;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    if (a->sum != b->sum)
        return a->sum < b->sum ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

struct line_matching {
    const struct comparison *comparison;
    enum text_unit unit;
    struct blob expected, got;
    uint64_t pass, passes;
    struct mismatch mismatch; // the first piece of each text that has no partner, or its end
};

static bool list_pieces(const struct line_matching *matching, struct blob text,
                        struct pieces *pieces) {
    struct splitter splitter;
    if (!start_splitting(&splitter, matching->comparison, matching->unit, text))
        return false;
    for (struct piece piece; next_piece(&splitter, &piece);)
        if (piece.hash % matching->passes == matching->pass)
            *PUSH(pieces->items, pieces->count) = piece;
    if (pieces->count)
        qsort(pieces->items, pieces->count, sizeof *pieces->items, compare_pieces);
    return !splitter.reader.failed;
}

static bool compare_in_any_order(const struct comparison *comparison, enum text_unit unit,
                                 struct blob expected, struct blob got, struct mismatch *mismatch);

// For pieces with the same hash.
static bool are_partners(const struct line_matching *matching, struct piece wanted,
                         struct piece given, bool *match) {
    const struct comparison *comparison = matching->comparison;
    struct blob expected = blob_part(matching->expected, wanted.offset, wanted.length);
    struct blob got = blob_part(matching->got, given.offset, given.length);
    struct mismatch mismatch = {0};
    bool read = true;
    if (comparison->has_tolerance && matching->unit == UNIT_LINE &&
        comparison->order == ORDER_ANY_NESTED)
        read = compare_in_any_order(comparison, UNIT_WORD, expected, got, &mismatch);
    else if (comparison->has_tolerance)
        read = compare_in_order(comparison, expected, got, &mismatch);
    *match = !mismatch.found;
    return read;
}

// Moves the partner of `wanted` to the front of `rest`, if it has one there.
static bool find_partner(const struct line_matching *matching, struct piece wanted,
                         struct piece rest[], size_t count, bool *found) {
    *found = false;
    for (size_t i = 0; i < count && rest[i].hash == wanted.hash && !*found; i++) {
        struct piece given = rest[i];
        if (!are_partners(matching, wanted, given, found))
            return false;
        if (*found) {
            memmove(rest + 1, rest, i * sizeof *rest);
            rest[0] = given;
        }
    }
    return true;
}

static void note_unmatched(struct line_matching *matching, int64_t *first, struct piece piece) {
    matching->mismatch.found = true;
    *first = MIN(*first, piece.offset);
}

static bool match_pass(struct line_matching *matching) {
    AUTO(pieces_free) struct pieces expected = {0}, got = {0};
    if (!list_pieces(matching, matching->expected, &expected) ||
        !list_pieces(matching, matching->got, &got))
        return false;
    struct mismatch *mismatch = &matching->mismatch;
    size_t next = 0;
    for (size_t i = 0; i < expected.count; i++) {
        struct piece wanted = expected.items[i];
        for (; next < got.count && got.items[next].hash < wanted.hash; next++)
            note_unmatched(matching, &mismatch->got_at, got.items[next]);
        bool found = false;
        if (next < got.count &&
            !find_partner(matching, wanted, got.items + next, got.count - next, &found))
            return false;
        next += found;
        if (found)
            continue;
        note_unmatched(matching, &mismatch->expected_at, wanted);
        // Each further search in vain would try every piece again.
        if (matching->comparison->has_tolerance && next < got.count &&
            got.items[next].hash == wanted.hash) {
            note_unmatched(matching, &mismatch->got_at, got.items[next]);
            return true;
        }
    }
    for (; next < got.count; next++)
        note_unmatched(matching, &mismatch->got_at, got.items[next]);
    return true;
}

static bool compare_in_any_order(const struct comparison *comparison, enum text_unit unit,
                                 struct blob expected, struct blob got, struct mismatch *mismatch) {
    struct line_matching matching = {
        .comparison = comparison,
        .unit = unit,
        .expected = expected,
        .got = got,
        .passes = MIN(1 + MAX(expected.length, got.length) / BYTES_A_PASS, MAX_PASSES),
        .mismatch = {.expected_at = expected.length, .got_at = got.length}};
    for (; matching.pass < matching.passes && !matching.mismatch.found; matching.pass++)
        if (!match_pass(&matching))
            return false;
    *mismatch = matching.mismatch;
    return true;
}

bool hash_text(const struct comparison *comparison, struct blob text, uint64_t *hash) {
    struct comparison strict = *comparison;
    strict.has_tolerance = false;
    bool by_words = strict.mode == COMPARE_TOKENS && strict.order == ORDER_FIXED;
    struct splitter splitter;
    if (!start_splitting(&splitter, &strict, by_words ? UNIT_WORD : UNIT_LINE, text))
        return false;
    *hash = 0;
    for (struct piece piece; next_piece(&splitter, &piece);)
        *hash = strict.order == ORDER_FIXED ? mix(*hash, piece.hash) : *hash + mix(piece.hash, 1);
    return !splitter.reader.failed;
}

bool compare_text(const struct comparison *comparison, struct blob expected, struct blob got,
                  struct mismatch *mismatch) {
    if (comparison->order == ORDER_FIXED)
        return compare_in_order(comparison, expected, got, mismatch);
    // One pass over each text settles most right answers.
    uint64_t expected_hash, got_hash;
    if (!hash_text(comparison, expected, &expected_hash) || !hash_text(comparison, got, &got_hash))
        return false;
    *mismatch = (struct mismatch){0};
    return expected_hash == got_hash ||
           compare_in_any_order(comparison, UNIT_LINE, expected, got, mismatch);
}
