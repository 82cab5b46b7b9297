// A program without its names, values, comments and layout: a string with one byte for each token
// that sim_c counts, and a newline wherever the text has one.
#pragma once

#include "base/buffer.h"
#include "lang/language.h"

// Appends the tokens of a text, and stops once `tokens` has `limit` in all. `language` is NULL for
// a header.
void tokens_add(struct buffer *tokens, const char *text, const struct language *language,
                size_t limit);
// Takes out the tokens on these lines, which count from 1 and include both ends.
void tokens_empty_lines(struct buffer *tokens, size_t first, size_t last);
// The tokens alone, without the newlines.
char *tokens_joined(const struct buffer *tokens);
// Plain ASCII in which sim_c finds just these tokens, on the same lines.
char *tokens_spelt(const struct buffer *tokens);
