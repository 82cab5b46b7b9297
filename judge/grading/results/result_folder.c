#include "grading/results/result_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "report/html/work_page.h"

#define MAX_OUTPUT_BYTES (1024 * MIB)
#define MANY_DRAFTS 500
#define LOCK_FILE "state/lock"
#define DRAFTS "state/drafts"
#define COMMITTED "state/committed"
// The draft of "state/a" is "state+a". An empty "-state+a" says that the file is to go.
#define DRAFT_SLASH "+"
#define DRAFT_REMOVAL "-"

static bool has(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    return access(path, F_OK) == 0;
}

static bool make_inside(const char *folder, const char *name, struct error *error) {
    AUTO_FREE char *path = path_join(folder, name);
    return make_folders(path, error);
}

static bool sync_inside(const struct folder *folder, const char *name, struct error *error) {
    AUTO_FREE char *path = path_join(folder->path, name);
    return sync_path(path, error);
}

static void remove_inside(const struct folder *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder->path, name);
    remove_tree(path);
}

static bool rename_inside(const struct folder *folder, const char *old, const char *new,
                          struct error *error) {
    AUTO_FREE char *from = path_join(folder->path, old), *to = path_join(folder->path, new);
    return rename(from, to) == 0 || fail_errno(error, ERROR_HOST, "cannot write %s", to);
}

static char *draft_path(const struct folder *folder, const char *mark, const char *name) {
    AUTO_FREE char *flat = replace_all(name, "/", DRAFT_SLASH);
    return xformat("%s/" DRAFTS "/%s%s", folder->path, mark, flat);
}

static bool install(const struct folder *folder, const char *draft, struct error *error) {
    bool is_removal = starts_with(draft, DRAFT_REMOVAL);
    AUTO_FREE char *name = replace_all(draft + is_removal, DRAFT_SLASH, "/");
    AUTO_FREE char *from = path_join(COMMITTED, draft), *path = path_join(folder->path, name);
    if (!is_removal)
        return rename_inside(folder, from, name, error);
    return unlink(path) == 0 || errno == ENOENT ||
           fail_errno(error, ERROR_HOST, "cannot remove %s", path);
}

// Wherever this is stopped, it can be done again.
static bool install_committed(const struct folder *folder, struct error *error) {
    AUTO_FREE char *path = path_join(folder->path, COMMITTED);
    AUTO_STRINGS struct strings drafts = {0};
    if (!list_folder(path, &drafts))
        return errno == ENOENT || fail_errno(error, ERROR_HOST, "cannot read %s", path);
    for (size_t i = 0; i < drafts.count; i++)
        if (!install(folder, drafts.items[i], error))
            return false;
    if (!sync_inside(folder, ".", error) || !sync_inside(folder, "state", error) ||
        !sync_inside(folder, WORK_FOLDER, error))
        return false;
    remove_tree(path);
    return !is_folder(path) || fail(error, ERROR_HOST, "cannot remove %s", path);
}

