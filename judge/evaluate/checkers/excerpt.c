#include "evaluate/checkers/checker.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/utf8.h"

enum {
    MAX_LINES = 20,
    LINES_BEFORE = 5,
    MAX_LINE_BYTES = 160,
    BYTES_BEFORE = 60,
    MAX_QUOTED_BYTES = 60,
};

static void add_repaired(struct buffer *out, const struct buffer *bytes) {
    AUTO_FREE char *repaired = utf8_repair(bytes->data, bytes->length);
    buffer_add(out, repaired);
}

// Appends up to `limit` bytes of the line, in whole characters, and stops before its newline.
static void copy_line(struct blob_reader *reader, int64_t limit, struct buffer *out) {
    AUTO_BUFFER struct buffer bytes = {0};
    for (int byte; (byte = reader_peek(reader)) != EOF && byte != '\n';) {
        if ((int64_t)bytes.length >= limit + (utf8_continues(byte) ? 3 : 0))
            break;
        *buffer_extend(&bytes, 1) = (char)reader_take(reader);
    }
    add_repaired(out, &bytes);
}

static void finish_line(struct blob_reader *reader, struct buffer *out) {
    int byte = reader_take(reader);
    if (byte != EOF && byte != '\n')
        buffer_add(out, ELLIPSIS);
    while (byte != EOF && byte != '\n')
        byte = reader_take(reader);
    if (byte == '\n')
        buffer_add(out, "\n");
}

static void copy_marked_line(struct blob_reader *reader, int64_t offset, struct excerpt *excerpt,
                             struct buffer *out) {
    int64_t start = reader_offset(reader);
    if (offset - start > MAX_LINE_BYTES - BYTES_BEFORE) {
        buffer_add(out, ELLIPSIS);
        reader_start(reader, reader->blob, offset - BYTES_BEFORE);
        while (reader_offset(reader) < offset && utf8_continues(reader_peek(reader)))
            reader_take(reader);
        start = reader_offset(reader);
    }
    copy_line(reader, offset - reader_offset(reader), out);
    excerpt->mark = out->length;
    copy_line(reader, MAX_LINE_BYTES - (offset - start), out);
}

// Sets the line and column of the place, and returns the offset of the excerpt's first line. A
// place inside a character moves back to its start.
static int64_t locate(struct blob text, int64_t *offset, struct excerpt *excerpt) {
    int64_t starts[LINES_BEFORE + 1] = {0}, character_start = 0;
    struct blob_reader reader;
    reader_start(&reader, text, 0);
    excerpt->line = excerpt->column = 1;
    for (int byte; reader_offset(&reader) < *offset && (byte = reader_take(&reader)) != EOF;) {
        if (!utf8_continues(byte)) {
            character_start = reader_offset(&reader) - 1;
            excerpt->column++;
        }
        if (byte == '\n') {
            starts[++excerpt->line % COUNT(starts)] = reader_offset(&reader);
            excerpt->column = 1;
        }
    }
    if (excerpt->column > 1 && utf8_continues(reader_peek(&reader)) &&
        *offset - character_start < 4) {
        *offset = character_start;
        excerpt->column--;
    }
    excerpt->first_line =
        excerpt->line <= MAX_LINES - LINES_BEFORE ? 1 : excerpt->line - LINES_BEFORE;
    return excerpt->first_line == 1 ? 0 : starts[excerpt->first_line % COUNT(starts)];
}

struct excerpt excerpt_at(struct blob text, int64_t offset) {
    struct excerpt excerpt = {0};
    struct blob_reader reader;
    reader_start(&reader, text, locate(text, &offset, &excerpt));
    struct buffer out = {0};
    for (int64_t line = excerpt.first_line; line < excerpt.first_line + MAX_LINES; line++) {
        if (line == excerpt.line)
            copy_marked_line(&reader, offset, &excerpt, &out);
        else
            copy_line(&reader, MAX_LINE_BYTES, &out);
        finish_line(&reader, &out);
    }
    if (reader_peek(&reader) != EOF)
        buffer_add(&out, ELLIPSIS "\n");
    excerpt.text = buffer_take(&out);
    return excerpt;
}

void excerpt_free(struct excerpt *excerpt) {
    free(excerpt->text);
    *excerpt = (struct excerpt){0};
}

