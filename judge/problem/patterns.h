// The lines of an answer under "contains" and "regex", which are looked for in the output.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "problem/problem.h"

// A line of an answer, without the white space at its end. {0} stands before the first.
struct answer_line {
    const char *text;
    size_t length, number;
    size_t next; // the offset of the line after it
};

// Moves to the next line that is not blank. False if there is none.
bool answer_next_line(const struct buffer *answer, struct answer_line *line);
// The line as PCRE2 is given it, and the options that it is given with.
char *pattern_source(const struct answer_line *line);
uint32_t pattern_options(bool ignores_case);
// A text that a nearly literal pattern takes, such as "Hello" for ^[Hh]ello$; otherwise NULL.
char *pattern_example(const struct answer_line *line);
// NULL, with an ERROR_INPUT that says why, if the line is no pattern. It calls out at each step.
pcre2_code *pattern_compile(const struct answer_line *line, bool ignores_case, struct error *error);
// Under "regex", fails unless every answer is a file of sound patterns.
bool check_patterns(const struct problem *problem, struct error *error);
