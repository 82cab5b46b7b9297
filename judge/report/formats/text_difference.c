#include "report/formats/formats.h"

#include <stdio.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "report/report.h"

enum {
    INPUT_LINES = 8,
    MIN_COLUMN = 12,
    MAX_COLUMN = 32,
    // How much of a long line is shown from its first difference on.
    WIDTH_FROM_MARK = 12,
};
#define END_OF_TEXT "(end)"

static int width_of(const char *text, size_t length) {
    int width = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += utf8_next(text + at, length - at, &code);
        width += code == UTF8_INVALID ? 1 : utf8proc_charwidth((int32_t)code);
    }
    return width;
}

static int member_width(const json_t *line, const char *key) {
    return width_of(member_string(line, key), strlen(member_string(line, key)));
}

static const char *mark_of(const json_t *line) {
    return json_is_true(json_object_get(line, "end")) ? END_OF_TEXT : member_string(line, "mark");
}

static int line_width(const json_t *line) {
    return member_width(line, "before") + width_of(mark_of(line), strlen(mark_of(line))) +
           member_width(line, "after");
}

// Writes as much of the text as fits, and returns the room that is left.
static int write_fitted(const struct terminal *terminal, enum style style, const char *text,
                        int room) {
    size_t length = strlen(text);
    bool is_cut = width_of(text, length) > room;
    while (length && (width_of(text, length) + is_cut > room || utf8_continues(text[length])))
        length--;
    if (room > 0 && *text)
        terminal_write(terminal, style, "%.*s%s", (int)length, text, is_cut ? "…" : "");
    return MAX(0, room - width_of(text, length) - is_cut);
}

// Returns the column of the mark.
static int write_line(const struct terminal *terminal, const json_t *line, enum style style,
                      int column, bool pads) {
    int room = column;
    const char *before = member_string(line, "before");
    if (*mark_of(line) && line_width(line) > column &&
        member_width(line, "before") > column - WIDTH_FROM_MARK) {
        while (width_of(before, strlen(before)) >= column - WIDTH_FROM_MARK ||
               utf8_continues(*before))
            before++;
        room = write_fitted(terminal, STYLE_PLAIN, "…", room);
    }
    room = write_fitted(terminal, STYLE_PLAIN, before, room);
    int mark_column = column - room;
    room = write_fitted(terminal, style, mark_of(line), room);
    room = write_fitted(terminal, style, member_string(line, "after"), room);
    if (pads)
        terminal_write(terminal, STYLE_PLAIN, "%*s", room, "");
    return mark_column;
}

static void write_number(const struct terminal *terminal, const json_t *line, int digits) {
    if (json_is_object(line))
        terminal_write(terminal, STYLE_FAINT, "  %*.0f | ", digits, member_number(line, "number"));
    else
        terminal_write(terminal, STYLE_PLAIN, "  %*s   ", digits, "");
}

static void write_row(const struct terminal *terminal, const json_t *row, int digits, int column) {
    const json_t *expected = json_object_get(row, "expected"), *got = json_object_get(row, "got");
    write_number(terminal, expected, digits);
    int left = write_line(terminal, expected, STYLE_GOOD, column, json_is_object(got));
    if (json_is_object(got))
        write_number(terminal, got, digits);
    int right = write_line(terminal, got, STYLE_BAD, MAX_COLUMN, false);
    terminal_newline(terminal);
    if (!json_is_true(json_object_get(row, "differs")))
        return;
    int margin = digits + (int)strlen("   | ");
    terminal_write(terminal, STYLE_GOOD, "%*s", margin + left + 1, "^");
    terminal_write(terminal, STYLE_BAD, "%*s", column - left + margin + right, "^");
    terminal_newline(terminal);
}

void write_text_difference(const struct terminal *terminal, const json_t *explanation) {
    json_auto_t *rows = side_by_side(explanation);
    if (!json_array_size(rows))
        return;
    int column = MIN_COLUMN, digits = 1;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *expected = json_object_get(json_array_get(rows, i), "expected");
        const json_t *got = json_object_get(json_array_get(rows, i), "got");
        column = MAX(column, MIN(line_width(expected) + 2, MAX_COLUMN));
        digits = MAX(
            digits, snprintf(NULL, 0, "%.0f",
                             MAX(member_number(expected, "number"), member_number(got, "number"))));
    }
    terminal_newline(terminal);
    const json_t *difference = json_object_get(explanation, "difference");
    const char *file = member_string(difference, "file");
    if (*file)
        terminal_paragraph(terminal, "In the file", file);
    if (json_object_get(difference, "stream"))
        terminal_paragraph(terminal, "On standard error:", "");
    terminal_write(terminal, STYLE_BOLD, "  %*s   %-*s  %*s   %s", digits, "", column, "expected",
                   digits, "", "got");
    terminal_newline(terminal);
    for (size_t i = 0; i < json_array_size(rows); i++)
        write_row(terminal, json_array_get(rows, i), digits, column);
    AUTO_FREE char *legend = side_by_side_legend(rows);
    if (*legend) {
        terminal_write(terminal, STYLE_FAINT, "  (%s)", legend);
        terminal_newline(terminal);
    }
}

#define COMMAND_LINES 30

void write_text_input(const struct terminal *terminal, const json_t *explanation) {
    const char *input = member_string(explanation, "input_text");
    const json_t *arguments = json_object_get(explanation, "arguments");
    const char *command = member_string(explanation, "command");
    const char *before = member_string(explanation, "command_before");
    terminal_newline(terminal);
    if (*command) {
        terminal_paragraph(terminal, "It fails on this command:", "");
        terminal_quote(terminal, command, COMMAND_LINES);
    }
    if (*before) {
        terminal_paragraph(terminal, "Before it, this was run:", "");
        terminal_quote(terminal, before, COMMAND_LINES);
    }
    if (arguments) {
        AUTO_BUFFER struct buffer spelling = {0};
        buffer_add_json(&spelling, arguments);
        terminal_paragraph(terminal, "It fails with the arguments", spelling.data);
    }
    if (*input)
        terminal_paragraph(terminal, arguments ? "and this input:" : "It fails on this input:", "");
    else if (!arguments && !*command && !json_object_get(explanation, "files"))
        terminal_paragraph(terminal, "It fails on a case with no input.", "");
    terminal_quote(terminal, input, INPUT_LINES);
    if (json_object_get(explanation, "environment")) {
        AUTO_BUFFER struct buffer spelling = {0};
        buffer_add_json(&spelling, json_object_get(explanation, "environment"));
        terminal_paragraph(terminal, "Its environment has:", spelling.data);
    }
    const json_t *files = json_object_get(explanation, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        AUTO_FREE char *title =
            json_object_get(file, "bytes")
                ? xformat("Its folder holds %s, a binary file of %.0f bytes that starts:",
                          member_string(file, "name"), member_number(file, "bytes"))
                : xformat("Its folder holds %s:", member_string(file, "name"));
        terminal_paragraph(terminal, title, "");
        terminal_quote(terminal, member_string(file, "text"), INPUT_LINES);
    }
}
