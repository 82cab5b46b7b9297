#include "problem/program_source.h"

#include "base/files.h"
#include "lang/file_names.h"
#include "problem/text/pairing.h"

const char *language_code(const struct language *language) {
    static const char *const codes[LANGUAGE_COUNT] = {
        [LANGUAGE_C] = "c", [LANGUAGE_CPP] = "cpp", [LANGUAGE_PYTHON] = "python3"};
    return codes[language->id];
}

bool names_program(const char *name) {
    return !is_header_name(name) && !ends_with(name, "~") &&
           !is_one_of(extension_of(name),
                      WORDS("", ".md", ".txt", ".yaml", ".json", ".pdf", ".in", ".ans", ".out",
                            ".o", ".exe", ".pyc", ".class", ".gch", ".bak", ".orig"));
}

// The format gives some languages more endings than the judge does, and takes .C for C++.
static char *usual_name(const char *name) {
    if (is_one_of(extension_of(name), WORDS(".C", ".c++")))
        return xformat("%.*s.cpp", (int)(extension_of(name) - name), name);
    return xstrdup(name);
}

static void substitute(struct buffer *text, const char *name, const char *variant,
                       const json_t *value) {
    AUTO_FREE char *mark = xformat("{{%s%s%s}}", name, *variant ? "." : "", variant);
    if (!json_is_string(value) || !strstr(buffer_string(text), mark) || text->length > SOURCE_LIMIT)
        return;
    AUTO_FREE char *replaced = replace_all(text->data, mark, json_string_value(value));
    buffer_truncate(text, 0);
    buffer_add(text, replaced);
}

void substitute_constants(const json_t *constants, struct buffer *text) {
    const char *name, *variant;
    json_t *constant, *value;
    json_object_foreach((json_t *)constants, name, constant) {
        const json_t *plain =
            json_is_object(constant) ? json_object_get(constant, "value") : constant;
        substitute(text, name, "", plain);
        substitute(text, name, "value", plain);
        json_object_foreach(constant, variant, value) {
            substitute(text, name, variant, value);
        }
    }
}

static bool add_file(const char *folder, const char *name, const json_t *constants,
                     struct source *source, struct error *error) {
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_FREE char *usual = usual_name(name);
    AUTO_BUFFER struct buffer text = {0};
    if (!read_file(path, SOURCE_LIMIT, &text, error))
        return false;
    substitute_constants(constants, &text);
    return source_add_file(source, usual, buffer_string(&text), text.length) ||
           fail(error, ERROR_INPUT, "%s: a program may have at most %d files", path,
                MAX_SOURCE_FILES);
}

bool add_program_files(const char *folder, const json_t *constants, struct source *source,
                       struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (!list_case_folder(folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *usual = usual_name(names.items[i]);
        bool is_wanted =
            path_name(usual)[0] != '.' && (language_of(usual) || is_header_name(usual));
        if (is_wanted && !add_file(folder, names.items[i], constants, source, error))
            return false;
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
    if (!read_file(path, SOURCE_LIMIT, &text, error))
        return false;
    substitute_constants(constants, &text);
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