// The kernel drops the lock when its holder dies, so there is never a stale one.
static bool take_lock(const char *path, bool writing, struct folder *folder, struct error *error) {
    AUTO_FREE char *lock = path_join(path, LOCK_FILE);
    int flags = (writing ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC;
    *folder = (struct folder){.path = path, .lock = open(lock, flags, 0666)};
    if (folder->lock < 0)
        return fail_errno(error, ERROR_INPUT, "cannot open %s", lock);
    if (flock(folder->lock, (writing ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK
               ? fail(error, ERROR_INPUT, "%s is in use by another judge; wait for it to end", path)
               : fail_errno(error, ERROR_HOST, "cannot lock %s", lock);
}

bool folder_open_to_write(const char *path, struct folder *folder, struct error *error) {
    static const char *const outputs[] = {RESULTS_FILE,  GRADES_FILE,  UPLOAD_FILE,
                                          INDEX_PAGE,    ROSTER_FILE,  FEEDBACK_FOLDER,
                                          MANIFEST_FILE, FEEDBACK_ZIP, WORK_FOLDER};
    for (size_t i = 0; i < COUNT(outputs); i++)
        if (has(path, outputs[i]) && !has(path, LOCK_FILE))
            return fail(error, ERROR_INPUT,
                        "%s holds a %s that the judge did not write; choose another --out", path,
                        outputs[i]);
    if (!make_inside(path, "state", error) || !take_lock(path, true, folder, error))
        return false;
    if (!make_inside(path, FEEDBACK_FOLDER, error) || !make_inside(path, WORK_FOLDER, error) ||
        !install_committed(folder, error))
        return false;
    folder->written = folder_get_json(folder, WRITTEN_FILE);
    if (!json_is_object(folder->written)) {
        json_decref(folder->written);
        folder->written = json_object();
    }
    AUTO_FREE char *drafts = path_join(path, DRAFTS);
    remove_tree(drafts);
    return make_empty_folder(drafts, error);
}

bool folder_open_to_read(const char *path, struct folder *folder, struct error *error) {
    if (!has(path, LOCK_FILE))
        return fail(error, ERROR_INPUT, "%s is not a folder of results", path);
    return take_lock(path, false, folder, error);
}

void folder_close(struct folder *folder) {
    if (folder->written)
        remove_inside(folder, DRAFTS);
    if (folder->path)
        close_indirect(&folder->lock);
    free(folder->backup);
    json_decref(folder->written);
    strings_free(&folder->warnings);
    *folder = (struct folder){0};
}

bool folder_exists(const char *path) {
    return has(path, LOCK_FILE);
}

bool folder_is_unfinished(const struct folder *folder) {
    return folder_has(folder, SHARD_MARK) || folder_has(folder, COMMITTED);
}

bool folder_has(const struct folder *folder, const char *name) {
    return has(folder->path, name);
}

json_t *folder_get_json(const struct folder *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder->path, name);
    return json_load_file(path, 0, NULL);
}

struct hash folder_digest(const struct folder *folder, const char *name) {
    AUTO_FREE char *draft = draft_path(folder, "", name), *path = path_join(folder->path, name);
    AUTO_FREE char *removal = draft_path(folder, DRAFT_REMOVAL, name);
    bool has_draft = folder->written && access(draft, F_OK) == 0;
    AUTO_LINES struct lines lines = lines_open(has_draft ? draft : path);
    if (!lines.file || (folder->written && access(removal, F_OK) == 0))
        return (struct hash){0};
    struct digest digest = digest_begin();
    while (lines_next(&lines))
        digest_bytes(&digest, lines.line.data, lines.line.length);
    return digest_end(&digest);
}

bool folder_read(const struct folder *folder, const char *name, size_t limit,
                 struct buffer *bytes) {
    AUTO_FREE char *draft = draft_path(folder, "", name), *path = path_join(folder->path, name);
    struct error unused;
    return read_file(access(draft, F_OK) == 0 ? draft : path, limit, bytes, &unused);
}

bool folder_create(const struct folder *folder, const char *name, const char *text,
                   struct error *error) {
    return folder_has(folder, name) || write_in(folder->path, name, text, error);
}

static bool folder_holds(const struct folder *folder, const char *name,
                         const struct buffer *bytes) {
    AUTO_FREE char *path = path_join(folder->path, name);
    AUTO_BUFFER struct buffer old = {0};
    struct error unused;
    return read_file(path, bytes->length, &old, &unused) && old.length == bytes->length &&
           memcmp(buffer_string(&old), buffer_string(bytes), old.length) == 0;
}

bool folder_put(const struct folder *folder, const char *name, const struct buffer *bytes,
                struct error *error) {
    AUTO_FREE char *draft = draft_path(folder, "", name);
    return folder_holds(folder, name, bytes) ||
           write_file(draft, bytes->data, bytes->length, error);
}

bool folder_put_json(const struct folder *folder, const char *name, const json_t *value,
                     struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_indented_json(&text, value);
    return folder_put(folder, name, &text, error);
}

bool folder_remove(const struct folder *folder, const char *name, struct error *error) {
    AUTO_FREE char *removal = draft_path(folder, DRAFT_REMOVAL, name);
    return !folder_has(folder, name) || write_file(removal, "", 0, error);
}

// The first of "STEM1ENDING", "STEM2ENDING" and so on that the folder lacks.
static char *free_name(const struct folder *folder, const char *stem, const char *ending) {
    for (int number = 1;; number++) {
        AUTO_FREE char *name = xformat("%s%d%s", stem, number, ending);
        if (!folder_has(folder, name))
            return xstrdup(name);
    }
}

static bool set_aside(struct folder *folder, const char *name, struct error *error) {
    const char *ending = strrchr(name, '.');
    AUTO_FREE char *stem = xformat("%.*s.edited-", (int)(ending - name), name);
    AUTO_FREE char *aside = free_name(folder, stem, ending);
    AUTO_FREE char *path = path_join(folder->path, name), *draft = draft_path(folder, "", aside);
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, MAX_OUTPUT_BYTES, &bytes, error) ||
        !folder_put(folder, aside, &bytes, error) || !sync_path(draft, error))
        return false;
    strings_take(&folder->warnings,
                 xformat("%s was edited after the last run; that version is now %s. Only changes "
                         "made in " ADJUSTMENTS_FILE " last",
                         name, aside));
    return true;
}

static struct hash hash_of(const struct buffer *bytes) {
    struct digest digest = digest_begin();
    digest_bytes(&digest, buffer_string(bytes), bytes->length);
    return digest_end(&digest);
}

static bool is_edited(const struct folder *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder->path, name);
    AUTO_BUFFER struct buffer bytes = {0};
    struct error unused;
    if (folder->replaces_edits || !folder_has(folder, name))
        return false;
    return !read_file(path, MAX_OUTPUT_BYTES, &bytes, &unused) ||
           (bytes.length && !equal(hash_of(&bytes).hex, member_string(folder->written, name)));
}

