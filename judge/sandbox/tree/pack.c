#include "sandbox/tree/tree.h"

#include <limits.h>
#include <unistd.h>

#include "base/files.h"

static bool stays_inside(const char *name) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, name, "/");
    return name[0] != '/' && parts.count && !strings_contain(&parts, "..") &&
           strlen(name) < PATH_MAX;
}

static bool add_file(int pack, const struct named_blob *file, struct error *error) {
    if (!stays_inside(file->name))
        return fail(error, ERROR_INPUT, "\"%s\" is not a name within the working folder",
                    file->name);
    struct blob bytes = ends_with(file->name, "/") ? (struct blob){0} : file->bytes;
    const struct plan_file entry = {.bytes = bytes.length,
                                    .name_bytes = strlen(file->name) + 1,
                                    .mode = file->is_executable ? 0755 : 0644};
    return (write_all(pack, &entry, sizeof entry) &&
            write_all(pack, file->name, entry.name_bytes) && blob_write(bytes, pack)) ||
           fail_errno(error, ERROR_HOST, "cannot copy %s to a working folder", file->name);
}

int tree_pack(const struct tree *tree, struct error *error) {
    int pack = memory_file(NULL, 0, error);
    for (size_t i = 0; pack >= 0 && i < tree->file_count; i++)
        if (!add_file(pack, &tree->files[i], error))
            close_indirect(&pack);
    if (pack >= 0)
        lseek(pack, 0, SEEK_SET);
    return pack;
}
