#include "base/scratch.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define PREFIX ".judge-scratch-"

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static struct scratch *registry;

char *scratch_place(const char *parent) {
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *resolved = realpath(parent, NULL);
    return resolved ? resolved : xstrdup(parent);
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static bool make_locked(struct scratch *scratch, const char *parent) {
    // Another judge's sweep may take the folder before it is locked; then make another.
    for (int attempt = 0; attempt < 8; attempt++) {
        free(scratch->path);
        scratch->path = path_join(parent, PREFIX "XXXXXX");
        if (!mkdtemp(scratch->path))
            return false;
        scratch->lock = open_folder(scratch->path);
        if (scratch->lock >= 0) {
            flock(scratch->lock, LOCK_EX);
            if (is_folder(scratch->path))
                return true;
        }
        close_indirect(&scratch->lock);
        rmdir(scratch->path);
    }
    return false;
}

struct scratch *scratch_make(const char *parent, struct error *error) {
    AUTO_FREE char *folder = scratch_place(parent);
    struct scratch *scratch = xcalloc(1, sizeof *scratch);
    pthread_mutex_lock(&registry_lock);
    if (make_locked(scratch, folder)) {
        scratch->next = registry;
        registry = scratch;
    } else {
        fail_errno(error, ERROR_HOST, "cannot make a temporary folder in %s", folder);
        free(scratch->path);
        free(scratch);
        scratch = NULL;
    }
    pthread_mutex_unlock(&registry_lock);
    return scratch;
}

void scratch_remove(struct scratch **scratch) {
    if (!*scratch)
        return;
    remove_tree((*scratch)->path);
    pthread_mutex_lock(&registry_lock);
    struct scratch **link = &registry;
    while (*link != *scratch)
        link = &(*link)->next;
    *link = (*scratch)->next;
    pthread_mutex_unlock(&registry_lock);
    close((*scratch)->lock);
    free((*scratch)->path);
    free(*scratch);
    *scratch = NULL;
}

void scratch_sweep(const char *parent) {
    AUTO_FREE char *folder = scratch_place(parent);
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (!starts_with(names.items[i], PREFIX))
            continue;
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        AUTO_CLOSE int lock = open_folder(path);
        struct stat status;
        if (lock >= 0 && fstat(lock, &status) == 0 && status.st_uid == geteuid() &&
            flock(lock, LOCK_EX | LOCK_NB) == 0)
            remove_tree(path);
    }
}

void scratch_remove_all(void) {
    pthread_mutex_lock(&registry_lock);
    for (const struct scratch *scratch = registry; scratch; scratch = scratch->next) {
        // Renamed first, so that a thread still at work cannot add a file to it.
        AUTO_FREE char *doomed = xformat("%s-removed", scratch->path);
        remove_tree(rename(scratch->path, doomed) == 0 ? doomed : scratch->path);
    }
}