bool folder_put_output(struct folder *folder, const char *name, const struct buffer *bytes,
                       struct error *error) {
    bool is_current = bytes && folder_holds(folder, name, bytes);
    if (!is_current && is_edited(folder, name) && !set_aside(folder, name, error))
        return false;
    if (!bytes) {
        json_object_del(folder->written, name);
        return folder_remove(folder, name, error);
    }
    put(folder->written, name, json_string(hash_of(bytes).hex));
    return is_current || folder_put(folder, name, bytes, error);
}

bool folder_put_copy(struct folder *folder, const char *name, const struct buffer *bytes,
                     struct error *error) {
    AUTO_FREE char *draft = draft_path(folder, "", name);
    if (access(draft, F_OK) == 0 || folder_holds(folder, name, bytes))
        return true;
    return (!is_edited(folder, name) || set_aside(folder, name, error)) &&
           write_file(draft, bytes->data, bytes->length, error);
}

bool folder_put_new_output(struct folder *folder, const char *name, const struct buffer *bytes,
                           struct error *error) {
    put(folder->written, name, json_string(hash_of(bytes).hex));
    return folder_put(folder, name, bytes, error);
}

// The next run writes a page again, and syncing thousands of them would be slow.
static bool is_page(const char *name) {
    return ends_with(name, ".html");
}

// Copying a backup back must not leave a later run's upload or zip to pass for its own.
static bool blank_in_backup(const struct folder *folder, const char *draft, struct error *error) {
    bool is_handed_on = equal(draft, UPLOAD_FILE) || ends_with(draft, ".zip");
    return !folder->backup || !is_handed_on || has(folder->backup, draft) ||
           write_in(folder->backup, draft, "", error);
}

