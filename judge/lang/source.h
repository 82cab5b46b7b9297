// One submitted file, decoded, with any headers that were handed in beside it.
#pragma once

#include "base/digest.h"
#include "lang/language.h"

#define SOURCE_LIMIT MIB

struct header {
    char *name;
    struct buffer text;
};

struct source {
    char *name;                      // as shown to people, without a folder
    const struct language *language; // C unless the name says otherwise
    struct buffer text;              // UTF-8
    const char *not_text;            // what the file is instead, as in "a PDF document"; or NULL
    struct strings notes;            // what decoding changed
    struct header *headers;
    size_t header_count;
};
#define AUTO_SOURCE AUTO(source_free)

struct source source_from_bytes(const char *name, const char *bytes, size_t length);
bool source_read(const char *path, struct source *source, struct error *error);
void source_free(struct source *source);
// `name` is what follows #include. False, and nothing is added, if it has an empty, "." or ".."
// part, is too long for a file name, or clashes with a header already there.
bool source_add_header(struct source *source, const char *name, const char *bytes, size_t length);

void source_digest(const struct source *source, struct digest *digest);

// These read tokens, not meaning: they see through comments and literals, but not macros.
bool source_mentions(const struct source *source, const char *word);
bool source_has_sequence(const struct source *source, const char *tokens_between_spaces);
// The names of the functions that it seems to define, once for each definition.
void source_functions(const struct source *source, struct strings *names);
// Counts from 1; NULL if there is no such line.
char *source_line(const struct source *source, int line);
