#include "grading/results/result_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/files.h"

#define MAX_OUTPUT_BYTES (1024 * MIB)
#define LOCK_FILE "state/lock"
#define PAGE_DRAFT "state/page.draft"

static bool has(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    return access(path, F_OK) == 0;
}

static bool make_inside(const char *folder, const char *name, struct error *error) {
    AUTO_FREE char *path = path_join(folder, name);
    return make_folders(path, error);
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
    static const char *const outputs[] = {RESULTS_FILE,  GRADES_FILE, UPLOAD_FILE,
                                          INDEX_PAGE,    ROSTER_FILE, FEEDBACK_FOLDER,
                                          MANIFEST_FILE, FEEDBACK_ZIP};
    for (size_t i = 0; i < COUNT(outputs); i++)
        if (has(path, outputs[i]) && !has(path, LOCK_FILE))
            return fail(error, ERROR_INPUT,
                        "%s holds a %s that the judge did not write; choose another --out", path,
                        outputs[i]);
    if (!make_inside(path, "state", error) || !take_lock(path, true, folder, error))
        return false;
    folder->written = folder_get_json(folder, WRITTEN_FILE);
    if (!json_is_object(folder->written)) {
        json_decref(folder->written);
        folder->written = json_object();
    }
    return make_inside(path, FEEDBACK_FOLDER, error);
}

bool folder_open_to_read(const char *path, struct folder *folder, struct error *error) {
    if (!has(path, LOCK_FILE))
        return fail(error, ERROR_INPUT, "%s is not a folder of results", path);
    return take_lock(path, false, folder, error);
}

void folder_close(struct folder *folder) {
    if (folder->path)
        close_indirect(&folder->lock);
    json_decref(folder->written);
    strings_free(&folder->warnings);
    *folder = (struct folder){0};
}

bool folder_exists(const char *path) {
    return has(path, LOCK_FILE);
}

bool folder_has(const struct folder *folder, const char *name) {
    return has(folder->path, name);
}

json_t *folder_get_json(const struct folder *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder->path, name);
    return json_load_file(path, 0, NULL);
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
    if (folder_holds(folder, name, bytes))
        return true;
    AUTO_FREE char *path = path_join(folder->path, name);
    AUTO_FREE char *draft = path_join(folder->path, PAGE_DRAFT);
    return write_file(draft, bytes->data, bytes->length, error) &&
           (rename(draft, path) == 0 || fail_errno(error, ERROR_HOST, "cannot write %s", path));
}

bool folder_put_json(const struct folder *folder, const char *name, const json_t *value,
                     struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_indented_json(&text, value);
    return folder_put(folder, name, &text, error);
}

void folder_remove(const struct folder *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder->path, name);
    unlink(path);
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
    AUTO_FREE char *from = path_join(folder->path, name), *to = path_join(folder->path, aside);
    if (rename(from, to) != 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", to);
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
    if (folder->is_backed_up || !folder_has(folder, name))
        return false;
    return !read_file(path, MAX_OUTPUT_BYTES, &bytes, &unused) ||
           !equal(hash_of(&bytes).hex, member_string(folder->written, name));
}

bool folder_put_output(struct folder *folder, const char *name, const struct buffer *bytes,
                       struct error *error) {
    bool is_current = bytes && folder_holds(folder, name, bytes);
    if (!is_current && is_edited(folder, name) && !set_aside(folder, name, error))
        return false;
    if (!bytes) {
        json_object_del(folder->written, name);
        folder_remove(folder, name);
        return true;
    }
    json_object_set_new(folder->written, name, json_string(hash_of(bytes).hex));
    return is_current || folder_put(folder, name, bytes, error);
}

// Passes over what is absent.
static bool copy_tree(const char *from, const char *to, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    AUTO_BUFFER struct buffer bytes = {0};
    if (access(from, F_OK) != 0)
        return true;
    if (!list_folder(from, &names))
        return read_file(from, MAX_OUTPUT_BYTES, &bytes, error) &&
               write_file(to, bytes.data, bytes.length, error);
    if (!make_folders(to, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *inner_from = path_join(from, names.items[i]);
        AUTO_FREE char *inner_to = path_join(to, names.items[i]);
        if (!copy_tree(inner_from, inner_to, error))
            return false;
    }
    return true;
}

char *folder_back_up(const struct folder *folder, struct error *error) {
    // The teacher's adjustments.csv is left out, so that copying a backup back cannot undo it.
    static const char *const names[] = {"state",     FEEDBACK_FOLDER, RESULTS_FILE, GRADES_FILE,
                                        UPLOAD_FILE, SIMILAR_FILE,    INDEX_PAGE};
    AUTO_FREE char *name = free_name(folder, "backup-", "");
    AUTO_FREE char *backup = path_join(folder->path, name);
    for (size_t i = 0; i < COUNT(names); i++) {
        AUTO_FREE char *from = path_join(folder->path, names[i]), *to = path_join(backup, names[i]);
        if (!copy_tree(from, to, error))
            return NULL;
    }
    return xstrdup(backup);
}

bool draft_begin(const struct folder *folder, const char *name, struct draft *draft,
                 struct error *error) {
    draft->final_path = path_join(folder->path, name);
    AUTO_FREE char *flat = replace_all(name, "/", "-");
    draft->path = xformat("%s/state/%s.draft", folder->path, flat);
    draft->file = fopen(draft->path, "we");
    return draft->file || fail_errno(error, ERROR_HOST, "cannot write %s", draft->path);
}

void draft_add_line(struct draft *draft, const json_t *value) {
    AUTO_BUFFER struct buffer line = {0};
    buffer_add_json(&line, value);
    buffer_add(&line, "\n");
    fwrite(line.data, 1, line.length, draft->file);
}

// Not synced: whatever a power cut loses, the next run writes again.
bool draft_commit(struct draft *draft, struct error *error) {
    return (fflush(draft->file) == 0 && !ferror(draft->file) &&
            rename(draft->path, draft->final_path) == 0) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", draft->final_path);
}

void draft_free(struct draft *draft) {
    if (draft->file) {
        fclose(draft->file);
        unlink(draft->path);
    }
    free(draft->path);
    free(draft->final_path);
    *draft = (struct draft){0};
}
