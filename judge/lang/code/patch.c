#include "lang/code/patch.h"

// Keeps the list in the order of the text, and edits at one place in the order of their making.
static void add_splice(struct patch *patch, struct splice splice) {
    struct splice *place = PUSH(patch->items, patch->count);
    for (; place > patch->items && place[-1].offset > splice.offset; place--)
        *place = place[-1];
    *place = splice;
}

void patch_within(struct patch *patch, const struct code *code, size_t at, size_t skipped,
                  size_t removed, const char *text) {
    const struct code_token *token = &code->tokens[at];
    if (token->token.kind == TOKEN_END)
        return;
    size_t start = token->token.start - source_file(code->source, token->file)->text.data;
    add_splice(patch, (struct splice){.file = token->file,
                                      .offset = start + skipped,
                                      .removed = removed,
                                      .text = xstrdup(text)});
}

void patch_before(struct patch *patch, const struct code *code, size_t at, const char *text) {
    patch_within(patch, code, at, 0, 0, text);
}

void patch_after(struct patch *patch, const struct code *code, size_t at, const char *text) {
    patch_within(patch, code, at, code->tokens[at].token.length, 0, text);
}

void patch_replace(struct patch *patch, const struct code *code, size_t at, const char *text) {
    patch_within(patch, code, at, 0, code->tokens[at].token.length, text);
}

void patch_add_all(struct patch *patch, const struct patch *more) {
    for (size_t i = 0; i < more->count; i++) {
        struct splice copy = more->items[i];
        copy.text = xstrdup(copy.text);
        add_splice(patch, copy);
    }
}

void patch_free(struct patch *patch) {
    for (size_t i = 0; i < patch->count; i++)
        free(patch->items[i].text);
    free(patch->items);
    *patch = (struct patch){0};
}

static struct buffer patched_text(const struct source *file, size_t index,
                                  const struct patch *patch, const char *prefix) {
    struct buffer text = {0};
    if (prefix && file->language)
        buffer_printf(&text, "%s#line 1 \"%s\"\n", prefix, file->build_name);
    const char *original = buffer_string(&file->text);
    size_t copied = 0;
    for (size_t i = 0; i < patch->count; i++) {
        const struct splice *splice = &patch->items[i];
        if (splice->file != index || splice->offset < copied)
            continue;
        buffer_add_bytes(&text, original + copied, splice->offset - copied);
        buffer_add(&text, splice->text);
        copied = splice->offset + splice->removed;
    }
    buffer_add_bytes(&text, original + copied, file->text.length - copied);
    return text;
}

bool compile_patched(const struct source *source, const struct patch *patch, const char *prefix,
                     const struct compile_options *options, struct compilation *compilation,
                     struct error *error) {
    // A Makefile may do anything with a file, so an edit of one would prove nothing.
    if (recipe_uses_make(options->recipe) && (patch->count || prefix)) {
        *compilation = (struct compilation){.is_unavailable = true,
                                            .message = xstrdup("make builds only what it is given"),
                                            .log = xstrdup("")};
        return true;
    }
    // The copies share everything with the originals but their text.
    AUTO_FREE struct source *files = xcalloc(source->other_count + 1, sizeof *files);
    for (size_t i = 0; i <= source->other_count; i++) {
        files[i] = *source_file(source, i);
        files[i].text = patched_text(source_file(source, i), i, patch, prefix);
    }
    files->others = files + 1;
    bool ran = compile(files, options, compilation, error);
    for (size_t i = 0; i <= source->other_count; i++)
        buffer_free(&files[i].text);
    return ran;
}
