// One short comment is too little for a detector, and a wrong guess can change the program: in
// Big5 and Shift-JIS the second byte of a character may be a backslash. So each likely encoding is
// tried, and the one whose text is the soundest C wins. The detector only breaks ties.
#include "lang/encoding.h"

#include "base/utf8.h"
#include "lang/native/lexer.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *magic;
    size_t length;
    const char *description;
} not_text[] = {
    {BYTES("%PDF-"), "a PDF document"},
    {BYTES("{\\rtf"), "an RTF document"},
    {BYTES("\xD0\xCF\x11\xE0"), "a Word document"},
    {BYTES("PK\x03\x04"), "a Word document or a zip archive"},
    {BYTES("Rar!\x1A"), "a RAR archive"},
    {BYTES("7z\xBC\xAF"), "a 7z archive"},
    {BYTES("\x1F\x8B"), "a gzip archive"},
    {BYTES("\177ELF"), "an executable"},
    {BYTES("MZ\x90"), "a Windows executable"},
    {BYTES("\xCF\xFA\xED\xFE"), "a macOS executable"},
    {BYTES("\x89PNG"), "a PNG image"},
    {BYTES("\xFF\xD8\xFF"), "a JPEG image"},
};

struct legacy_encoding {
    const char *name, *iconv_name, *detector_name;
    // Where its everyday characters lie; all zero for a single-byte encoding.
    unsigned char first_lead, last_lead, first_trail;
};

static const struct legacy_encoding legacy_encodings[] = {
    {"Latin-1", "CP1252", "ISO-8859-1", 0, 0, 0},
    {"GBK", "GB18030", "GB18030", 0xA1, 0xD7, 0xA1},
    {"Big5", "BIG5-HKSCS", "BIG5", 0xA1, 0xC6, 0x40},
    {"Big5", "CP950", "BIG5", 0xA1, 0xC6, 0x40},
    {"Shift-JIS", "CP932", "SHIFT_JIS", 0x81, 0x98, 0x40},
    {"EUC-KR", "CP949", "UHC", 0xB0, 0xC8, 0xA1},
    {"Latin-1", "ISO-8859-1", "", 0, 0, 0},
};

static bool is_odd_space(uint32_t code) {
    return code == 0xA0 || code == 0x3000 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F ||
           code == 0x205F;
}

static bool is_invisible(uint32_t code) {
    return (code >= 0x200B && code <= 0x200F) || code == 0x2060 || code == 0xFEFF || code == 0xAD;
}

static uint32_t foreign_code(struct token token) {
    uint32_t code = 0;
    if (token.kind == TOKEN_FOREIGN)
        utf8_next(token.start, token.length, &code);
    return code;
}

static bool unify_line_ends(struct buffer *text) {
    size_t kept = 0, length = text->length;
    bool changed = false;
    while (length && text->data[length - 1] == '\x1A') // the end-of-file mark of DOS
        length--;
    for (size_t i = 0; i < length; i++) {
        bool is_return = text->data[i] == '\r';
        changed |= is_return;
        if (!is_return || text->data[i + 1] != '\n')
            text->data[kept++] = is_return ? '\n' : text->data[i];
    }
    buffer_truncate(text, kept);
    return changed;
}

// Signs of a wrong decoding: stray characters in code, literals left open, swallowed lines.
static size_t count_damage(struct buffer *text) {
    unify_line_ends(text);
    size_t damage = 0;
    struct lexer lexer = lexer_start(buffer_string(text), text->length);
    for (struct token token; (token = lex(&lexer)).kind != TOKEN_END;) {
        uint32_t code = foreign_code(token);
        damage += token.unclosed || (code && !is_odd_space(code) && !is_invisible(code));
        damage += token.kind == TOKEN_COMMENT && token.start[1] == '/' && lexer.line > token.line;
        // gcc also joins lines where blanks follow the backslash.
        size_t end = token.length;
        while (token.kind == TOKEN_COMMENT && strchr(" \t", token.start[end - 1]))
            end--;
        damage += token.kind == TOKEN_COMMENT && token.start[end - 1] == '\\';
    }
    return damage;
}

