#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MFD_EXEC
#define MFD_EXEC 0x10U
#endif

bool read_file(const char *path, size_t limit, struct buffer *content, struct error *error) {
    // Opening a named pipe that nobody writes to would block for ever.
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 || fcntl(file, F_SETFL, 0) < 0)
        return fail_errno(error, ERROR_INPUT, "cannot read %s", path);
    for (size_t total = 0; total <= limit;) {
        char block[32 * KIB];
        ssize_t got = TEMP_FAILURE_RETRY(read(file, block, sizeof block));
        if (got < 0 && errno == EISDIR)
            return fail(error, ERROR_INPUT, "%s is a folder, not a file", path);
        if (got < 0)
            return fail_errno(error, ERROR_INPUT, "cannot read %s", path);
        buffer_add_bytes(content, block, got);
        if (got == 0)
            return true;
        total += got;
    }
    return fail(error, ERROR_INPUT, "%s is too large: the limit is %g MiB", path,
                (double)limit / MIB);
}

bool read_range(int descriptor, int64_t offset, size_t length, struct buffer *content) {
    size_t start = content->length, done = 0;
    char *place = buffer_extend(content, length);
    ssize_t got = 0;
    while (done < length && (got = pread(descriptor, place + done, length - done, offset)) > 0) {
        done += got;
        offset += got;
    }
    buffer_truncate(content, start + done);
    return got >= 0;
}

bool write_all(int descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t put = write(descriptor, (const char *)bytes + done, length - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += MAX(put, 0);
    }
    return true;
}

// NFS may report a full disk only when the file is closed.
static bool close_written(int file, bool is_written) {
    int cause = errno;
    bool is_closed = close(file) == 0;
    if (!is_written)
        errno = cause;
    return is_written && is_closed;
}

bool write_file(const char *path, const void *bytes, size_t length, struct error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return (file >= 0 && close_written(file, write_all(file, bytes, length))) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", path);
}

bool sync_path(const char *path, struct error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    // Some file systems cannot sync a folder.
    return (file >= 0 && close_written(file, fsync(file) == 0 || errno == EINVAL)) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", path);
}

bool write_in(const char *folder, const char *name, const char *string, struct error *error) {
    AUTO_FREE char *path = path_join(folder, name);
    return write_file(path, string, strlen(string), error);
}

bool write_below(const char *folder, const char *name, struct blob bytes, struct error *error) {
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_FREE char *parent = path_parent(path);
    if (!make_folders(parent, error))
        return false;
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return (file >= 0 && close_written(file, blob_write(bytes, file))) ||
           fail_errno(error, file < 0 ? ERROR_INPUT : ERROR_HOST, "cannot write %s", path);
}

int memory_file(const void *bytes, size_t length, struct error *error) {
    // Where vm.memfd_noexec is 1, a program must be marked as one. Linux before 6.3 does not know
    // the flag, and where the setting is 2 it is refused.
    int file = memfd_create("judge", MFD_CLOEXEC | MFD_EXEC);
    if (file < 0 && (errno == EINVAL || errno == EACCES))
        file = memfd_create("judge", MFD_CLOEXEC);
    if (file >= 0 && (!length || (write_all(file, bytes, length) && lseek(file, 0, SEEK_SET) == 0)))
        return file;
    fail_errno(error, ERROR_HOST, "cannot make a file in memory");
    close_indirect(&file);
    return -1;
}

int64_t file_size(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_size : 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folders(const char *path, struct error *error) {
    if (is_folder(path))
        return true;
    AUTO_FREE char *parent = path_parent(path);
    if (!equal(parent, path) && !make_folders(parent, error))
        return false;
    return mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path)) ||
           fail_errno(error, ERROR_INPUT, "cannot make the folder %s", path);
}

bool make_empty_folder(const char *folder, struct error *error) {
    AUTO_STRINGS struct strings present = {0};
    if (!make_folders(folder, error))
        return false;
    if (!list_folder(folder, &present))
        return fail_errno(error, ERROR_INPUT, "cannot read %s", folder);
    for (size_t i = 0; i < present.count; i++)
        if (present.items[i][0] != '.')
            return fail(error, ERROR_INPUT, "%s is not empty: it holds %s", folder,
                        present.items[i]);
    return true;
}

bool list_folder(const char *path, struct strings *names) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            strings_add(names, entry->d_name);
    closedir(folder);
    strings_sort(names);
    return true;
}

void remove_tree(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        unlink(path);
        return;
    }
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    AUTO_STRINGS struct strings names = {0};
    list_folder(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *inner = path_join(path, names.items[i]);
        remove_tree(inner);
    }
    rmdir(path);
}

char *path_join(const char *folder, const char *name) {
    if (name[0] == '/')
        return xstrdup(name);
    return xformat("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool lies_in(const char *path, const char *folder) {
    return starts_with(path, folder) && path[strlen(folder)] == '/';
}

bool is_within(const char *path, const char *place) {
    if (!place || !starts_with(path, place))
        return false;
    const char *rest = path + strlen(place);
    return *rest == '\0' || *rest == '/' || ends_with(place, "/");
}

bool stays_inside(const char *name) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, name, "/");
    return name[0] != '/' && parts.count && !strings_contain(&parts, "..");
}

char *path_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? xstrndup(path, MAX(slash - path, 1)) : xstrdup(".");
}

char *find_program(const char *name) {
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? realpath(name, NULL) : NULL;
    AUTO_STRINGS struct strings folders = {0};
    const char *search = getenv("PATH");
    strings_split(&folders, search ? search : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count; i++) {
        char *path = path_join(folders.items[i], name);
        // A relative entry would find programs among the students' files.
        if (path[0] == '/' && access(path, X_OK) == 0 && !is_folder(path))
            return path;
        free(path);
    }
    return NULL;
}

struct lines lines_open(const char *path) {
    return (struct lines){.file = fopen(path, "re")};
}

struct lines lines_open_in(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    return lines_open(path);
}

bool lines_next(struct lines *lines) {
    struct buffer *line = &lines->line;
    ssize_t length = lines->file ? getline(&line->data, &line->capacity, lines->file) : -1;
    line->length = MAX(length, 0);
    return length > 0;
}

json_t *lines_next_json(struct lines *lines) {
    return lines_next(lines) ? json_loadb(lines->line.data, lines->line.length, 0, NULL) : NULL;
}

void lines_close(struct lines *lines) {
    if (lines->file)
        fclose(lines->file);
    buffer_free(&lines->line);
    lines->file = NULL;
}
