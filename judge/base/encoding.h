// Users' files as UTF-8. No encoding is guessed: a byte order mark or --encoding names it.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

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
