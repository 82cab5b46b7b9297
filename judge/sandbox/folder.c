#include "sandbox/internal.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    MAX_MAPPED_FILES = 256
};

struct file_id {
    dev_t device;
    ino_t inode;
};

struct usage {
    struct file_id *seen; // so that a file counts once, even if it is removed while we look
    size_t seen_count;
    int64_t files, bytes;
};

// False if the file has been seen before.
static bool note(struct usage *usage, const struct stat *status) {
    for (size_t i = 0; i < usage->seen_count; i++)
        if (usage->seen[i].device == status->st_dev && usage->seen[i].inode == status->st_ino)
            return false;
    *PUSH(usage->seen, usage->seen_count) =
        (struct file_id){.device = status->st_dev, .inode = status->st_ino};
    return true;
}

static void count(struct usage *usage, const struct stat *status) {
    if (!note(usage, status))
        return;
    usage->files++;
    if (S_ISREG(status->st_mode))
        usage->bytes += status->st_size;
}

static void count_if_removed(struct usage *usage, const struct stat *status) {
    if (S_ISREG(status->st_mode) && status->st_nlink == 0)
        count(usage, status);
}

static void count_folder(struct usage *usage, const char *folder) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        count(usage, &status);
        if (S_ISDIR(status.st_mode))
            count_folder(usage, path);
    }
}

static void count_open_files(struct usage *usage, pid_t pid) {
    AUTO_FREE char *folder = xformat("/proc/%d/fd", pid);
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        struct stat status;
        if (stat(path, &status) == 0)
            count_if_removed(usage, &status);
    }
}

static bool is_held(const struct mapped_files *mapped, ino_t inode) {
    struct stat status;
    for (size_t i = 0; i < mapped->count; i++)
        if (fstat(mapped->descriptors[i], &status) == 0 && status.st_ino == inode)
            return true;
    return false;
}

// Another thread can put a file in a descriptor's place after the supervisor has looked at it, and
// before it is mapped. Once such a file is removed, its size cannot be told.
static bool maps_unknown_file(const char *folder, pid_t pid, const struct mapped_files *mapped) {
    AUTO_FREE char *path = xformat("/proc/%d/maps", pid);
    AUTO_FREE char *place = xformat("/%s/", path_name(folder));
    AUTO_FREE char *line = NULL;
    FILE *maps = fopen(path, "re");
    bool found = false;
    for (size_t size = 0; maps && !found && getline(&line, &size, maps) > 0;) {
        unsigned long long inode;
        found = ends_with(line, " (deleted)\n") && strstr(line, place) &&
                sscanf(line, "%*s %*s %*s %*s %llu", &inode) == 1 && !is_held(mapped, inode);
    }
    if (maps)
        fclose(maps);
    return found;
}

bool folder_is_over(const struct request *request, pid_t pid, const struct mapped_files *mapped) {
    const char *folder = request_folder(request);
    if (!folder || request->profile.is_tool)
        return false;
    if (pid && mapped->is_watched && (request_traits(request) & THREADS) &&
        maps_unknown_file(folder, pid, mapped))
        return true;
    struct usage usage = {0};
    struct stat status;
    // The streams have no names either, but they have a limit of their own.
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (fstat(request->descriptors[slot], &status) == 0)
            note(&usage, &status);
    count_folder(&usage, folder);
    if (pid)
        count_open_files(&usage, pid);
    for (size_t i = 0; i < mapped->count; i++)
        if (fstat(mapped->descriptors[i], &status) == 0)
            count_if_removed(&usage, &status);
    free(usage.seen);
    return mapped->too_many || usage.files > request->limits.folder_files ||
           usage.bytes > request->limits.folder_bytes;
}

void mapped_files_add(struct mapped_files *mapped, pid_t pid, int its_descriptor) {
    AUTO_FREE char *path = xformat("/proc/%d/fd/%d", pid, its_descriptor);
    // It is held first, since the descriptor may change meanwhile.
    AUTO_CLOSE int own = open(path, O_PATH | O_CLOEXEC);
    struct stat file, held;
    mapped->is_watched = true;
    if (fstat(own, &file) != 0)
        return;
    for (size_t i = 0; i < mapped->count; i++)
        if (fstat(mapped->descriptors[i], &held) == 0 && held.st_dev == file.st_dev &&
            held.st_ino == file.st_ino)
            return;
    if (mapped->count == MAX_MAPPED_FILES)
        mapped->too_many = true;
    else
        *PUSH(mapped->descriptors, mapped->count) = fcntl(own, F_DUPFD_CLOEXEC, 0);
}

void mapped_files_free(struct mapped_files *mapped) {
    for (size_t i = 0; i < mapped->count; i++)
        close_indirect(&mapped->descriptors[i]);
    free(mapped->descriptors);
    *mapped = (struct mapped_files){0};
}
