#include "grading/results/work_files.h"

#include <sys/mman.h>

#include "base/files.h"
#include "base/utf8.h"
#include "report/html/work_page.h"

static bool put_copy(struct folder *folder, struct copy_name copy, const struct buffer *bytes,
                     struct error *error) {
    AUTO_FREE char *name = path_join(WORK_FOLDER, copy.text);
    return folder_put_copy(folder, name, bytes, error);
}

bool work_files_bring(struct folder *folder, const struct student *student, struct error *error) {
    for (size_t i = 0; i < student->handin_count; i++)
        for (size_t j = 0; j < student->handins[i].file_count; j++) {
            const struct submitted_file *file = &student->handins[i].files[j];
            AUTO_BUFFER struct buffer bytes = {0};
            if (!*file->copy.text)
                continue;
            if (!store_read(file->bytes, &bytes, error))
                return false;
            // One that an earlier run brought has no bytes here, and neither has an empty one.
            if ((bytes.length || copy_holds(file->copy, &bytes)) &&
                !put_copy(folder, file->copy, &bytes, error))
                return false;
        }
    return true;
}

bool work_files_absorb(struct folder *folder, const char *shard, struct error *error) {
    AUTO_FREE char *from = path_join(shard, WORK_FOLDER);
    AUTO_STRINGS struct strings names = {0};
    list_folder(from, &names);
    for (size_t i = 0; i < names.count; i++) {
        const struct copy_name copy = copy_name_parse(names.items[i]);
        AUTO_FREE char *path = path_join(from, names.items[i]);
        AUTO_BUFFER struct buffer bytes = {0};
        if (*copy.text && (!read_file(path, DOCUMENT_LIMIT, &bytes, error) ||
                           !put_copy(folder, copy, &bytes, error)))
            return false;
    }
    return true;
}

// One student's page in the making.
struct work_writer {
    struct folder *folder;
    json_t *needed;
    struct work_room room;
    struct error *error;
};

static json_t *decode(const char *name, const struct buffer *bytes, bool is_code) {
    AUTO_BUFFER struct buffer text = {0};
    if (is_code) {
        AUTO_SOURCE struct source source =
            source_from_bytes(name, buffer_string(bytes), bytes->length);
        return source.not_text ? NULL : string_to_json(buffer_string(&source.text));
    }
    decode_text(buffer_string(bytes), bytes->length, &text);
    AUTO_FREE char *with_returns = replace_all(buffer_string(&text), "\r\n", "\n");
    AUTO_FREE char *lines = replace_all(with_returns, "\r", "\n");
    return string_to_json(lines);
}

static bool explain_absence(const struct submitted_file *file, json_t *view) {
    AUTO_FREE char *error_text = file->error_text ? xformat("It %s.", file->error_text) : NULL;
    const char *otherwise = *file->copy.text
                                ? "Its copy is missing from this folder, or was changed."
                                : "There is no copy: it is no text, document or picture, is "
                                  "damaged or past a limit, or an earlier release read it.";
    put(view, "why_not", string_to_json(error_text ? error_text : otherwise));
    return true;
}

// The record has the bytes of code and of what make needs, so those get a copy only if the page
// cannot show them.
static bool describe_file(struct work_writer *writer, const struct submitted_file *file,
                          json_t *view) {
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_FREE char *stored = path_join(WORK_FOLDER, file->copy.text);
    if (*file->copy.text)
        put(writer->needed, stored, json_true());
    if (file->is_kept && !store_read(file->bytes, &bytes, writer->error))
        return false;
    // A report that the teacher has written in is still theirs to open.
    if (!file->is_kept &&
        (!*file->copy.text || !folder_read(writer->folder, stored, DOCUMENT_LIMIT, &bytes) ||
         (copy_is_text(file->copy) && !copy_holds(file->copy, &bytes))))
        return explain_absence(file, view);
    const struct copy_name copy = file->is_kept ? copy_name_of(file->name, &bytes) : file->copy;
    bool is_code = name_is_code(file->name);
    json_t *text = is_code || copy_is_text(copy) ? decode(file->name, &bytes, is_code) : NULL;
    put(view, "decoded", text);
    put(view, "is_code", json_boolean(is_code));
    size_t shown = work_room_take(&writer->room, member_string(view, "decoded"));
    put(view, "shown", json_integer((json_int_t)shown));
    if (text && shown == json_string_length(text))
        return true;
    if (!*copy.text)
        return text || explain_absence(file, view);
    AUTO_FREE char *name = path_join(WORK_FOLDER, copy.text);
    put(writer->needed, name, json_true());
    put(view, "copy", json_string(copy.text));
    return !file->is_kept || put_copy(writer->folder, copy, &bytes, writer->error);
}

