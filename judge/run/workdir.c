#include "run/workdir.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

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

// False if the name is empty, or could lead out of the folder.
static bool split_name(const char *name, struct strings *parts) {
    strings_split(parts, name, "/");
    return name[0] != '/' && parts->count && !strings_contain(parts, "..");
}

static bool add_file(struct workdir *workdir, const struct named_blob *file, struct error *error) {
    AUTO_STRINGS struct strings parts = {0};
    if (!split_name(file->name, &parts))
        return fail(error, ERROR_INPUT, "\"%s\" is not a name within the working folder",
                    file->name);
    AUTO_FREE char *path = path_join(workdir->folder->path, file->name);
    AUTO_FREE char *parent = path_parent(path);
    if (!add_folder(workdir, parent, error))
        return false;
    if (ends_with(path, "/"))
        return true;
    AUTO_CLOSE int copy = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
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
    for (size_t i = 0; i < count; i++)
        if (!add_file(workdir, &files[i], error))
            return false;
    return true;
}

struct limits workdir_limits(const struct workdir *workdir, struct limits limits) {
    limits.folder_files += workdir->files;
    limits.folder_bytes += workdir->bytes;
    return limits;
}

bool workdir_open(const struct workdir *workdir, const char *name, int *file, struct error *error) {
    *file = -1;
    AUTO_STRINGS struct strings parts = {0};
    if (!split_name(name, &parts))
        return true;
    // The program has ended, so what lstat finds on the way cannot change before the open.
    AUTO_BUFFER struct buffer path = {0};
    buffer_add(&path, workdir->folder->path);
    struct stat status = {0};
    for (size_t i = 0; i < parts.count; i++) {
        buffer_printf(&path, "/%s", parts.items[i]);
        if (lstat(path.data, &status) != 0)
            return errno == ENOENT || fail_errno(error, ERROR_HOST, "cannot read %s", path.data);
        bool is_last = i + 1 == parts.count;
        if (is_last ? !S_ISREG(status.st_mode) : !S_ISDIR(status.st_mode))
            return true;
    }
    // Root could read a file that was made with mode 0, and the verdict is the same for any user.
    if (!(status.st_mode & S_IRUSR))
        chmod(path.data, S_IRUSR);
    *file = open(path.data, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    return *file >= 0 || fail_errno(error, ERROR_HOST, "cannot read %s", path.data);
}

void workdir_remove(struct workdir *workdir) {
    scratch_remove(&workdir->folder);
}
