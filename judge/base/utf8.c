#include "base/utf8.h"

#include <iconv.h>
#include <utf8proc.h>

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
        else if (!layout && code == '\t')
            buffer_add(&result, "\\t");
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

// UTF-32LE's mark starts with UTF-16LE's, so it comes first.
static const struct byte_order_mark {
    const char *bytes;
    size_t length;
    const char *encoding; // NULL for UTF-8
} marks[] = {
    {"\xFF\xFE\0\0", 4, "UTF-32LE"}, {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
    {"\xFE\xFF", 2, "UTF-16BE"},     {BYTE_ORDER_MARK, 3, NULL},
};

static const char *chosen;

bool encoding_choose(const char *name, struct error *error) {
    AUTO_BUFFER struct buffer nothing = {0};
    if (!utf8_convert(name, "", 0, &nothing))
        return fail(error, ERROR_INPUT,
                    "--encoding: unknown encoding \"%s\"; `iconv --list` shows the names, such as "
                    "CP1252 and BIG5",
                    name);
    chosen = name;
    return true;
}

const char *encoding_chosen(void) {
    return chosen;
}

static const struct byte_order_mark *find_mark(const char *bytes, size_t length) {
    for (const struct byte_order_mark *mark = marks; mark < marks + COUNT(marks); mark++)
        if (length >= mark->length && memcmp(bytes, mark->bytes, mark->length) == 0)
            return mark;
    return NULL;
}

struct decoding decode_text(const char *bytes, size_t length, struct buffer *text) {
    const struct byte_order_mark *mark = find_mark(bytes, length);
    if (mark) {
        bytes += mark->length;
        length -= mark->length;
    }
    bool is_utf8 = utf8_valid(bytes, length);
    const char *encoding = mark ? mark->encoding : NULL;
    // ASCII in UTF-16 is valid UTF-8 too, with a NUL beside each letter.
    if (!mark && (!is_utf8 || (length && memchr(bytes, '\0', length))))
        encoding = chosen;
    if (encoding && utf8_convert(encoding, bytes, length, text))
        return (struct decoding){.encoding = encoding, .had_mark = mark != NULL, .is_utf8 = true};
    buffer_add_bytes(text, bytes, length);
    return (struct decoding){.had_mark = mark != NULL, .is_utf8 = is_utf8 && !encoding};
}
