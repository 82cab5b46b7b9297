// UTF-8 that may be broken, since it comes from students.
#pragma once

#include "base/strings.h"

#define UTF8_INVALID UINT32_MAX

// Reads one character and returns its size. A bad byte has size 1 and the code UTF8_INVALID.
size_t utf8_next(const char *bytes, size_t length, uint32_t *code);
// Whether the byte is in the middle of a character.
bool utf8_continues(int byte);
bool utf8_valid(const char *bytes, size_t length);
// A valid copy: bad bytes and NUL become U+FFFD.
char *utf8_repair(const char *bytes, size_t length);
// A copy that is safe on a terminal: control and direction characters are spelt out, as \x1b.
// Newlines and tabs stay only if `keep_lines` is set.
char *utf8_printable(const char *string, bool keep_lines);
// Appends the bytes converted from an iconv encoding; false if they are not valid in it.
bool utf8_convert(const char *encoding, const char *bytes, size_t length, struct buffer *converted);
