#include "lang/source.h"

#include <ctype.h>

#include "base/files.h"
#include "lang/compile.h"
#include "lang/plan.h"

enum {
    MAX_BUILD_NAME = 100,
};

const struct source *source_file(const struct source *source, size_t index) {
    return index ? &source->others[index - 1] : source;
}

struct source source_alone(const struct source *file) {
    struct source view = *file;
    view.others = NULL;
    view.made_from = NULL;
    view.other_count = 0;
    view.any_principal = false;
    return view;
}

const struct source *source_file_named(const struct source *source, const char *name) {
    for (size_t i = !source->name; i <= source->other_count; i++)
        if (equal(source_file(source, i)->name, name))
            return source_file(source, i);
    return NULL;
}

static bool build_name_is_taken(const struct source *source, const char *name) {
    for (size_t i = !source->name; i <= source->other_count; i++)
        if (equal(source_file(source, i)->build_name, name))
            return true;
    return false;
}

// The file's own name where that is safe in a command, an #include and a compiler's message.
static char *make_build_name(const struct source *source, const char *name) {
    const char *base = path_name(name);
    AUTO_FREE char *plain = xstrdup(base + MAX((int64_t)strlen(base) - MAX_BUILD_NAME, 0));
    for (char *at = plain; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._+-", *at))
            *at = '_';
    bool starts_well = isalnum((unsigned char)plain[0]) || (plain[0] == '_' && plain[1] != '_');
    char *chosen =
        xformat("%s%s%s", starts_well ? "" : "file", plain, strchr(plain, '.') ? "" : ".txt");
    for (int number = 2; build_name_is_taken(source, chosen); number++) {
        free(chosen);
        chosen = xformat("file%d.%s", number, plain);
    }
    return chosen;
}

static struct source make_file(const struct source *beside, const char *name,
                               const struct language *language, const char *bytes, size_t length) {
    struct source file = {
        .name = xstrdup(name), .build_name = make_build_name(beside, name), .language = language};
    const struct source_decoding found =
        decode_source(bytes, length, !language || language->has_c_syntax, &file.text, &file.notes);
    file.not_text = found.not_text;
    file.ambiguous_line = found.ambiguous_line;
    file.raw_string_line = found.raw_string_line;
    return file;
}

struct source source_from_bytes(const char *name, const char *bytes, size_t length) {
    const struct language *language = language_of(name);
    return make_file(&(struct source){0}, name, language ? language : &languages[LANGUAGE_C], bytes,
                     length);
}

bool source_read(const char *path, struct source *source, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, SOURCE_LIMIT, &bytes, error))
        return false;
    *source = source_from_bytes(path_name(path), buffer_string(&bytes), bytes.length);
    return true;
}

static void set_language(struct source *file, const struct language *language) {
    strings_take(&file->notes, xformat("The file was judged as %s, although its name does not say "
                                       "so.",
                                       language->name));
    file->language = language;
}

bool source_settle_language(struct source *source, const struct compile_options *options,
                            struct error *error) {
    const struct language *c = &languages[LANGUAGE_C], *cpp = &languages[LANGUAGE_CPP];
    // The principal file is asked by itself, since an unused neighbour may be in the other
    // language.
    const struct source principal = source_alone(source);
    if (recipe_uses_make(options->recipe) || !options->takes[LANGUAGE_CPP] ||
        source->language != c || !source_is_surely_cpp(&principal))
        return true;
    // A macro can make C of any tokens, so the compiler has the last word.
    AUTO_COMPILATION struct compilation as_c = {0};
    if (!compile(source, options, &as_c, error))
        return false;
    if (as_c.built && strings_contain(&as_c.files, source->name))
        return true;
    set_language(source, cpp);
    // Without extern "C", C++ can call a helper only if that is C++ too.
    bool calls_c = source_has_sequence(source, "extern \"C\"");
    for (struct source *other = source->others; other < source->others + source->other_count;
         other++)
        if (other->language == c && (!calls_c || source_is_surely_cpp(other)))
            set_language(other, cpp);
    return true;
}

