#include "report/pen.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

enum {
    SCREEN_WIDTH = 79,
    LONGEST_QUOTED_LINE = 240
};

void pen_write(const struct pen *pen, enum ink ink, const char *format, ...) {
    static const char *const codes[] = {"0", "1", "2", "1;32", "1;31", "1;36"};
    char raw[4 * KIB];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    AUTO_FREE char *safe = utf8_printable(raw, false);
    if (pen->colour && ink != INK_PLAIN)
        text_printf(pen->out, "\033[%sm%s\033[0m", codes[ink], safe);
    else
        text_add(pen->out, safe);
}

void pen_newline(const struct pen *pen) {
    text_add(pen->out, "\n");
}

void pen_paragraph(const struct pen *pen, const char *label, const char *sentence) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, sentence, " ");
    size_t indent = strlen(label), column = indent;
    pen_write(pen, INK_BOLD, "%s", label);
    for (size_t i = 0; i < words.count; i++) {
        size_t length = strlen(words.items[i]);
        if (i && column + 1 + length > SCREEN_WIDTH) {
            pen_newline(pen);
            pen_write(pen, INK_PLAIN, "%*s", (int)(column = indent), "");
        }
        pen_write(pen, INK_PLAIN, "%s%s", column ? " " : "", words.items[i]);
        column += 1 + length;
    }
    pen_newline(pen);
}

void pen_quote(const struct pen *pen, const char *log, size_t most_lines) {
    AUTO_FREE char *spaced = replace_all(log, "\t", "    ");
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, spaced, "\n");
    for (size_t i = 0; i < MIN(lines.count, most_lines); i++) {
        pen_write(pen, INK_FAINT, "  | ");
        pen_write(pen, INK_PLAIN, "%.*s", LONGEST_QUOTED_LINE, lines.items[i]);
        pen_newline(pen);
    }
    if (lines.count > most_lines) {
        pen_write(pen, INK_FAINT, "  (%zu more lines)", lines.count - most_lines);
        pen_newline(pen);
    }
}
