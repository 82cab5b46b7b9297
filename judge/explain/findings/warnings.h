// A compiler's warnings, put in a beginner's words and given a repair where there is one.
#pragma once

#include "explain/findings/finding.h"
#include "lang/diagnostic.h"

// It borrows from a compilation's diagnostic.
struct warning {
    size_t at; // the first token of the line that it is about
    const char *text, *option;
};

// Starts as {0}.
struct warnings {
    struct warning *items;
    size_t count;
};

// The caller frees its items.
struct warnings warnings_place(const struct code *code, const struct diagnostics *log);
// The text between the quotes of that number, counted from 0; "" if there are too few.
char *warning_quote(const struct warning *warning, int number);
void find_in_warnings(const struct code *code, const struct warnings *warnings,
                      struct findings *findings);

// formats.c
void explain_format_warning(const struct code *code, const struct warning *warning,
                            struct findings *findings);
