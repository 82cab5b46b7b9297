#include "grading/matching/load_submission.h"

#include "base/files.h"

void selection_free(struct selection *selection) {
    free(selection->files);
    *selection = (struct selection){0};
}

static bool add_file(const struct class *class, const struct submitted_file *file,
                     bool keeps_folders, struct source *source, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_file_read(&class->download->blob_file, file->bytes, &bytes, error))
        return false;
    AUTO_FREE char *name = name_as_source(keeps_folders ? file->name : path_name(file->name));
    if (source->name)
        source_add_file(source, name, buffer_string(&bytes), bytes.length);
    else
        *source = source_from_bytes(name, buffer_string(&bytes), bytes.length);
    if (!ends_with(file->name, name))
        strings_take(&source->notes,
                     xformat("%s was judged as %s.", path_name(file->name), path_name(name)));
    return true;
}

bool submission_load_file(const struct class *class, const struct submitted_file *file,
                          struct source *source, struct error *error) {
    return add_file(class, file, false, source, error);
}

// No C program has these tokens, unless it is written to be both languages.
static bool is_surely_cpp(const struct source *source) {
    static const char *const signs[] = {
        "using namespace",
        "std ::",
        "class Solution",
        "public :",
        "template < typename",
        "template < class",
        "= new int",
        "include < bits / stdc",
        "include < iostream >",
        "include < vector >",
        "include < string >",
        "include < algorithm >",
        "include < cstdio >",
        "include < cstdlib >",
        "include < cstring >",
        "include < climits >",
        "include < cmath >",
    };
    for (size_t i = 0; i < COUNT(signs); i++)
        if (source_has_sequence(source, signs[i]))
            return !source_mentions(source, "__cplusplus");
    return false;
}

bool submission_load(const struct class *class, const struct selection *selection,
                     struct source *source, struct error *error) {
    for (size_t i = 0; i < selection->count; i++)
        if (!add_file(class, selection->files[i], selection->count > 1, source, error))
            return false;
    const struct language *c = &languages[LANGUAGE_C], *cpp = &languages[LANGUAGE_CPP];
    if (!problem_takes(&class->assignment->parts[selection->problem].problem, cpp))
        return true;
    // The principal file is asked by itself, since an unused neighbour may be in the other
    // language.
    struct source alone = *source;
    alone.other_count = 0;
    if (source->language == c && is_surely_cpp(&alone)) {
        source_set_language(source, cpp);
        for (size_t i = 0; i < source->other_count; i++)
            if (source->others[i].language == c)
                source_set_language(&source->others[i], cpp);
    }
    return true;
}

bool submission_sha256(const struct class *class, const struct selection *selection,
                       struct hash *sha256, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_file_read(&class->download->blob_file, selection->files[0]->bytes, &bytes, error))
        return false;
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_of(buffer_string(&bytes), bytes.length, sum);
    for (size_t i = 0; i < sizeof sum; i++)
        snprintf(sha256->hex + 2 * i, 3, "%02x", sum[i]);
    return true;
}
