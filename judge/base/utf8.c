#include "base/utf8.h"

#include <iconv.h>
#include <utf8proc.h>

#define REPLACEMENT "\uFFFD"

size_t utf8_next(const char *bytes, size_t length, uint32_t *code) {
    utf8proc_int32_t decoded;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)bytes, (ssize_t)length, &decoded);
    *code = size > 0 ? (uint32_t)decoded : UTF8_INVALID;
    return size > 0 ? (size_t)size : 1;
}

bool utf8_continues(int byte) {
    return (byte & 0xC0) == 0x80;
}

bool utf8_valid(const char *bytes, size_t length) {
    uint32_t code = 0;
    for (size_t at = 0; at < length && code != UTF8_INVALID;)
        at += utf8_next(bytes + at, length - at, &code);
    return code != UTF8_INVALID;
}

char *utf8_repair(const char *bytes, size_t length) {
    struct buffer result = {0};
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t code;
        size = utf8_next(bytes + at, length - at, &code);
        if (code == UTF8_INVALID || code == 0)
            buffer_add(&result, REPLACEMENT);
        else
            buffer_add_bytes(&result, bytes + at, size);
    }
    return buffer_take(&result);
}

static bool moves_text(uint32_t code) {
    return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

char *utf8_printable(const char *string, bool keep_lines) {
    struct buffer result = {0};
    for (size_t at = 0, size, length = strlen(string); at < length; at += size) {
        uint32_t code;
        size = utf8_next(string + at, length - at, &code);
        bool layout = keep_lines && (code == '\n' || code == '\t');
        if (code == UTF8_INVALID)
            buffer_add(&result, REPLACEMENT);
        else if (!layout && (code < 0x20 || (code >= 0x7F && code < 0xA0)))
            buffer_printf(&result, "\\x%02x", code);
        else if (moves_text(code))
            buffer_printf(&result, "\\u%04x", code);
        else
            buffer_add_bytes(&result, string + at, size);
    }
    return buffer_take(&result);
}

bool utf8_convert(const char *encoding, const char *bytes, size_t length,
                  struct buffer *converted) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return false;
    size_t start = converted->length, room = 4 * length + 4;
    char *from = (char *)bytes, *to = buffer_extend(converted, room);
    bool valid = iconv(converter, &from, &length, &to, &room) != (size_t)-1 &&
                 iconv(converter, NULL, NULL, &to, &room) != (size_t)-1;
    iconv_close(converter);
    buffer_truncate(converted, valid ? converted->length - room : start);
    return valid;
}
