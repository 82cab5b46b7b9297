// What gcc, clang and the linker print, parsed. Nothing else looks for a place or a severity in
// their text.
#pragma once

#include "base/strings.h"

enum diagnostic_severity {
    DIAGNOSTIC_CONTEXT, // a heading, quoted source, or a line of the linker's
    DIAGNOSTIC_NOTE,
    DIAGNOSTIC_WARNING,
    DIAGNOSTIC_ERROR,
    DIAGNOSTIC_FATAL, // the compiler could not go on
};

// One line of a log, such as "a.c:3:9: warning: unused variable 'n' [-Wunused-variable]". No string
// is NULL: a part that the line lacks is empty, or 0.
struct diagnostic {
    char *printed; // the whole line
    char *file;
    int line, column;
    enum diagnostic_severity severity;
    char *text, *option;
    char *undefined, *duplicate; // the symbol that the linker misses, or finds twice
};

// Starts as {0}.
struct diagnostics {
    struct diagnostic *items;
    size_t count;
};
#define AUTO_DIAGNOSTICS AUTO(diagnostics_free)

// Adds one for each line.
void diagnostics_parse(struct diagnostics *diagnostics, const char *log);
size_t diagnostics_count_errors(const struct diagnostics *diagnostics);
// The first error, or else the last line, or else an empty one.
const struct diagnostic *diagnostics_first_error(const struct diagnostics *diagnostics);
// Whether the linker misses this symbol, or with NULL any. In C++, its parameters may be left out.
bool diagnostics_miss(const struct diagnostics *diagnostics, const char *symbol);
// The symbol that the linker misses or finds twice; "" for any other line.
const char *diagnostic_symbol(const struct diagnostic *diagnostic);
// What a message has between its pair of single quotes of that number, counted from 0; or "".
char *diagnostic_quote(const char *text, int number);
// A log without what it says of the compiler's flags, which a student cannot set.
char *without_flag_advice(const char *log);
// Keeps the first `count`.
void diagnostics_truncate(struct diagnostics *diagnostics, size_t count);
void diagnostics_free(struct diagnostics *diagnostics);
