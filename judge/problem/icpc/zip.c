#include "problem/icpc/icpc.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#include "base/files.h"
#include "problem/icpc/package.h"

#define MAX_UNPACKED_GIB 4
#define MAX_UNPACKED_BYTES (MAX_UNPACKED_GIB * KIB * MIB)

struct package_zip {
    struct archive *archive;
    locale_t utf8, before;
    struct archive_entry *entry;
    int status;
};
#define AUTO_ZIP AUTO(zip_close)

// libarchive gives names in the thread's locale, and drops those that do not fit it.
static struct package_zip zip_open(const char *path) {
    struct package_zip zip = {.archive = archive_read_new(),
                              .utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)};
    zip.before = uselocale(zip.utf8);
    archive_read_support_format_zip_seekable(zip.archive);
    zip.status = archive_read_open_filename(zip.archive, path, 64 * KIB);
    return zip;
}

static void zip_close(struct package_zip *zip) {
    archive_read_free(zip->archive);
    uselocale(zip->before);
    if (zip->utf8)
        freelocale(zip->utf8);
}

// The next member's name; NULL at the end, or if the zip is damaged.
static const char *zip_next(struct package_zip *zip) {
    if (zip->status < ARCHIVE_WARN)
        return NULL;
    zip->status = archive_read_next_header(zip->archive, &zip->entry);
    if (zip->status != ARCHIVE_OK && zip->status != ARCHIVE_WARN)
        return NULL;
    const char *name = archive_entry_pathname(zip->entry);
    if (!name)
        zip->status = ARCHIVE_FATAL;
    return name && starts_with(name, "./") ? name + 2 : name;
}

static bool fail_damaged(struct package_zip *zip, struct error *error) {
    const char *message = archive_error_string(zip->archive);
    return fail(error, ERROR_INPUT, "the zip cannot be read: %s",
                message ? message : "it is damaged");
}

static bool marks_package(const char *name) {
    return equal(name, PACKAGE_FILE) || equal(name, DOMJUDGE_FILE) ||
           starts_with(name, "data/secret/");
}

char *zip_find_package(const char *path) {
    AUTO_ZIP struct package_zip zip = zip_open(path);
    AUTO_STRINGS struct strings roots = {0};
    for (const char *name; roots.count < 2 && (name = zip_next(&zip));) {
        if (marks_package(name))
            return xstrdup("");
        const char *slash = strchr(name, '/');
        AUTO_FREE char *root = xstrndup(name, slash ? slash + 1 - name : 0);
        if (slash && marks_package(slash + 1) && !strings_contain(&roots, root))
            strings_add(&roots, root);
    }
    return roots.count == 1 ? xstrdup(roots.items[0]) : NULL;
}

static bool fail_too_large(struct error *error) {
    return fail(error, ERROR_INPUT,
                "the zip is over the limit of %d GiB or %d files; unpack it, and name the folder",
                MAX_UNPACKED_GIB, MAX_PACKAGE_FILES);
}

static bool check_members(const char *path, struct error *error) {
    AUTO_ZIP struct package_zip zip = zip_open(path);
    double bytes = 0;
    size_t count = 0;
    for (const char *name; (name = zip_next(&zip));) {
        AUTO_STRINGS struct strings parts = {0};
        strings_split(&parts, name, "/");
        if (name[0] == '/' || strings_contain(&parts, ".."))
            return fail(error, ERROR_INPUT, "the zip holds %s, which is outside the package", name);
        bytes += (double)archive_entry_size(zip.entry);
        if (bytes > MAX_UNPACKED_BYTES || ++count > MAX_PACKAGE_FILES)
            return fail_too_large(error);
    }
    return zip.status == ARCHIVE_EOF || fail_damaged(&zip, error);
}

// A member may hold more than it says.
static bool write_member(struct package_zip *zip, const char *path, struct error *error) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_errno(error, ERROR_INPUT, "cannot unpack %s",
                          archive_entry_pathname(zip->entry));
    char block[32 * KIB];
    for (int64_t left = archive_entry_size(zip->entry);;) {
        la_ssize_t got = archive_read_data(zip->archive, block, sizeof block);
        if (got == 0)
            return true;
        left -= got;
        if (got < 0 || left < 0)
            return fail_damaged(zip, error);
        if (!write_all(file, block, got))
            return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    }
}

// Links are made last, so nothing is written through one. Every folder on the way to a link is
// there by then, so no link can take its place.
bool zip_unpack(const char *path, const char *folder, struct error *error) {
    if (!check_members(path, error))
        return false;
    AUTO_ZIP struct package_zip zip = zip_open(path);
    AUTO_STRINGS struct strings links = {0}, targets = {0};
    for (const char *name; (name = zip_next(&zip));) {
        if (archive_entry_filetype(zip.entry) == AE_IFDIR)
            continue;
        AUTO_FREE char *member = path_join(folder, name);
        AUTO_FREE char *parent = path_parent(member);
        if (!make_folders(parent, error))
            return false;
        const char *target = archive_entry_symlink(zip.entry);
        if (target) {
            strings_add(&links, member);
            strings_add(&targets, target);
        } else if (!write_member(&zip, member, error)) {
            return false;
        }
    }
    if (zip.status != ARCHIVE_EOF)
        return fail_damaged(&zip, error);
    for (size_t i = 0; i < links.count; i++)
        if (symlink(targets.items[i], links.items[i]) != 0)
            return fail_errno(error, ERROR_INPUT, "cannot unpack the link %s",
                              links.items[i] + strlen(folder) + 1);
    return true;
}
