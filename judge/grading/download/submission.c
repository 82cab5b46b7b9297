#include "grading/download/download.h"

#include "base/files.h"
#include "grading/download/names.h"

static bool add_source(const char *name, const struct buffer *bytes, struct source *source,
                       struct error *error) {
    AUTO_FREE char *source_name = name_as_source(name);
    if (source_file_named(source, name) || source_file_named(source, source_name))
        return true;
    return source_add_file(source, source_name, buffer_string(bytes), bytes->length) ||
           fail(error, ERROR_INPUT, "a submission may have at most %d sources and headers",
                MAX_SOURCE_FILES);
}

static bool add_folder_or_archive(const char *path, struct source *source, struct error *error) {
    AUTO_DOWNLOAD struct download download = {0};
    if (!download_read(path, "", &download, error))
        return false;
    for (const struct entry *entry = download.entries; entry < download.entries + download.count;
         entry++) {
        bool may_hold_code = name_is_code(entry->path) || name_archive_ending(entry->path) ||
                             ends_with(entry->path, "/");
        if (entry->error_text && may_hold_code)
            return fail(error, ERROR_INPUT, "%s: %.200s %s", path, entry->path, entry->error_text);
        if (!entry->is_kept || !name_is_code(entry->path))
            continue;
        AUTO_BUFFER struct buffer bytes = {0};
        if (!store_read(entry->bytes, &bytes, error) ||
            !add_source(entry->path, &bytes, source, error))
            return false;
    }
    return true;
}

static bool holds_files(const char *path) {
    return is_folder(path) || name_archive_ending(path);
}

static bool add_path(const char *path, struct source *source, struct error *error) {
    if (holds_files(path))
        return add_folder_or_archive(path, source, error);
    AUTO_BUFFER struct buffer bytes = {0};
    const char *name = source_file_named(source, path_name(path)) ? path : path_name(path);
    return read_file(path, SOURCE_LIMIT, &bytes, error) && add_source(name, &bytes, source, error);
}

bool submission_read(const struct strings *paths, const bool takes[LANGUAGE_COUNT],
                     struct source *source, struct error *error) {
    if (paths->count == 1 && !holds_files(paths->items[0]))
        return source_read(paths->items[0], source, error);
    *source = (struct source){0};
    for (size_t i = 0; i < paths->count; i++)
        if (!add_path(paths->items[i], source, error))
            return false;
    return source_pick_principal(source, takes) ||
           fail(error, ERROR_INPUT,
                "%s: there is no source file, such as main.c, in the submission", paths->items[0]);
}
