// What "compare" says: when an answer that differs from the expected one is still right.
#pragma once

#include "problem/schema.h"

enum compare_mode {
    COMPARE_LINES,  // white space at the ends of lines, and blank lines at the end, do not count
    COMPARE_TOKENS, // only the words count
    COMPARE_EXACT,
    COMPARE_CONTAINS, // each line of the answer occurs in the output, in order
    COMPARE_REGEX,    // each line is a pattern that matches there
};

enum compare_order {
    ORDER_FIXED,
    ORDER_ANY,        // of the lines, or of an array's items
    ORDER_ANY_NESTED, // of the words in a line too, or of the items at every depth
};

enum ignored_case {
    IGNORES_NO_CASE,
    IGNORES_ANY_CASE,
    IGNORES_ASCII_CASE, // only that of A to Z, as a package's default validator does
};

// {0} is the default.
struct comparison {
    enum compare_mode mode;
    enum compare_order order;
    enum ignored_case ignores_case;
    bool has_tolerance; // numbers are compared by value, and are right within either tolerance
    double absolute_tolerance, relative_tolerance;
    bool tolerates_integers; // otherwise an expected integer must be written just so
};

// Whether the answer's lines are looked for in the output, which may hold much else.
bool comparison_searches(const struct comparison *comparison);
bool read_comparison(const struct node *node, struct comparison *comparison, struct error *error);
