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

// The no-break space of Latin-1 and its kin, and the ideographic spaces of GBK, EUC-KR, Big5 and
// Shift-JIS. Outside comments and literals, these bytes are not valid C in any other reading.
static const char *const legacy_spaces[] = {"\xA0", "\xA1\xA1", "\xA1\x40", "\x81\x40"};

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

// Source is mostly ASCII, so in UTF-16 every other byte is zero, as it is in no other text.
static const char *unmarked_utf16(const char *bytes, size_t length) {
    size_t zeros[2] = {0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (zeros[1] > zeros[0] + length / 4)
        return "UTF-16LE";
    return zeros[0] > zeros[1] + length / 4 ? "UTF-16BE" : NULL;
}

static bool looks_binary(const char *bytes, size_t length) {
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls += (unsigned char)bytes[i] < '\t' || (bytes[i] > '\r' && bytes[i] < '\x1A');
    return controls > 4 + length / 32;
}

static bool is_high(char byte) {
    return (unsigned char)byte >= 0x80;
}

// In Big5, GBK and Shift-JIS, the second byte of a character may be that of a backslash.
static bool is_doubtful_backslash(const char *at, const char *start) {
    return at > start && *at == '\\' && is_high(at[-1]);
}

static size_t legacy_space_length(const char *at) {
    for (size_t i = 0; i < COUNT(legacy_spaces); i++)
        if (starts_with(at, legacy_spaces[i]))
            return strlen(legacy_spaces[i]);
    return 0;
}

// Such a backslash at the end of a // comment would join the next line to the comment.
static void defuse_comments(struct buffer *text) {
    struct lexer lexer = lexer_start(text->data, text->length);
    for (struct lexer before = lexer; lex(&lexer).kind != TOKEN_END; before = lexer) {
        if (!starts_with(before.at, "//"))
            continue;
        char *at = text->data + (before.at - text->data);
        for (; at < lexer.end && (*at != '\n' || at[-1] == '\\'); at++)
            if (is_doubtful_backslash(at, before.at))
                *at = '?';
        lexer = before;
        lex(&lexer);
    }
}

static void note_raw_bytes(struct token token, struct source_decoding *found) {
    for (const char *at = token.start; at < token.start + token.length; at++) {
        bool is_ambiguous = token.kind == TOKEN_FOREIGN || is_doubtful_backslash(at, token.start) ||
                            (is_high(*at) && *token.start == '\'');
        if (is_ambiguous && !found->ambiguous_line)
            found->ambiguous_line = token.line;
        if (is_high(*at) && !found->raw_string_line)
            found->raw_string_line = token.line;
    }
}

// Leaves comments and literals alone. True if a space was replaced.
static bool add_with_plain_spaces(struct buffer *text, const struct buffer *plain, bool is_raw,
                                  struct source_decoding *found) {
    bool changed = false;
    struct lexer lexer = lexer_of(plain);
    for (struct token token; (token = lex(&lexer)).kind != TOKEN_END;) {
        uint32_t code = foreign_code(token);
        size_t legacy = code == UTF8_INVALID ? legacy_space_length(token.start) : 0;
        if (legacy)
            lexer.at = token.start + legacy;
        if (legacy || is_odd_space(code) || is_invisible(code)) {
            buffer_add(text, is_invisible(code) ? "" : " ");
            changed = true;
            continue;
        }
        if (is_raw && (token.kind == TOKEN_FOREIGN || token.kind == TOKEN_LITERAL))
            note_raw_bytes(token, found);
        buffer_add_bytes(text, token.start, token.length);
    }
    return changed;
}

static struct decoding decode_bytes(const char *bytes, size_t length, struct buffer *plain) {
    struct decoding decoding = decode_text(bytes, length, plain);
    const char *wide =
        decoding.encoding || decoding.had_mark ? NULL : unmarked_utf16(bytes, length);
    AUTO_BUFFER struct buffer converted = {0};
    if (!wide || !utf8_convert(wide, bytes, length, &converted))
        return decoding;
    buffer_truncate(plain, 0);
    buffer_add_bytes(plain, converted.data, converted.length);
    return (struct decoding){.encoding = wide, .is_utf8 = true};
}

struct source_decoding decode_source(const char *bytes, size_t length, bool is_c_like,
                                     struct buffer *text, struct strings *notes) {
    for (size_t i = 0; i < COUNT(not_text); i++)
        if (length >= not_text[i].length && !memcmp(bytes, not_text[i].magic, not_text[i].length))
            return (struct source_decoding){.not_text = not_text[i].description};
    AUTO_BUFFER struct buffer plain = {0};
    const struct decoding decoding = decode_bytes(bytes, length, &plain);
    if (looks_binary(plain.data, plain.length))
        return (struct source_decoding){.not_text = "a binary file"};

    if (decoding.encoding)
        strings_take(notes,
                     xformat("The file is not UTF-8; it was read as %s.", decoding.encoding));
    else if (!decoding.is_utf8)
        strings_add(notes, "The file is not UTF-8; its bytes were left as they are. --encoding "
                           "names the encoding of such files.");
    else if (decoding.had_mark)
        strings_add(notes, "The byte order mark (BOM) at the start of the file was ignored.");
    if (unify_line_ends(&plain))
        strings_add(notes, "The file's CRLF or CR line ends were read as plain ones.");

    struct source_decoding found = {0};
    if (!is_c_like) {
        buffer_add_bytes(text, buffer_string(&plain), plain.length);
        return found;
    }
    if (!decoding.is_utf8)
        defuse_comments(&plain);
    if (add_with_plain_spaces(text, &plain, !decoding.is_utf8, &found))
        strings_add(notes, "The code holds no-break, ideographic or zero-width spaces, as text "
                           "pasted from a page does; they were read as ordinary white space.");
    return found;
}
