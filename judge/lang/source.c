#include "lang/source.h"

#include <limits.h>

#include "base/files.h"
#include "lang/encoding.h"
#include "lang/native/lexer.h"

struct source source_from_bytes(const char *name, const char *bytes, size_t length) {
    const struct language *language = language_of(name);
    struct source source = {.name = xstrdup(name),
                            .language = language ? language : &languages[LANGUAGE_C]};
    source.not_text = decode_source(bytes, length, &source.text, &source.notes);
    return source;
}

bool source_read(const char *path, struct source *source, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, SOURCE_LIMIT, &bytes, error))
        return false;
    *source = source_from_bytes(path_name(path), buffer_string(&bytes), bytes.length);
    return true;
}

void source_free(struct source *source) {
    for (size_t i = 0; i < source->header_count; i++) {
        free(source->headers[i].name);
        buffer_free(&source->headers[i].text);
    }
    free(source->headers);
    free(source->name);
    buffer_free(&source->text);
    strings_free(&source->notes);
    *source = (struct source){0};
}

bool source_add_header(struct source *source, const char *name, const char *bytes, size_t length) {
    AUTO_FREE char *framed = xformat("/%s/", name);
    // The build's own files start with two underscores.
    if (strstr(framed, "//") || strstr(framed, "/./") || strstr(framed, "/../") ||
        starts_with(name, "__") || strlen(name) > NAME_MAX)
        return false;
    for (size_t i = 0; i < source->header_count; i++) {
        AUTO_FREE char *other = xformat("/%s/", source->headers[i].name);
        if (starts_with(framed, other) || starts_with(other, framed))
            return false;
    }
    struct header *header = PUSH(source->headers, source->header_count);
    header->name = xstrdup(name);
    AUTO_STRINGS struct strings unused_notes = {0};
    decode_source(bytes, length, &header->text, &unused_notes);
    return true;
}

void source_digest(const struct source *source, struct digest *digest) {
    digest_string(digest, source->name);
    digest_integer(digest, source->language->id);
    digest_string(digest, source->not_text ? source->not_text : "");
    digest_bytes(digest, source->text.data, source->text.length);
    digest_integer(digest, (int64_t)source->notes.count);
    for (size_t i = 0; i < source->notes.count; i++)
        digest_string(digest, source->notes.items[i]);
    digest_integer(digest, (int64_t)source->header_count);
    for (size_t i = 0; i < source->header_count; i++) {
        digest_string(digest, source->headers[i].name);
        digest_bytes(digest, source->headers[i].text.data, source->headers[i].text.length);
    }
}

// File 0 is the source itself, and the headers follow.
static struct lexer start_file(const struct source *source, size_t file) {
    const struct buffer *text = file ? &source->headers[file - 1].text : &source->text;
    return lexer_start(buffer_string(text), text->length);
}

bool source_has_sequence(const struct source *source, const char *tokens_between_spaces) {
    AUTO_STRINGS struct strings wanted = {0};
    strings_split(&wanted, tokens_between_spaces, " ");
    for (size_t file = 0; file <= source->header_count; file++) {
        struct lexer lexer = start_file(source, file);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
            struct lexer ahead = lexer;
            for (size_t matched = 0; token_is(token, wanted.items[matched]);
                 token = lex_code(&ahead))
                if (++matched == wanted.count)
                    return true;
        }
    }
    return false;
}

bool source_mentions(const struct source *source, const char *word) {
    return source_has_sequence(source, word);
}

// A definition is a word, a bracketed list and an opening brace; qualifiers may come between.
static void find_functions(struct lexer lexer, struct strings *names) {
    struct token previous = {0}, candidate = {0};
    int depth = 0;
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END; previous = token) {
        if (token_is(token, "(")) {
            if (depth++ == 0)
                candidate = previous;
        } else if (token_is(token, ")")) {
            depth = MAX(depth - 1, 0);
        } else if (depth == 0 && token.kind != TOKEN_WORD) {
            if (token_is(token, "{") && candidate.kind == TOKEN_WORD &&
                !token_is_one_of(candidate, WORDS("if", "for", "while", "switch")))
                strings_take(names, xstrndup(candidate.start, candidate.length));
            candidate = (struct token){0};
        }
    }
}

void source_functions(const struct source *source, struct strings *names) {
    find_functions(start_file(source, 0), names);
}

char *source_line(const struct source *source, int line) {
    const char *start = buffer_string(&source->text);
    for (int at = 1; start && at < line; at++)
        if ((start = strchr(start, '\n')))
            start++;
    return start && line >= 1 ? xstrndup(start, strcspn(start, "\n")) : NULL;
}
