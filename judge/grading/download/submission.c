#include "grading/download/download.h"

#include "base/files.h"
#include "base/json.h"

struct submitted_file submitted_file_copy(const struct submitted_file *file, const char *name) {
    struct submitted_file copy = *file;
    copy.name = xstrdup(name);
    copy.error_text = file->error_text ? xstrdup(file->error_text) : NULL;
    return copy;
}

void submitted_file_free(struct submitted_file *file) {
    free(file->name);
    free(file->error_text);
}

bool submitted_files_share_documents(struct submitted_file *kept, size_t kept_count,
                                     const struct submitted_file *again, size_t again_count) {
    json_auto_t *places = json_object(), *copies = json_object();
    for (size_t i = 0; i < kept_count; i++) {
        json_object_set_new_nocheck(places, kept[i].name, json_integer((json_int_t)i));
        put(copies, kept[i].copy.text, json_true());
    }
    // The first pass only compares, so that nothing has changed if a document differs.
    for (int pass = 0; pass < 2; pass++)
        for (const struct submitted_file *file = again; file < again + again_count; file++) {
            const json_t *place = json_object_get(places, file->name);
            if (!place || !*file->copy.text)
                continue;
            struct submitted_file *old = &kept[json_integer_value(place)];
            if (*old->copy.text && !json_object_get(copies, file->copy.text))
                return false;
            if (pass == 1 && !old->is_kept &&
                (!*old->copy.text || equal(old->copy.text, file->copy.text))) {
                old->copy = file->copy;
                old->bytes = file->bytes;
            }
        }
    return true;
}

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
    download->keeps_data = submission->keeps_data;
    if (!download_read(path, "", download, error))
        return false;
    size_t earlier = submission->count;
    for (const struct submitted_file *entry = download->entries;
         entry < download->entries + download->count; entry++) {
        if (ends_with(entry->name, "/") && !entry->error_text)
            continue;
        AUTO_FREE char *longer =
            has_file(submission, earlier, entry->name) ? path_join(path, entry->name) : NULL;
        struct submitted_file *file = PUSH(submission->files, submission->count);
        *file = submitted_file_copy(entry, longer ? longer : entry->name);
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

bool submission_read(const struct problem *problem, const struct strings *paths,
                     const struct strings *headers, struct submission *submission,
                     struct error *error) {
    submission->path = paths->items[0];
    submission->keeps_data = recipe_uses_make(&problem->build);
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
    strings_free(&submission->listed);
    for (size_t i = 0; i < submission->count; i++)
        submitted_file_free(&submission->files[i]);
    free(submission->files);
    for (size_t i = 0; i < submission->operand_count; i++) {
        download_free(&submission->operands[i].download);
        buffer_free(&submission->operands[i].file);
    }
    free(submission->operands);
}
