#include "grading/results/result_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"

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
    *folder = (struct folder){
        path, open(lock, (writing ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC, 0666)};
    if (folder->lock < 0)
        return fail_errno(error, ERROR_INPUT, "cannot open %s", lock);
    if (flock(folder->lock, (writing ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK
               ? fail(error, ERROR_INPUT, "%s is in use by another judge; wait for it to end", path)
               : fail_errno(error, ERROR_HOST, "cannot lock %s", lock);
}

bool folder_open_to_write(const char *path, struct folder *folder, struct error *error) {
    static const char *const outputs[] = {RESULTS_FILE, GRADES_FILE,     UPLOAD_FILE,  INDEX_PAGE,
                                          ROSTER_FILE,  FEEDBACK_FOLDER, MANIFEST_FILE};
    for (size_t i = 0; i < COUNT(outputs); i++)
        if (has(path, outputs[i]) && !has(path, LOCK_FILE))
            return fail(error, ERROR_INPUT,
                        "%s holds a %s that the judge did not write; choose another --out", path,
                        outputs[i]);
    if (!make_inside(path, "state", error) || !take_lock(path, true, folder, error))
        return false;
    folder_remove(folder, MANIFEST_FILE);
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
    folder->path = NULL;
}

bool folder_has(const struct folder *folder, const char *name) {
    return has(folder->path, name);
}

bool folder_holds(const struct folder *folder, const char *name, const struct buffer *bytes) {
    AUTO_FREE char *path = path_join(folder->path, name);
    AUTO_BUFFER struct buffer old = {0};
    struct error unused;
    return read_file(path, bytes->length, &old, &unused) && old.length == bytes->length &&
           memcmp(buffer_string(&old), buffer_string(bytes), old.length) == 0;
}

char *folder_set_aside(const struct folder *folder, const char *name, struct error *error) {
    AUTO_FREE char *path = path_join(folder->path, name);
    int stem = (int)strcspn(name, ".");
    for (int number = 1;; number++) {
        AUTO_FREE char *aside = xformat("%.*s.edited-%d%s", stem, name, number, name + stem);
        if (folder_has(folder, aside))
            continue;
        AUTO_FREE char *new_path = path_join(folder->path, aside);
        if (rename(path, new_path) == 0)
            return xstrdup(aside);
        fail_errno(error, ERROR_HOST, "cannot write %s", new_path);
        return NULL;
    }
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

void folder_remove(const struct folder *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder->path, name);
    unlink(path);
}

bool draft_begin(const struct folder *folder, const char *name, struct draft *draft,
                 struct error *error) {
    draft->final_path = path_join(folder->path, name);
    draft->path = xformat("%s/state/%s.draft", folder->path, path_name(name));
    draft->file = fopen(draft->path, "we");
    return draft->file || fail_errno(error, ERROR_HOST, "cannot write %s", draft->path);
}

void draft_add(struct draft *draft, const struct buffer *bytes) {
    fwrite(buffer_string(bytes), 1, bytes->length, draft->file);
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
