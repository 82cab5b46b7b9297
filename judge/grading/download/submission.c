#include "grading/download/download.h"

#include "base/files.h"

static bool has_file(const struct submission *submission, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (equal(submission->files[i].name, name))
            return true;
    return false;
}

static struct operand_bytes *add_operand(struct submission *submission) {
    struct operand_bytes *operand = PUSH(submission->operands, submission->operand_count);
    memset(operand, 0, sizeof *operand);
    return operand;
}

// Where two operands hold the same name, the later file is told apart by its operand.
static bool add_folder_or_archive(const char *path, struct submission *submission,
                                  struct error *error) {
    struct download *download = &add_operand(submission)->download;
    if (!download_read(path, "", download, error))
        return false;
    size_t earlier = submission->count;
    for (const struct entry *entry = download->entries; entry < download->entries + download->count;
         entry++) {
        if (ends_with(entry->path, "/") && !entry->error_text)
            continue;
        bool is_taken = has_file(submission, earlier, entry->path);
        struct submitted_file *file = PUSH(submission->files, submission->count);
        *file = (struct submitted_file){
            .name = is_taken ? path_join(path, entry->path) : xstrdup(entry->path),
            .error_text = entry->error_text ? xstrdup(entry->error_text) : NULL,
            .is_kept = entry->is_kept,
            .bytes = entry->bytes};
    }
    return true;
}

static bool add_file(const char *path, struct submission *submission, struct error *error) {
    struct buffer *bytes = &add_operand(submission)->file;
    if (!read_file(path, SOURCE_LIMIT, bytes, error))
        return false;
    const char *name =
        has_file(submission, submission->count, path_name(path)) ? path : path_name(path);
    struct submitted_file *file = PUSH(submission->files, submission->count);
    *file = (struct submitted_file){
        .name = xstrdup(name), .is_kept = true, .is_operand = true, .bytes = blob_of_buffer(bytes)};
    return true;
}

bool submission_read(const struct strings *paths, const struct strings *headers,
                     struct submission *submission, struct error *error) {
    submission->path = paths->items[0];
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        bool holds_files = is_folder(path) || name_archive_ending(path);
        submission->is_one_file = paths->count == 1 && !holds_files;
        if (!(holds_files ? add_folder_or_archive : add_file)(path, submission, error))
            return false;
    }
    for (size_t i = 0; i < headers->count; i++) {
        if (has_file(submission, submission->count, path_name(headers->items[i])))
            return fail(error, ERROR_INPUT, "--header %s: that name is taken or reserved",
                        headers->items[i]);
        if (!add_file(headers->items[i], submission, error))
            return false;
    }
    return true;
}

bool submission_require_whole(const struct submission *submission, struct error *error) {
    for (size_t i = 0; i < submission->count; i++) {
        const struct submitted_file *file = &submission->files[i];
        if (file->error_text && (name_is_code(file->name) || name_archive_ending(file->name) ||
                                 ends_with(file->name, "/")))
            return fail(error, ERROR_INPUT, "%s: %.200s %s", submission->path, file->name,
                        file->error_text);
    }
    return true;
}

bool submission_decode(const struct submission *submission, const bool takes[LANGUAGE_COUNT],
                       struct source *source, struct error *error) {
    for (size_t i = 0; i < submission->count; i++) {
        const struct submitted_file *file = &submission->files[i];
        AUTO_FREE char *name = name_as_source(file->name);
        if (!file->is_kept || !(file->is_operand || name_is_code(name)) ||
            source_file_named(source, name))
            continue;
        AUTO_BUFFER struct buffer bytes = {0};
        if (!store_read(file->bytes, &bytes, error))
            return false;
        if (i == 0 && submission->is_one_file)
            *source = source_from_bytes(name, buffer_string(&bytes), bytes.length);
        else if (!source_add_file(source, name, buffer_string(&bytes), bytes.length))
            return fail(error, ERROR_INPUT, "a submission may have at most %d sources and headers",
                        MAX_SOURCE_FILES);
    }
    if (source->name || source_pick_principal(source, takes))
        return true;
    return submission_require_whole(submission, error) &&
           fail(error, ERROR_INPUT,
                "%s: there is no source file, such as main.c, in the submission", submission->path);
}

void submission_free(struct submission *submission) {
    for (size_t i = 0; i < submission->count; i++) {
        free(submission->files[i].name);
        free(submission->files[i].error_text);
    }
    free(submission->files);
    for (size_t i = 0; i < submission->operand_count; i++) {
        download_free(&submission->operands[i].download);
        buffer_free(&submission->operands[i].file);
    }
    free(submission->operands);
}
