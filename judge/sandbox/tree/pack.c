#include "sandbox/tree/tree.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define MAX_COPIED_BYTES (256 * MIB)

static bool add_file(int pack, const struct named_blob *file, struct error *error) {
    struct blob bytes = ends_with(file->name, "/") ? (struct blob){0} : file->bytes;
    const struct plan_file entry = {.bytes = bytes.length,
                                    .name_bytes = strlen(file->name) + 1,
                                    .mode = file->is_unreadable   ? 0111
                                            : file->is_executable ? 0755
                                                                  : 0644};
    return (write_all(pack, &entry, sizeof entry) &&
            write_all(pack, file->name, entry.name_bytes) && blob_write(bytes, pack)) ||
           fail_errno(error, ERROR_HOST, "cannot copy %s to a working folder", file->name);
}

// Only plain files and folders are copied, and no link within a folder is followed.
static bool add_copy(int pack, const char *path, const char *name, struct error *error) {
    struct stat status;
    if (lstat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return true;
    if (file_size(pack) + status.st_size > MAX_COPIED_BYTES)
        return fail(error, ERROR_MISSING,
                    "when root judges, processes run as the user nobody, who cannot read %s; "
                    "install it where every user can",
                    path);
    if (S_ISREG(status.st_mode)) {
        AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
        const struct named_blob copy = {
            .name = name, .bytes = blob_of_file(file), .is_executable = status.st_mode & S_IXUSR};
        return file >= 0 ? add_file(pack, &copy, error)
                         : fail_errno(error, ERROR_HOST, "cannot read %s", path);
    }
    AUTO_FREE char *folder = xformat("%s/", name);
    AUTO_STRINGS struct strings names = {0};
    bool added = list_folder(path, &names)
                     ? add_file(pack, &(struct named_blob){.name = folder}, error)
                     : fail_errno(error, ERROR_HOST, "cannot read %s", path);
    for (size_t i = 0; added && i < names.count; i++) {
        AUTO_FREE char *inner_path = path_join(path, names.items[i]);
        AUTO_FREE char *inner_name = path_join(name, names.items[i]);
        added = add_copy(pack, inner_path, inner_name, error);
    }
    return added;
}

static bool fill(int pack, const struct tree *tree, const struct tree_paths *paths,
                 struct error *error) {
    for (size_t i = 0; i < paths->copied.count; i++) {
        AUTO_FREE char *real = realpath(paths->copied.items[i], NULL);
        AUTO_FREE char *name = xformat(COPY_FORMAT, i);
        if (real && !add_copy(pack, real, name, error))
            return false;
    }
    for (size_t i = 0; i < tree->file_count; i++) {
        const struct named_blob *file = &tree->files[i];
        if (!stays_inside(file->name) || strlen(file->name) >= PATH_MAX)
            return fail(error, ERROR_INPUT, "\"%s\" is not a name within the working folder",
                        file->name);
        if (!add_file(pack, file, error))
            return false;
    }
    lseek(pack, 0, SEEK_SET);
    return true;
}

int tree_pack(const struct tree *tree, const struct tree_paths *paths, struct error *error) {
    int pack = memory_file(NULL, 0, error);
    if (pack >= 0 && !fill(pack, tree, paths, error))
        close_indirect(&pack);
    return pack;
}
