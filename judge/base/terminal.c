#include "base/terminal.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

enum {
    SCREEN_WIDTH = 79,
    MAX_QUOTED_LINE = 240
};

void terminal_write(const struct terminal *terminal, enum style style, const char *format, ...) {
    static const char *const codes[] = {"0", "1", "2", "1;32", "1;31", "1;36"};
    char raw[4 * KIB];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    AUTO_FREE char *safe = utf8_printable(raw, false);
    if (terminal->colour && style != STYLE_PLAIN)
        buffer_printf(terminal->out, "\033[%sm%s\033[0m", codes[style], safe);
    else
        buffer_add(terminal->out, safe);
}

void terminal_newline(const struct terminal *terminal) {
    buffer_add(terminal->out, "\n");
}

// A run of spaces may be what a quoted line is about, so it is kept, and no line breaks there.
static size_t word_length(const char *text) {
    size_t length = strcspn(text, " ");
    for (size_t gap; (gap = strspn(text + length, " ")) > 1 && text[length + gap];)
        length += gap + strcspn(text + length + gap, " ");
    return length;
}

void terminal_paragraph(const struct terminal *terminal, const char *label, const char *sentence) {
    size_t indent = strlen(label), column = indent;
    terminal_write(terminal, STYLE_BOLD, "%s", label);
    for (const char *word = sentence; *(word += strspn(word, " "));) {
        size_t length = word_length(word);
        if (column > indent && column + 1 + length > SCREEN_WIDTH) {
            terminal_newline(terminal);
            terminal_write(terminal, STYLE_PLAIN, "%*s", (int)(column = indent), "");
        }
        terminal_write(terminal, STYLE_PLAIN, "%s%.*s", column ? " " : "", (int)length, word);
        column += 1 + length;
        word += length;
    }
    terminal_newline(terminal);
}

void terminal_quote(const struct terminal *terminal, const char *log, size_t max_lines) {
    AUTO_FREE char *spaced = replace_all(log, "\t", "    ");
    AUTO_STRINGS struct strings lines = {0};
    for (const char *line = spaced; *line;) {
        size_t length = strcspn(line, "\n");
        strings_take(&lines, xstrndup(line, length));
        line += length + (line[length] == '\n');
    }
    for (size_t i = 0; i < MIN(lines.count, max_lines); i++) {
        terminal_write(terminal, STYLE_FAINT, "  | ");
        terminal_write(terminal, STYLE_PLAIN, "%.*s", MAX_QUOTED_LINE, lines.items[i]);
        terminal_newline(terminal);
    }
    if (lines.count > max_lines) {
        // A text that ends in an ellipsis was cut before, so its true length is not known.
        if (ends_with(log, "…\n"))
            terminal_write(terminal, STYLE_FAINT, "  (more lines)");
        else
            terminal_write(terminal, STYLE_FAINT, "  (%zu more lines)", lines.count - max_lines);
        terminal_newline(terminal);
    }
}
