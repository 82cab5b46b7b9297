// Writes for a terminal. Whatever goes through a pen has its control characters spelt out.
#pragma once

#include "base/text.h"

enum ink {
    INK_PLAIN,
    INK_BOLD,
    INK_FAINT,
    INK_GOOD,
    INK_BAD,
    INK_MARK,
};

struct pen {
    struct text *out;
    bool colour;
};

// Newlines are spelt out too, so that a student's text cannot pass for a line of the judge's.
__attribute__((format(printf, 3, 4))) void pen_write(const struct pen *pen, enum ink ink,
                                                     const char *format, ...);
void pen_newline(const struct pen *pen);
// A label, then a sentence wrapped to the width of a screen.
void pen_paragraph(const struct pen *pen, const char *label, const char *sentence);
// The first lines of a log, each behind a bar.
void pen_quote(const struct pen *pen, const char *log, size_t most_lines);