static json_t *facts_of(const struct handin *handin) {
    AUTO_STRINGS struct strings facts = {0};
    char stamp[32];
    struct tm parts;
    time_t time = handin->timing.time;
    if (time && !handin->is_untimed && gmtime_r(&time, &parts) &&
        strftime(stamp, sizeof stamp, "%F %R", &parts))
        strings_add(&facts, stamp);
    if (handin->served_for)
        strings_take(&facts, xformat("for problem %s", handin->served_for));
    if (handin->team)
        strings_add(&facts, handin->team);
    if (handin->is_added)
        strings_add(&facts, "added later");
    if (handin->is_superseded)
        strings_add(&facts, "a later attempt counts");
    return strings_to_json(&facts);
}

static bool describe_handin(struct work_writer *writer, const json_t *stored, json_t *views) {
    // The record has these bytes in memory already.
    AUTO_CLOSE int memory = memfd_create("handin", MFD_CLOEXEC);
    if (memory < 0)
        return fail_errno(writer->error, ERROR_HOST, "cannot make a working file");
    struct blob_store store = {.file = memory};
    AUTO(handin_free) struct handin handin = {0};
    if (!handin_from_json(stored, &store, &handin, writer->error))
        return false;
    json_t *files = json_array();
    json_array_append_new(views, json_pack("{so so}", "facts", facts_of(&handin), "files", files));
    // Data and output come last, so that they take only the room that is left.
    for (int is_rest = 0; is_rest < 2; is_rest++)
        for (size_t i = 0; i < handin.file_count; i++) {
            const struct submitted_file *file = &handin.files[i];
            if (is_rest == (name_is_code(file->name) || document_is_for_reading(file->name)))
                continue;
            json_t *view = json_pack("{so}", "name", string_to_json(file->name));
            json_array_append_new(files, view);
            if (!describe_file(writer, file, view))
                return false;
            put(json_array_get(json_object_get(stored, "files"), i), "decoded",
                json_incref(json_object_get(view, "decoded")));
        }
    return true;
}

bool work_files_add(struct folder *folder, const struct transcript *student, json_t *needed,
                    struct error *error) {
    struct work_writer writer = {.folder = folder, .needed = needed, .error = error};
    json_auto_t *views = json_array();
    for (size_t i = json_array_size(student->handins); i-- > 0;)
        if (!describe_handin(&writer, json_array_get(student->handins, i), views))
            return false;
    AUTO_BUFFER struct buffer page = {0};
    render_work_page(student, views, &page);
    AUTO_FREE char *name = work_href(student->href, NULL);
    put(needed, name, json_true());
    if (json_object_get(folder->written, name))
        return folder_put_output(folder, name, &page, error);
    // Where a backup was copied back, a later run's page is still there, and is nobody's edit.
    return folder_put_new_output(folder, name, &page, error);
}

bool work_files_tidy(struct folder *folder, const json_t *needed, struct error *error) {
    AUTO_FREE char *path = path_join(folder->path, WORK_FOLDER);
    AUTO_STRINGS struct strings names = {0};
    list_folder(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *name = path_join(WORK_FOLDER, names.items[i]);
        if (json_object_get(needed, name))
            continue;
        if (json_object_get(folder->written, name) && !folder_put_output(folder, name, NULL, error))
            return false;
        // A copy that the teacher has written in stays.
        const struct copy_name copy = copy_name_parse(names.items[i]);
        AUTO_BUFFER struct buffer bytes = {0};
        if (*copy.text && folder_read(folder, name, DOCUMENT_LIMIT, &bytes) &&
            copy_holds(copy, &bytes) && !folder_remove(folder, name, error))
            return false;
    }
    return true;
}
