#include "run/workdir.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <sys/quota.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"

#define BLOCK_BYTES (4 * KIB)
// A folder is measured only now and then, so a program can pass its limit by this much.
#define OVERSHOOT_BYTES (256 * MIB)
#define MAX_TRIED_BYTES (64 * MIB)

static pthread_mutex_t room_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t room_freed = PTHREAD_COND_INITIALIZER;
static struct room reserved;

static bool add_folder(struct workdir *workdir, const char *path, struct error *error) {
    if (is_folder(path))
        return true;
    AUTO_FREE char *parent = path_parent(path);
    if (!add_folder(workdir, parent, error))
        return false;
    if (mkdir(path, 0700) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make %s", path);
    workdir->files++;
    return true;
}

static bool add_file(struct workdir *workdir, const struct named_blob *file, struct error *error) {
    if (!stays_inside(file->name))
        return fail(error, ERROR_INPUT, "\"%s\" is not a name within the working folder",
                    file->name);
    AUTO_FREE char *path = path_join(workdir->folder->path, file->name);
    AUTO_FREE char *parent = path_parent(path);
    if (!add_folder(workdir, parent, error))
        return false;
    if (ends_with(path, "/"))
        return true;
    AUTO_CLOSE int copy =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->is_executable ? 0700 : 0600);
    if (copy < 0 || !blob_write(file->bytes, copy))
        return fail_errno(error, ERROR_HOST, "cannot copy %s to a working folder", file->name);
    workdir->files++;
    workdir->bytes += file->bytes.length;
    return true;
}

bool workdir_make(const struct named_blob files[], size_t count, struct workdir *workdir,
                  struct error *error) {
    *workdir = (struct workdir){.folder = scratch_make(NULL, error)};
    if (!workdir->folder)
        return false;
    workdir->path = xstrdup(workdir->folder->path);
    for (size_t i = 0; i < count; i++)
        if (!add_file(workdir, &files[i], error))
            return false;
    return true;
}

void workdir_adopt(struct workdir *workdir, int folder) {
    *workdir = (struct workdir){.path = xformat("/proc/self/fd/%d", folder), .adopted = folder};
    chmod(workdir->path, S_IRWXU);
}

struct limits workdir_limits(const struct workdir *workdir, struct limits limits) {
    limits.folder_files += workdir->files;
    limits.folder_bytes += workdir->bytes;
    return limits;
}

bool workdir_open(const struct workdir *workdir, const char *name, int *file, struct error *error) {
    *file = -1;
    if (!workdir->path || !stays_inside(name))
        return true;
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, name, "/");
    // The program has ended, so what lstat finds on the way cannot change before the open.
    AUTO_BUFFER struct buffer path = {0};
    buffer_add(&path, workdir->path);
    struct stat status = {0};
    for (size_t i = 0; i < parts.count; i++) {
        buffer_printf(&path, "/%s", parts.items[i]);
        if (lstat(path.data, &status) != 0)
            return errno == ENOENT || fail_errno(error, ERROR_HOST, "cannot read %s", path.data);
        bool is_last = i + 1 == parts.count;
        if (is_last ? !S_ISREG(status.st_mode) : !S_ISDIR(status.st_mode))
            return true;
        // Root could read what was given mode 0, and the verdict is the same for any user.
        mode_t needed = is_last ? S_IRUSR : S_IRWXU;
        if ((status.st_mode & needed) != needed)
            chmod(path.data, needed);
    }
    AUTO_CLOSE int original = open(path.data, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    // A copy in memory, so that a failure that is kept holds no room on the disk.
    *file = original < 0 ? -1 : memory_file(NULL, 0, error);
    if (*file >= 0 && blob_write(blob_of_file(original), *file) && lseek(*file, 0, SEEK_SET) == 0)
        return true;
    fail_errno(error, ERROR_HOST, "cannot read %s", path.data);
    close_indirect(file);
    return false;
}

void workdir_remove(struct workdir *workdir) {
    if (workdir->path && !workdir->folder)
        close(workdir->adopted);
    scratch_remove(&workdir->folder);
    free(workdir->path);
    workdir->path = NULL;
}

// Some file systems report no size, or no number of files.
static bool disk_holds(const char *place, int64_t bytes, int64_t files) {
    struct statvfs disk;
    if (statvfs(place, &disk) != 0)
        return true;
    return (!disk.f_blocks || (double)disk.f_bavail * (double)disk.f_frsize >= (double)bytes) &&
           (!disk.f_files || disk.f_favail >= (fsfilcnt_t)files);
}

struct room room_reserve(const struct named_blob given[], size_t count, int64_t added_bytes,
                         int added_files) {
    // The folder itself is a file too, and so is the one that tries the disk.
    struct room room = {.bytes = added_bytes, .files = (int64_t)count + added_files + 2};
    for (size_t i = 0; i < count; i++)
        room.bytes += given[i].bytes.length;
    room.bytes += room.files * BLOCK_BYTES;
    AUTO_FREE char *place = scratch_place(NULL);
    pthread_mutex_lock(&room_lock);
    while (reserved.files && !disk_holds(place, reserved.bytes + room.bytes + OVERSHOOT_BYTES,
                                         reserved.files + room.files))
        pthread_cond_wait(&room_freed, &room_lock);
    room.was_short = !disk_holds(place, room.bytes, room.files);
    reserved.bytes += room.bytes;
    reserved.files += room.files;
    pthread_mutex_unlock(&room_lock);
    return room;
}

void room_release(struct room *room) {
    if (!room->files)
        return;
    pthread_mutex_lock(&room_lock);
    reserved.bytes -= room->bytes;
    reserved.files -= room->files;
    pthread_cond_broadcast(&room_freed);
    pthread_mutex_unlock(&room_lock);
}

// There an allocation is slow, since each page is cleared, and the free space tells as much.
static bool is_memory_without_quota(int file) {
    struct statfs disk;
    uint32_t format;
    return fstatfs(file, &disk) == 0 && disk.f_type == TMPFS_MAGIC &&
           syscall(SYS_quotactl_fd, file, QCMD((unsigned)Q_GETFMT, USRQUOTA), 0, &format) != 0 &&
           errno == ENOSYS;
}

// Only a real allocation shows a quota. The folder goes first, so that what the program itself
// wrote is not held against the disk, and a file that it gave up and removed makes no difference.
bool room_confirm(const struct room *room, struct workdir *workdir, struct error *error) {
    if (!room->files)
        return true;
    if (!workdir->folder)
        workdir_remove(workdir);
    if (!workdir->folder && !workdir_make(NULL, 0, workdir, error))
        return false;
    AUTO_FREE char *path = path_join(workdir->folder->path, "room-XXXXXX");
    AUTO_CLOSE int trial = mkostemp(path, O_CLOEXEC);
    int problem = trial < 0 ? errno : 0;
    workdir_remove(workdir);
    AUTO_FREE char *place = scratch_place(NULL);
    if (room->was_short || !disk_holds(place, room->bytes, 0))
        problem = ENOSPC;
    if (!problem && !is_memory_without_quota(trial))
        problem = posix_fallocate(trial, 0, MIN(room->bytes, MAX_TRIED_BYTES));
    // A limit on the size of one file says nothing of the disk.
    if (!problem || problem == EFBIG)
        return true;
    return fail(error, ERROR_HOST,
                "%s lacks room for a working folder of %d MiB in %d files: %s; free some, or set "
                "TMPDIR to a larger disk",
                place, (int)howmany(room->bytes, MIB), (int)room->files, strerror(problem));
}
