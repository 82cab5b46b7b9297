#include "grading/matching/matching.h"

#include "base/files.h"

void selection_free(struct selection *selection) {
    free(selection->files);
    *selection = (struct selection){0};
}

static bool add_file(const struct submitted_file *file, bool keeps_folders, struct source *source,
                     struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!store_read(file->bytes, &bytes, error))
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

bool submission_load_file(const struct submitted_file *file, struct source *source,
                          struct error *error) {
    return add_file(file, false, source, error);
}

bool submission_load(const struct class *class, const struct selection *selection,
                     struct source *source, struct error *error) {
    for (size_t i = 0; i < selection->count; i++)
        if (!add_file(selection->files[i], selection->count > 1, source, error))
            return false;
    source->any_principal = selection->is_open;
    source_detect_cpp(source, class->assignment->parts[selection->problem].problem.languages);
    return true;
}

bool submission_sha256(const struct selection *selection, struct hash *sha256,
                       struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!store_read(selection->files[0]->bytes, &bytes, error))
        return false;
    *sha256 = sha256_of(buffer_string(&bytes), bytes.length);
    return true;
}
