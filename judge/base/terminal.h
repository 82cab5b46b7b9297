// Writes for a terminal. Whatever goes through a terminal has its control characters spelt out.
#pragma once

#include "base/strings.h"

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_MARK,
};

struct terminal {
    struct buffer *out;
    bool colour;
};

// Newlines are spelt out too, so that a student's text cannot pass for a line of the judge's.
__attribute__((format(printf, 3, 4))) void
terminal_write(const struct terminal *terminal, enum style style, const char *format, ...);
void terminal_newline(const struct terminal *terminal);
// A label, then a sentence wrapped to the width of a screen.
void terminal_paragraph(const struct terminal *terminal, const char *label, const char *sentence);
// The first lines of a log, each behind a bar.
void terminal_quote(const struct terminal *terminal, const char *log, size_t max_lines);
