// Properties of the code that reads a student's bytes.
#include "base/json.h"
#include "base/utf8.h"
#include "check.h"
#include "lang/encoding.h"
#include "lang/native/lexer.h"

static const char *const pieces[] = {"//", "/*",   "*/",     "\"",       "'",    "\\",
                                     "\n", "\r",   " ",      "x",        "1e+",  "功",
                                     "é",  "\033", "\u00a0", "\xC2\x9B", "\xE4", "<<="};

static bool repair_gives_valid_json(struct random *random) {
    AUTO_BUFFER struct buffer bytes = jumble(random, pieces, COUNT(pieces));
    AUTO_FREE char *repaired = utf8_repair(bytes.data, bytes.length);
    json_auto_t *string = json_string(repaired);
    REQUIRE(string);
    json_auto_t *original = json_stringn(bytes.data, bytes.length);
    REQUIRE(utf8_valid(bytes.data, bytes.length) == (original != NULL));
    json_auto_t *nested = json_pack("{s[O{sO}] s[[i]]}", "a", string, repaired, string, "b", 1);
    AUTO_BUFFER struct buffer laid_out = {0};
    buffer_add_indented_json(&laid_out, nested);
    json_auto_t *again = json_loads(laid_out.data, 0, NULL);
    REQUIRE(json_equal(nested, again));
    return true;
}

static bool printable_has_no_controls(struct random *random) {
    AUTO_BUFFER struct buffer bytes = jumble(random, pieces, COUNT(pieces));
    AUTO_FREE char *shown = utf8_printable(bytes.data, false);
    for (size_t at = 0, length = strlen(shown); at < length;) {
        uint32_t code;
        at += utf8_next(shown + at, length - at, &code);
        REQUIRE(code != UTF8_INVALID && code >= ' ' && (code < 0x7F || code > 0x9F));
    }
    return true;
}

static bool tokens_cover_the_text(struct random *random) {
    AUTO_BUFFER struct buffer bytes = jumble(random, pieces, COUNT(pieces));
    struct lexer lexer = lexer_start(bytes.data, bytes.length);
    const char *next = bytes.data;
    for (struct token token; (token = lex(&lexer)).kind != TOKEN_END; next += token.length)
        REQUIRE(token.start == next && token.length > 0);
    REQUIRE(next == bytes.data + bytes.length);
    return true;
}

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return lines;
}

static bool decoding_keeps_lines(struct random *random) {
    AUTO_BUFFER struct buffer bytes = jumble(random, pieces, COUNT(pieces));
    AUTO_BUFFER struct buffer decoded = {0};
    AUTO_STRINGS struct strings notes = {0};
    if (decode_source(bytes.data, bytes.length, true, &decoded, &notes).not_text)
        return true;
    REQUIRE(!utf8_valid(bytes.data, bytes.length) || utf8_valid(decoded.data, decoded.length));
    REQUIRE(!strchr(buffer_string(&decoded), '\r'));
    REQUIRE(count_lines(buffer_string(&decoded)) == count_lines(buffer_string(&bytes)));
    return true;
}

// Whatever the encoding, a character beyond ASCII starts with a byte above 127.
static bool no_comment_swallows_a_line(struct random *random) {
    AUTO_BUFFER struct buffer saved = {0};
    buffer_add(&saved, "// \xFF");
    for (int64_t left = random_below(random, 5); left >= 0; left--) {
        int64_t trail =
            random_below(random, 2) ? '\\' : random_in(random, (struct range){0x40, 0xFE});
        buffer_printf(&saved, "%c%c", (int)random_in(random, (struct range){0x80, 0xFF}),
                      (int)trail);
    }
    buffer_add(&saved, random_below(random, 2) ? "\nint kept;\n" : "\r\nint kept;\r\n");
    AUTO_BUFFER struct buffer decoded = {0};
    AUTO_STRINGS struct strings notes = {0};
    const struct source_decoding found =
        decode_source(saved.data, saved.length, true, &decoded, &notes);
    REQUIRE(!found.not_text && !found.ambiguous_line && !found.raw_string_line);
    struct lexer lexer = lexer_start(decoded.data, decoded.length);
    REQUIRE(token_is(lex_code(&lexer), "int"));
    return true;
}

static bool integers_are_spelt_as_printf_does(struct random *random) {
    int64_t number = random_below(random, 50)
                         ? (int64_t)random_next(random) >> random_below(random, 64)
                         : INT64_MIN;
    AUTO_BUFFER struct buffer ours = {0};
    buffer_add_integer(&ours, number);
    AUTO_FREE char *theirs = xformat("%lld", (long long)number);
    int64_t parsed;
    REQUIRE(equal(ours.data, theirs) && parse_integer(ours.data, &parsed) && parsed == number);
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"any bytes become JSON that reads back the same", repair_gives_valid_json, 3000},
        {"printable text has no control character", printable_has_no_controls, 3000},
        {"tokens cover the text exactly", tokens_cover_the_text, 3000},
        {"decoded source keeps its lines, with plain ends", decoding_keeps_lines, 3000},
        {"no comment's bytes swallow a line", no_comment_swallows_a_line, 1000},
        {"integers are spelt as printf does", integers_are_spelt_as_printf_does, 3000},
    };
    return check_all(properties, COUNT(properties));
}