bool source_add_file(struct source *source, const char *name, const char *bytes, size_t length) {
    size_t count = source->other_count + (source->name != NULL);
    if (source_file_named(source, name) || count >= MAX_SOURCE_FILES)
        return false;
    const struct source file = make_file(source, name, language_of(name), bytes, length);
    *PUSH(source->others, source->other_count) = file;
    return true;
}

static void make_principal(struct source *source, size_t index) {
    struct source *others = source->others;
    size_t count = source->other_count - 1;
    *source = others[index];
    memmove(others + index, others + index + 1, (count - index) * sizeof *others);
    source->others = others;
    source->other_count = count;
    source->any_principal = true;
}

bool source_pick_principal(struct source *source, const bool takes[LANGUAGE_COUNT]) {
    const struct compile_options options = {.form = FORM_PROGRAM, .takes = takes};
    AUTO_FILESET struct fileset files = fileset_make(source, NULL);
    AUTO_PLAN struct build_plan plan = build_plan_make(&files, source, &options);
    if (plan.first)
        make_principal(source, files.members[plan.first->member].file - source->others);
    return plan.first;
}

void data_files_take(struct data_files *files, const char *name, struct buffer *bytes,
                     bool is_executable) {
    size_t length = bytes->length;
    *PUSH(files->items, files->count) =
        (struct named_blob){.name = xstrdup(name),
                            .bytes = blob_of_bytes(buffer_take(bytes), length),
                            .is_executable = is_executable};
}

void data_files_free(struct data_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free((char *)files->items[i].name);
        free((char *)files->items[i].bytes.bytes);
    }
    free(files->items);
}

static void made_from_free(struct made_from *made) {
    data_files_free(&made->files);
    strings_free(&made->notes);
    free(made->refusal);
    free(made->lost);
    free(made->doubt);
    strings_free(&made->rivals);
    free(made);
}

void source_free(struct source *source) {
    if (source->made_from)
        made_from_free(source->made_from);
    for (size_t i = 0; i < source->other_count; i++)
        source_free(&source->others[i]);
    free(source->others);
    free(source->name);
    free(source->build_name);
    free(source->listed_path);
    buffer_free(&source->text);
    strings_free(&source->notes);
    *source = (struct source){0};
}

char *source_describe_not_text(const struct source *file) {
    return xformat("%s is %s, not %s source; hand in the plain text file", file->name,
                   file->not_text, file->language->name);
}

void data_files_digest(const struct data_files *files, struct digest *digest) {
    for (const struct named_blob *file = files->items; file < files->items + files->count; file++) {
        digest_string(digest, file->name);
        digest_bytes(digest, file->bytes.bytes, (size_t)file->bytes.length);
    }
}

static void made_from_digest(const struct made_from *made, struct digest *digest) {
    digest_integer(digest, (int64_t)made->files.count);
    data_files_digest(&made->files, digest);
    digest_strings(digest, &made->notes);
    digest_strings(digest, &made->rivals);
    digest_string(digest, made->refusal ? made->refusal : "");
    digest_string(digest, made->lost ? made->lost : "");
    digest_string(digest, made->doubt ? made->doubt : "");
}

void source_digest(const struct source *source, struct digest *digest) {
    if (source->made_from)
        made_from_digest(source->made_from, digest);
    digest_string(digest, source->name ? source->name : "");
    digest_string(digest, source->language ? source->language->name : "");
    digest_string(digest, source->not_text ? source->not_text : "");
    digest_bytes(digest, buffer_string(&source->text), source->text.length);
    digest_strings(digest, &source->notes);
    if (source->listed_path)
        digest_string(digest, source->listed_path);
    digest_integer(digest, source->any_principal);
    digest_integer(digest, (int64_t)source->other_count);
    for (size_t i = 0; i < source->other_count; i++)
        source_digest(&source->others[i], digest);
}

bool source_write(const struct source *source, const char *folder, struct error *error) {
    for (size_t i = !source->name; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        if (!write_below(folder, file->name, blob_of_buffer(&file->text), error))
            return false;
    }
    return true;
}
