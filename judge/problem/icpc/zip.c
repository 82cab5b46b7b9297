#include "problem/icpc/icpc.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/archive.h"
#include "base/files.h"

#define MAX_UNPACKED_GIB 4
#define MAX_UNPACKED_BYTES (MAX_UNPACKED_GIB * KIB * MIB)

static struct unpacker zip_open(const char *path) {
    return (struct unpacker){.file = open(path, O_RDONLY | O_CLOEXEC)};
}

static void zip_close(struct unpacker *zip) {
    unpacker_free(zip);
    close_indirect(&zip->file);
}
#define AUTO_ZIP AUTO(zip_close)

// The next member's name; NULL at the end, or once the zip has an `error_text`.
static const char *zip_next(struct unpacker *zip, struct archive_member *member) {
    if (!unpacker_next(zip, member))
        return NULL;
    if (member->name)
        return starts_with(member->name, "./") ? member->name + 2 : member->name;
    zip->error_text = xstrdup("holds a name that cannot be read");
    return NULL;
}

static bool fail_damaged(const char *damage, struct error *error) {
    return fail(error, ERROR_INPUT, "the archive cannot be read: it %s", damage);
}

static bool marks_package(const char *name) {
    return equal(name, PACKAGE_FILE) || equal(name, DOMJUDGE_FILE) ||
           starts_with(name, "data/secret/");
}

char *zip_find_package(const char *path) {
    AUTO_ZIP struct unpacker zip = zip_open(path);
    struct archive_member member;
    AUTO_STRINGS struct strings roots = {0};
    for (const char *name;
         roots.count < 2 && (name = zip_next(&zip, &member)) && member.can_skip;) {
        if (marks_package(name))
            return xstrdup("");
        const char *slash = strchr(name, '/');
        AUTO_FREE char *root = xstrndup(name, slash ? slash + 1 - name : 0);
        if (slash && marks_package(slash + 1) && !strings_contain(&roots, root))
            strings_add(&roots, root);
    }
    return roots.count == 1 ? xstrdup(roots.items[0]) : NULL;
}

static bool check_members(const char *path, struct error *error) {
    AUTO_ZIP struct unpacker zip = zip_open(path);
    struct archive_member member;
    double bytes = 0;
    size_t count = 0;
    for (const char *name; (name = zip_next(&zip, &member));) {
        AUTO_STRINGS struct strings parts = {0};
        strings_split(&parts, name, "/");
        if (name[0] == '/' || strings_contain(&parts, ".."))
            return fail(error, ERROR_INPUT, "the archive holds %s, which is outside the package",
                        name);
        if (member.kind == MEMBER_OTHER || (member.kind == MEMBER_LINK && !member.target))
            return fail(
                error, ERROR_INPUT,
                "%s is a hard link or a special file; unpack the archive, and name the folder",
                name);
        if (member.is_locked)
            return fail(error, ERROR_INPUT,
                        "%s is locked with a password; unpack the archive, and name the folder",
                        name);
        bytes += (double)member.size;
        if (bytes > MAX_UNPACKED_BYTES || ++count > MAX_PACKAGE_FILES)
            return fail(error, ERROR_INPUT,
                        "the archive is over the limit of %d GiB or %d files; unpack it, and name "
                        "the folder",
                        MAX_UNPACKED_GIB, MAX_PACKAGE_FILES);
    }
    return !zip.error_text || fail_damaged(zip.error_text, error);
}

static bool write_member(struct unpacker *zip, const struct archive_member *member,
                         const char *path, struct error *error) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_errno(error, ERROR_INPUT, "cannot unpack %s", member->name);
    for (int64_t left = member->size;;) {
        AUTO_BUFFER struct buffer block = {0};
        AUTO_FREE char *damage = unpacker_read(zip, 0, &block);
        left -= (int64_t)block.length;
        if (damage || left < 0)
            return fail_damaged(damage ? damage : "holds more than it says", error);
        if (!block.length)
            return true;
        if (!write_all(file, block.data, block.length))
            return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    }
}

// Links are made last, so nothing is written through one. Every folder on the way to a link is
// there by then, so no link can take its place.
bool zip_unpack(const char *path, const char *folder, struct error *error) {
    if (!check_members(path, error))
        return false;
    AUTO_ZIP struct unpacker zip = zip_open(path);
    struct archive_member member;
    AUTO_STRINGS struct strings links = {0}, targets = {0};
    for (const char *name; (name = zip_next(&zip, &member));) {
        if (member.kind == MEMBER_FOLDER)
            continue;
        AUTO_FREE char *place = path_join(folder, name);
        AUTO_FREE char *parent = path_parent(place);
        if (!make_folders(parent, error))
            return false;
        if (member.target) {
            strings_add(&links, place);
            strings_add(&targets, member.target);
        } else if (!write_member(&zip, &member, place, error)) {
            return false;
        }
    }
    if (zip.error_text)
        return fail_damaged(zip.error_text, error);
    for (size_t i = 0; i < links.count; i++)
        if (symlink(targets.items[i], links.items[i]) != 0)
            return fail_errno(error, ERROR_INPUT, "cannot unpack the link %s",
                              links.items[i] + strlen(folder) + 1);
    return true;
}
