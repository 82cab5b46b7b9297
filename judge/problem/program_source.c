#include "problem/programs.h"

#include <elf.h>

#include "base/files.h"
#include "lang/file_names.h"
#include "problem/text/tests.h"

#define DATA_LIMIT (256 * MIB)

// What a build or an editor left behind.
static bool is_leftover(const char *name) {
    return path_name(name)[0] == '.' || ends_with(name, "~") ||
           is_one_of(extension_of(name),
                     WORDS(".o", ".exe", ".pyc", ".class", ".gch", ".bak", ".orig"));
}

bool names_program(const char *name) {
    return !is_header_name(name) && !is_leftover(name) &&
           !is_one_of(extension_of(name),
                      WORDS("", ".md", ".txt", ".yaml", ".json", ".pdf", ".in", ".ans", ".out"));
}

// The format gives some languages more endings than the judge does, and takes .C for C++.
static char *usual_name(const char *name) {
    if (is_one_of(extension_of(name), WORDS(".C", ".c++")))
        return xformat("%.*s.cpp", (int)(extension_of(name) - name), name);
    return xstrdup(name);
}

// `mark` is NAME or NAME.VARIANT. NULL if there is no such constant.
static const char *find_constant(const json_t *constants, const char *mark, size_t length) {
    const char *dot = memchr(mark, '.', length), *end = mark + length;
    AUTO_FREE char *name = xstrndup(mark, (dot ? dot : end) - mark);
    const json_t *constant = json_object_get(constants, name);
    AUTO_FREE char *variant = dot ? xstrndup(dot + 1, end - dot - 1) : xstrdup("value");
    if (json_is_object(constant))
        return json_string_value(json_object_get(constant, variant));
    return equal(variant, "value") ? json_string_value(constant) : NULL;
}

bool read_with_constants(const char *path, size_t limit, const json_t *constants,
                         struct buffer *text, struct error *error) {
    if (!json_object_size(constants))
        return read_file(path, limit, text, error);
    AUTO_BUFFER struct buffer raw = {0};
    if (!read_file(path, limit, &raw, error))
        return false;
    const char *copied = buffer_string(&raw), *end = copied + raw.length;
    for (const char *at = copied; text->length <= limit && (at = memmem(at, end - at, "{{", 2));
         at++) {
        size_t length = strcspn(at + 2, "{}\n");
        const char *value =
            starts_with(at + 2 + length, "}}") ? find_constant(constants, at + 2, length) : NULL;
        if (!value)
            continue;
        buffer_add_bytes(text, copied, at - copied);
        buffer_add(text, value);
        copied = at + length + 4;
    }
    buffer_add_bytes(text, copied, end - copied);
    return text->length <= limit ||
           fail(error, ERROR_INPUT, "with its constants filled in, %s is over the limit of %zu KiB",
                path, (size_t)(limit / KIB));
}

static bool add_file(const char *folder, const char *name, const json_t *constants,
                     struct source *source, struct error *error) {
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_FREE char *usual = usual_name(name);
    AUTO_BUFFER struct buffer text = {0};
    if (!read_with_constants(path, SOURCE_LIMIT, constants, &text, error))
        return false;
    return source_add_file(source, usual, buffer_string(&text), text.length) ||
           fail(error, ERROR_INPUT, "%s: a program may have at most %d files", path,
                MAX_SOURCE_FILES);
}

static bool is_code(const char *name) {
    AUTO_FREE char *usual = usual_name(name);
    return is_code_name(usual);
}

bool add_program_files(const char *folder, const json_t *constants, struct source *source,
                       struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (!list_files_below(folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        bool is_wanted = is_code(names.items[i]) && !is_leftover(names.items[i]);
        if (is_wanted && !add_file(folder, names.items[i], constants, source, error))
            return false;
    }
    return true;
}

bool add_data_files(const char *folder, const json_t *constants, struct data_files *files,
                    struct hash *key, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (is_folder(folder) && !list_files_below(folder, &names, error))
        return false;
    size_t total = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (is_code(name) || is_leftover(name) || name[0] == '.' || foreign_language_of(name))
            continue;
        AUTO_FREE char *path = path_join(folder, name);
        AUTO_BUFFER struct buffer bytes = {0};
        if (!read_with_constants(path, DATA_LIMIT, constants, &bytes, error))
            return false;
        if (starts_with(buffer_string(&bytes), ELFMAG))
            continue;
        total += bytes.length;
        if (total > DATA_LIMIT)
            return fail(error, ERROR_INPUT, "the data files in %s are over the limit of %d MiB",
                        folder, (int)(DATA_LIMIT / MIB));
        struct digest digest = digest_begin();
        digest_string(&digest, key->hex);
        digest_string(&digest, name);
        digest_bytes(&digest, buffer_string(&bytes), bytes.length);
        *key = digest_end(&digest);
        size_t length = bytes.length;
        *PUSH(files->items, files->count) = (struct named_blob){
            .name = xstrdup(name), .bytes = blob_of_bytes(buffer_take(&bytes), length)};
    }
    return true;
}

// NULL if the name's ending says nothing.
static char *describe_foreign(const char *name) {
    const char *language = foreign_language_of(name);
    return language ? xformat("is written in %s", language) : NULL;
}

static bool read_folder(const char *path, const json_t *constants, struct source *source,
                        char **obstacle, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(path, &names);
    if (strings_contain(&names, "build") || strings_contain(&names, "run")) {
        *obstacle = xstrdup("has a build or run script");
        return true;
    }
    bool takes[LANGUAGE_COUNT];
    memset(takes, true, sizeof takes);
    if (!add_program_files(path, constants, source, error))
        return false;
    if (source_pick_principal(source, takes))
        return true;
    for (size_t i = 0; i < names.count && !*obstacle; i++)
        *obstacle = describe_foreign(names.items[i]);
    if (!*obstacle)
        *obstacle = xstrdup("holds no C, C++ or Python 3 source");
    return true;
}

static bool read_single_file(const char *path, const json_t *constants, struct source *source,
                             struct error *error) {
    AUTO_FREE char *usual = usual_name(path_name(path));
    AUTO_BUFFER struct buffer text = {0};
    if (!read_with_constants(path, SOURCE_LIMIT, constants, &text, error))
        return false;
    *source = source_from_bytes(usual, buffer_string(&text), text.length);
    AUTO_FREE char *folder = path_parent(path);
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (is_header_name(name) && strstr(buffer_string(&text), name) &&
            !add_file(folder, name, constants, source, error))
            return false;
    }
    return true;
}

static bool asks_for_python2(const struct source *source) {
    const char *text = buffer_string(&source->text);
    AUTO_FREE char *line = xstrndup(text, strcspn(text, "\n"));
    return starts_with(line, "#!") && strstr(line, "python2");
}

bool read_program(const char *path, const json_t *constants, struct source *source, char **obstacle,
                  struct error *error) {
    AUTO_FREE char *usual = usual_name(path);
    if (is_folder(path)) {
        if (!read_folder(path, constants, source, obstacle, error))
            return false;
    } else if (!language_of(usual)) {
        *obstacle = describe_foreign(path);
        if (!*obstacle)
            *obstacle = xstrdup("is not written in C, C++ or Python 3");
    } else if (!read_single_file(path, constants, source, error)) {
        return false;
    }
    if (!*obstacle && asks_for_python2(source))
        *obstacle = xstrdup("is written in Python 2");
    return true;
}
