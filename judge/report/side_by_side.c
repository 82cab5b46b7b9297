#include "report/report.h"

#include <utf8proc.h>

#include "base/utf8.h"
#include "evaluate/checkers/checker.h"

enum {
    LINES_AROUND = 3
};

static const struct sign {
    uint32_t code;
    const char *sign, *meaning;
} signs[] = {
    {.code = ' ', .sign = "·", .meaning = "a space"},
    {.code = '\t', .sign = "→", .meaning = "a tab"},
    {.code = '\r', .sign = "␍", .meaning = "a carriage return"},
    {.code = '\n', .sign = "⏎", .meaning = "the end of a line"},
    {.code = 0xFFFD, .sign = "\uFFFD", .meaning = "a NUL or a byte that is not UTF-8"},
};

static bool is_invisible(uint32_t code) {
    utf8proc_category_t category = utf8proc_category((int32_t)code);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF;
}

// Spaces and newlines are plain enough on a line that is right.
static json_t *make_visible(const char *start, const char *end, bool shows_all) {
    AUTO_BUFFER struct buffer out = {0};
    for (size_t size; start < end; start += size) {
        uint32_t code;
        size = utf8_next(start, end - start, &code);
        const struct sign *sign = signs;
        while (sign < signs + COUNT(signs) && sign->code != code)
            sign++;
        if (!shows_all && (code == ' ' || code == '\n' || code == '\r'))
            buffer_add(&out, code == ' ' ? " " : "");
        else if (sign < signs + COUNT(signs))
            buffer_add(&out, sign->sign);
        else if (code != UTF8_INVALID && is_invisible(code))
            buffer_printf(&out, code < 0x80 ? "\\x%02x" : "\\u%04x", code);
        else
            buffer_add_bytes(&out, start, size);
    }
    return string_to_json(buffer_string(&out));
}

static json_t *line_to_json(json_int_t number, const char *start, const char *end,
                            const char *mark) {
    json_t *line = json_pack("{sI}", "number", number);
    put(line, "before", make_visible(start, mark ? mark : end, mark));
    if (!mark)
        return line;
    uint32_t code;
    const char *after = mark + (mark < end ? utf8_next(mark, end - mark, &code) : 0);
    put(line, "mark", make_visible(mark, after, true));
    put(line, "after", make_visible(after, end, true));
    put(line, "end", json_boolean(mark == end));
    return line;
}

// Its number is that of its first byte.
static json_t *hex_row_to_json(json_int_t row, const char *start, const char *end,
                               const char *mark) {
    end -= end > start && end[-1] == '\n';
    json_t *line = json_pack("{sI ss% sb}", "number", (row - 1) * BYTES_A_ROW + 1, "before", start,
                             (size_t)((mark ? mark : end) - start), "is_hex", true);
    if (!mark)
        return line;
    const char *after = mark + MIN(2, end - mark);
    put(line, "mark", json_stringn(mark, after - mark));
    put(line, "after", json_stringn(after, end - after));
    put(line, "end", json_boolean(mark == end));
    return line;
}

// Returns the lines, and sets `marked` to the index of the one with the difference.
static json_t *split_lines(const char *text, const json_t *place, bool is_hex, size_t *marked) {
    const char *mark = text + MIN((size_t)member_number(place, "offset"), strlen(text));
    json_t *lines = json_array();
    for (const char *start = text; *start || mark;) {
        const char *newline = strchrnul(start, '\n'), *end = newline + (*newline == '\n');
        bool has_mark = mark && mark <= newline;
        if (has_mark)
            *marked = json_array_size(lines);
        json_int_t number =
            (json_int_t)member_number(place, "first_line") + (json_int_t)json_array_size(lines);
        json_array_append_new(lines, (is_hex ? hex_row_to_json : line_to_json)(
                                         number, start, end, has_mark ? mark : NULL));
        mark = has_mark ? NULL : mark;
        start = end;
    }
    return lines;
}

json_t *side_by_side(const json_t *explanation) {
    const json_t *difference = json_object_get(explanation, "difference");
    json_t *rows = json_array();
    if (!difference)
        return rows;
    bool is_hex = json_object_get(difference, "byte");
    size_t expected_at = 0, got_at = 0;
    json_auto_t *expected =
        split_lines(member_string(explanation, "expected_text"),
                    json_object_get(difference, "expected"), is_hex, &expected_at);
    json_auto_t *got = split_lines(member_string(explanation, "got_text"),
                                   json_object_get(difference, "got"), is_hex, &got_at);
    for (int step = -LINES_AROUND; step <= LINES_AROUND; step++) {
        // An index before the first line wraps round, and finds nothing.
        json_t *left = json_array_get(expected, expected_at + step),
               *right = json_array_get(got, got_at + step);
        if (left || right)
            json_array_append_new(rows, json_pack("{sO? sO? sb}", "expected", left, "got", right,
                                                  "differs", step == 0));
    }
    return rows;
}

char *side_by_side_legend(const json_t *rows) {
    if (json_object_get(json_object_get(json_array_get(rows, 0), "got"), "is_hex"))
        return xstrdup("bytes in hexadecimal; a row has the number of its first byte, from 1");
    AUTO_FREE char *all = json_dumps(rows, 0);
    struct buffer legend = {0};
    for (const struct sign *sign = signs; all && sign < signs + COUNT(signs); sign++)
        if (strstr(all, sign->sign))
            buffer_printf(&legend, "%s%s is %s", legend.length ? ", " : "", sign->sign,
                          sign->meaning);
    return buffer_take(&legend);
}
