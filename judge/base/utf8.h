// UTF-8 that may be broken, since it comes from students.
#pragma once

#include "base/error.h"
#include "base/strings.h"

#define UTF8_INVALID UINT32_MAX
#define REPLACEMENT "\uFFFD"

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

// Users' files as UTF-8. No encoding is guessed: a byte order mark or --encoding names it.

#define BYTE_ORDER_MARK "\uFEFF"

struct decoding {
    const char *encoding; // what the bytes were converted from; NULL if they were left as they are
    bool had_mark;
    bool is_utf8; // false if they fit no named encoding
};

// Names the encoding of files that have no byte order mark and are not UTF-8. Call it before any
// thread starts.
bool encoding_choose(const char *name, struct error *error);
// NULL if none was named.
const char *encoding_chosen(void);
// Appends the text without its byte order mark. Bytes that cannot be decoded are appended
// unchanged.
struct decoding decode_text(const char *bytes, size_t length, struct buffer *text);
