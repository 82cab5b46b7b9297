// Changes to a private copy of a submission. Every line keeps its number.
#pragma once

#include "lang/code/code.h"
#include "lang/compile.h"

struct splice {
    size_t file, offset, removed;
    char *text;
};

// Starts as {0}.
struct patch {
    struct splice *items;
    size_t count;
};
#define AUTO_PATCH AUTO(patch_free)

void patch_before(struct patch *patch, const struct code *code, size_t at, const char *text);
void patch_after(struct patch *patch, const struct code *code, size_t at, const char *text);
void patch_replace(struct patch *patch, const struct code *code, size_t at, const char *text);
// Replaces `removed` bytes of a token, from its byte `skipped` on.
void patch_within(struct patch *patch, const struct code *code, size_t at, size_t skipped,
                  size_t removed, const char *text);
void patch_add_all(struct patch *patch, const struct patch *more);
void patch_free(struct patch *patch);

// Builds the edited copy. `prefix`, unless it is NULL, goes before each source file. An edit that
// overlaps an earlier one is left out.
bool compile_patched(const struct source *source, const struct patch *patch, const char *prefix,
                     const struct compile_options *options, struct compilation *compilation,
                     struct error *error);