static size_t count_rare_characters(const struct legacy_encoding *encoding,
                                    const unsigned char *bytes, size_t length) {
    size_t rare = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char lead = bytes[i], trail = i + 1 < length ? bytes[i + 1] : 0;
        if (lead < 0x80)
            continue;
        if (!encoding->first_lead) {
            rare += lead != 0xA0 && (lead < 0xC0 || trail >= 0x80);
            continue;
        }
        rare += lead < encoding->first_lead || lead > encoding->last_lead ||
                trail < encoding->first_trail;
        i++;
    }
    return rare;
}

static const char *decode_legacy(const char *bytes, size_t length, struct buffer *text) {
    AUTO_FREE char *detected = guess_encoding(bytes, length);
    const struct legacy_encoding *best = NULL;
    uint64_t best_cost = UINT64_MAX;
    for (size_t i = 0; i < COUNT(legacy_encodings); i++) {
        const struct legacy_encoding *encoding = &legacy_encodings[i];
        AUTO_BUFFER struct buffer trial = {0};
        if (!utf8_convert(encoding->iconv_name, bytes, length, &trial))
            continue;
        uint64_t rare = count_rare_characters(encoding, (const unsigned char *)bytes, length);
        uint64_t cost = (uint64_t)count_damage(&trial) << 32 | rare << 1 |
                        !(*detected && equal(detected, encoding->detector_name));
        if (cost < best_cost) {
            best = encoding;
            best_cost = cost;
        }
    }
    if (best && utf8_convert(best->iconv_name, bytes, length, text))
        return best->name;
    buffer_add_bytes(text, bytes, length); // a host without iconv's tables
    return "an unknown encoding";
}

// With or without a byte order mark: source is mostly ASCII, so every other byte is zero.
static const char *wide_encoding(const char *bytes, size_t length) {
    if (length >= 4 && memcmp(bytes, "\xFF\xFE\0\0", 4) == 0)
        return "UTF-32LE";
    size_t zeros[2] = {0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || zeros[1] > zeros[0] + length / 4))
        return "UTF-16LE";
    if (length >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || zeros[0] > zeros[1] + length / 4))
        return "UTF-16BE";
    return NULL;
}

static bool looks_binary(const char *bytes, size_t length) {
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls += (unsigned char)bytes[i] < '\t' || (bytes[i] > '\r' && bytes[i] < '\x1A');
    return controls > 4 + length / 32;
}

// Leaves comments and literals alone.
static bool add_with_plain_spaces(struct buffer *text, const char *start, size_t length) {
    bool changed = false;
    struct lexer lexer = lexer_start(start, length);
    for (struct token token; (token = lex(&lexer)).kind != TOKEN_END;) {
        uint32_t code = foreign_code(token);
        changed |= is_odd_space(code) || is_invisible(code);
        if (is_odd_space(code))
            buffer_add(text, " ");
        else if (!is_invisible(code))
            buffer_add_bytes(text, token.start, token.length);
    }
    return changed;
}

const char *decode_source(const char *bytes, size_t length, struct buffer *text,
                          struct strings *notes) {
    for (size_t i = 0; i < COUNT(not_text); i++)
        if (length >= not_text[i].length && !memcmp(bytes, not_text[i].magic, not_text[i].length))
            return not_text[i].description;
    AUTO_BUFFER struct buffer plain = {0};
    const char *encoding = wide_encoding(bytes, length);
    if (encoding ? !utf8_convert(encoding, bytes, length, &plain) : looks_binary(bytes, length))
        return "a binary file";
    size_t mark = !encoding && length >= 3 && memcmp(bytes, "\uFEFF", 3) == 0 ? 3 : 0;
    if (!encoding && utf8_valid(bytes, length))
        buffer_add_bytes(&plain, bytes + mark, length - mark);
    else if (!encoding)
        encoding = decode_legacy(bytes + mark, length - mark, &plain);

    if (encoding)
        strings_take(notes, xformat("The file is not UTF-8; it was read as %s.", encoding));
    if (mark)
        strings_add(notes, "The byte order mark (BOM) at the start of the file was ignored.");
    if (unify_line_ends(&plain))
        strings_add(notes, "The file's CRLF or CR line ends were read as plain ones.");
    size_t start = encoding && starts_with(buffer_string(&plain), "\uFEFF") ? 3 : 0;
    if (add_with_plain_spaces(text, buffer_string(&plain) + start, plain.length - start))
        strings_add(notes, "The code holds no-break, ideographic or zero-width spaces, as text "
                           "pasted from a page does; they were read as ordinary white space.");
    return NULL;
}