char *excerpt_rest_of_line(const struct excerpt *excerpt) {
    const char *mark = excerpt->text + excerpt->mark;
    size_t length = strcspn(mark, "\n");
    while (length && isspace((unsigned char)mark[length - 1]))
        length--;
    return xstrndup(mark, length);
}

// The marked line in quotes; NULL if the text has ended before it.
static char *quote_line(const struct excerpt *excerpt) {
    const char *mark = excerpt->text + excerpt->mark, *start = mark, *end = strchrnul(mark, '\n');
    while (start > excerpt->text && start[-1] != '\n')
        start--;
    if (!*start)
        return NULL;
    const char *from =
        end - start > MAX_QUOTED_BYTES ? mark - MIN(mark - start, MAX_QUOTED_BYTES / 2) : start;
    const char *to = from + MIN(end - from, MAX_QUOTED_BYTES);
    while (from < mark && utf8_continues(*from))
        from++;
    while (utf8_continues(*to))
        to++;
    return xformat("\"%s%.*s%s\"", from > start ? ELLIPSIS : "", (int)(to - from), from,
                   to < end ? ELLIPSIS : "");
}

char *describe_mismatch(const struct comparison *comparison, struct blob expected, struct blob got,
                        struct mismatch mismatch) {
    AUTO_EXCERPT struct excerpt wanted = excerpt_at(expected, mismatch.expected_at);
    AUTO_EXCERPT struct excerpt given = excerpt_at(got, mismatch.got_at);
    bool is_unordered = comparison->order != ORDER_FIXED;
    bool expected_ends = mismatch.expected_at == expected.length,
         got_ends = mismatch.got_at == got.length;
    AUTO_FREE char *wanted_line = is_unordered && expected_ends ? NULL : quote_line(&wanted);
    AUTO_FREE char *given_line = is_unordered && got_ends ? NULL : quote_line(&given);
    if (wanted_line && !got.length)
        return xformat("expected %s, got no output", wanted_line);
    if (is_unordered && given_line)
        return xformat("line %" PRId64
                       ": %s is not among the expected lines, or is there less often",
                       given.line, given_line);
    if (is_unordered && wanted_line)
        return xformat("the line %s is missing", wanted_line);
    if (wanted_line && given_line && equal(wanted_line, given_line) && (expected_ends || got_ends))
        return xformat("line %" PRId64 ": %s", given.line,
                       got_ends ? "the newline at its end is missing"
                                : "it should not end in a newline");
    if (got_ends && wanted.line > given.line && wanted.column == 1)
        return xformat("line %" PRId64 ": expected %s, got the end of the output", wanted.line,
                       wanted_line ? wanted_line : "more");
    return xformat("line %" PRId64 ": expected %s, got %s", given.line,
                   wanted_line && !(expected_ends && given.line > wanted.line)
                       ? wanted_line
                       : "the end of the output",
                   given_line ? given_line : "the end of the output");
}

static char *name_byte(struct blob bytes, int64_t offset) {
    struct blob_reader reader;
    reader_start(&reader, bytes, offset);
    int byte = reader_peek(&reader);
    return byte == EOF ? xstrdup("no more") : xformat("0x%02x", byte);
}

char *describe_bytes(struct blob expected, struct blob got, struct mismatch mismatch) {
    AUTO_FREE char *wanted = name_byte(expected, mismatch.expected_at);
    AUTO_FREE char *given = name_byte(got, mismatch.got_at);
    return xformat("byte %" PRId64 ": expected %s, got %s", mismatch.got_at + 1, wanted, given);
}

struct excerpt hex_excerpt_at(struct blob bytes, int64_t offset) {
    int64_t row = offset / BYTES_A_ROW, first_row = MAX(row - 1, 0);
    struct excerpt excerpt = {
        .first_line = first_row + 1, .line = row + 1, .column = offset % BYTES_A_ROW + 1};
    struct blob_reader reader;
    reader_start(&reader, blob_part(bytes, 0, (row + 2) * BYTES_A_ROW), first_row * BYTES_A_ROW);
    struct buffer out = {0};
    for (int64_t at = first_row * BYTES_A_ROW;; at++) {
        if (at == offset)
            excerpt.mark = out.length;
        int byte = reader_take(&reader);
        if (byte == EOF)
            break;
        buffer_printf(&out, "%02x%c", byte, (at + 1) % BYTES_A_ROW ? ' ' : '\n');
    }
    excerpt.text = buffer_take(&out);
    return excerpt;
}
