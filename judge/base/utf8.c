#include "base/utf8.h"

#include <iconv.h>
#include <uchardet.h>

#define REPLACEMENT "\uFFFD"

size_t utf8_next(const char *bytes, size_t length, uint32_t *code) {
    static const uint32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = bytes[0];
    *code = lead < 0x80 ? lead : UTF8_INVALID;
    size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead >= 0xF8 || size > length)
        return 1;
    uint32_t value = lead & (0x7F >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    if (value < least_of_size[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *code = value;
    return size;
}

bool utf8_valid(const char *bytes, size_t length) {
    uint32_t code = 0;
    for (size_t at = 0; at < length && code != UTF8_INVALID;)
        at += utf8_next(bytes + at, length - at, &code);
    return code != UTF8_INVALID;
}

char *utf8_repair(const char *bytes, size_t length) {
    struct text result = {0};
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t code;
        size = utf8_next(bytes + at, length - at, &code);
        if (code == UTF8_INVALID || code == 0)
            text_add(&result, REPLACEMENT);
        else
            text_add_bytes(&result, bytes + at, size);
    }
    return text_take(&result);
}

static bool moves_text(uint32_t code) {
    return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

char *utf8_printable(const char *string, bool keep_lines) {
    struct text result = {0};
    for (size_t at = 0, size, length = strlen(string); at < length; at += size) {
        uint32_t code;
        size = utf8_next(string + at, length - at, &code);
        bool layout = keep_lines && (code == '\n' || code == '\t');
        if (code == UTF8_INVALID)
            text_add(&result, REPLACEMENT);
        else if (!layout && (code < 0x20 || (code >= 0x7F && code < 0xA0)))
            text_printf(&result, "\\x%02x", code);
        else if (moves_text(code))
            text_printf(&result, "\\u%04x", code);
        else
            text_add_bytes(&result, string + at, size);
    }
    return text_take(&result);
}

bool utf8_convert(const char *encoding, const char *bytes, size_t length, struct text *converted) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return false;
    size_t start = converted->length, room = 4 * length + 4;
    char *from = (char *)bytes, *to = text_extend(converted, room);
    bool valid = iconv(converter, &from, &length, &to, &room) != (size_t)-1 &&
                 iconv(converter, NULL, NULL, &to, &room) != (size_t)-1;
    iconv_close(converter);
    text_truncate(converted, valid ? converted->length - room : start);
    return valid;
}

char *guess_encoding(const char *bytes, size_t length) {
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes, length);
    uchardet_data_end(detector);
    char *name = xstrdup(uchardet_get_charset(detector));
    uchardet_delete(detector);
    return name;
}