bool folder_commit(const struct folder *folder, struct error *error) {
    if (!folder_remove(folder, EXAM_MARK, error) || !folder_remove(folder, SHARD_MARK, error))
        return false;
    AUTO_FREE char *path = path_join(folder->path, DRAFTS);
    AUTO_STRINGS struct strings drafts = {0};
    if (!list_folder(path, &drafts))
        return fail_errno(error, ERROR_HOST, "cannot read %s", path);
    // One flush of them all leaves each file's own with nothing to wait for. Only those say whether
    // it worked.
    size_t to_sync = 0;
    for (size_t i = 0; i < drafts.count; i++)
        to_sync += !is_page(drafts.items[i]);
    if (to_sync > MANY_DRAFTS)
        syncfs(folder->lock);
    for (size_t i = 0; i < drafts.count; i++) {
        AUTO_FREE char *draft = path_join(path, drafts.items[i]);
        if ((!is_page(draft) && !sync_path(draft, error)) ||
            !blank_in_backup(folder, drafts.items[i], error))
            return false;
    }
    return sync_path(path, error) && rename_inside(folder, DRAFTS, COMMITTED, error) &&
           sync_inside(folder, "state", error) && install_committed(folder, error);
}

// Passes over what is absent.
static bool copy_tree(const char *from, const char *to, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    AUTO_BUFFER struct buffer bytes = {0};
    bool is_of_this_run = ends_with(from, "/" DRAFTS) || ends_with(from, "/" EXAM_MARK) ||
                          ends_with(from, "/" SHARD_MARK);
    if (is_of_this_run || access(from, F_OK) != 0)
        return true;
    if (!list_folder(from, &names))
        return read_file(from, MAX_OUTPUT_BYTES, &bytes, error) &&
               write_file(to, bytes.data, bytes.length, error) &&
               (is_page(to) || sync_path(to, error));
    if (!make_folders(to, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *inner_from = path_join(from, names.items[i]);
        AUTO_FREE char *inner_to = path_join(to, names.items[i]);
        if (!copy_tree(inner_from, inner_to, error))
            return false;
    }
    return sync_path(to, error);
}

bool folder_back_up(struct folder *folder, struct error *error) {
    // The teacher's adjustments.csv is left out, so that copying a backup back cannot undo it.
    static const char *const names[] = {"state",     FEEDBACK_FOLDER, RESULTS_FILE, GRADES_FILE,
                                        UPLOAD_FILE, SIMILAR_FILE,    INDEX_PAGE,   FEEDBACK_ZIP,
                                        CHANGED_ZIP, WORK_FOLDER};
    AUTO_FREE char *name = free_name(folder, "backup-", "");
    AUTO_FREE char *draft = draft_path(folder, "", "backup");
    for (size_t i = 0; i < COUNT(names); i++) {
        AUTO_FREE char *from = path_join(folder->path, names[i]), *to = path_join(draft, names[i]);
        if (!copy_tree(from, to, error))
            return false;
    }
    folder->backup = path_join(folder->path, name);
    return sync_path(draft, error) && rename_inside(folder, DRAFTS "/backup", name, error) &&
           sync_inside(folder, ".", error);
}

bool draft_begin(const struct folder *folder, const char *name, struct draft *draft,
                 struct error *error) {
    draft->path = draft_path(folder, "", name);
    draft->file = fopen(draft->path, "we");
    return draft->file || fail_errno(error, ERROR_HOST, "cannot write %s", draft->path);
}

void draft_add_line(struct draft *draft, const json_t *value) {
    AUTO_BUFFER struct buffer line = {0};
    buffer_add_json(&line, value);
    buffer_add(&line, "\n");
    fwrite(line.data, 1, line.length, draft->file);
}

bool draft_end(struct draft *draft, struct error *error) {
    bool is_written = !ferror(draft->file), is_closed = fclose(draft->file) == 0;
    draft->file = NULL;
    return (is_written && is_closed) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", draft->path);
}

void draft_free(struct draft *draft) {
    if (draft->file)
        fclose(draft->file);
    free(draft->path);
    *draft = (struct draft){0};
}
