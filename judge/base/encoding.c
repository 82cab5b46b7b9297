#include "base/encoding.h"

#include "base/utf8.h"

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
