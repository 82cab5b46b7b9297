#include "base/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/files.h"

#define CHECKSUM_FILE "checksum"
#define KEEP_FILE "keep"
#define OWNER_ACCESS (S_IRUSR | S_IXUSR)
enum {
    DAY_SECONDS = 24 * 60 * 60,
    UNUSED_DAYS = 30,
    KEY_DIGITS = 32,
};

static bool is_private(const struct stat *status) {
    return S_ISDIR(status->st_mode) && status->st_uid == geteuid() &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

// The compiler reads the cache without root's capabilities, so it cannot pass through a folder
// that is closed to all but another user.
static bool compiler_can_reach(const char *path) {
    struct stat status;
    if (geteuid() != 0 || equal(path, "/") || stat(path, &status) != 0)
        return true;
    mode_t needed = S_IXOTH;
    if (status.st_uid == 0)
        needed = S_IXUSR;
    else if (status.st_gid == getegid() || group_member(status.st_gid))
        needed = S_IXGRP;
    AUTO_FREE char *parent = path_parent(path);
    return (status.st_mode & needed) && compiler_can_reach(parent);
}

static char *wanted_root(void) {
    const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (xdg && *xdg == '/')
        return path_join(xdg, "judge");
    return home && is_folder(home) ? path_join(home, ".cache/judge") : NULL;
}

bool cache_locate(char **root, struct error *error) {
    AUTO_FREE char *wanted = wanted_root();
    if (!wanted)
        return fail(error, ERROR_HOST, "neither XDG_CACHE_HOME nor HOME names a folder");
    AUTO_FREE char *base = path_parent(wanted);
    if (!make_folders(base, error))
        return false;
    if (mkdir(wanted, 0700) != 0 && errno != EEXIST)
        return fail_errno(error, ERROR_HOST, "cannot make %s", wanted);
    AUTO_FREE char *real = realpath(wanted, NULL);
    struct stat status;
    if (!real || stat(real, &status) != 0)
        return fail_errno(error, ERROR_HOST, "cannot read %s", wanted);
    if (!is_private(&status))
        return fail(error, ERROR_HOST, "%s is not a folder that only this user can write", real);
    if (!compiler_can_reach(real))
        return fail(error, ERROR_HOST, "%s lies in a folder that is closed to other users", real);
    *root = xstrdup(real);
    return true;
}

static bool sum_file(const char *path, uint64_t *sum) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char block[64 * KIB];
    ssize_t got;
    while ((got = read(file, block, sizeof block)) > 0)
        *sum = XXH3_64bits_withSeed(block, got, *sum);
    return got == 0;
}

// Sums names, bytes and the owner's right to read. Times are left out, since a copy or a container
// image changes them. False if there is anything but files and folders that can be read.
static bool sum_folder(const char *folder, bool is_top, uint64_t *sum) {
    AUTO_STRINGS struct strings names = {0};
    if (!list_folder(folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        AUTO_FREE char *path = path_join(folder, name);
        struct stat status;
        if (lstat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            return false;
        if (is_top && equal(name, CHECKSUM_FILE))
            continue;
        *sum = XXH3_64bits_withSeed(name, strlen(name), *sum + (status.st_mode & OWNER_ACCESS));
        if (!(S_ISDIR(status.st_mode) ? sum_folder(path, false, sum) : sum_file(path, sum)))
            return false;
    }
    *sum += names.count - (is_top && strings_contain(&names, CHECKSUM_FILE));
    return true;
}

// Seeded with the key, so that one entry cannot pass for another. NULL if it cannot be read.
static char *checksum(const char *folder, const struct cache_recipe *recipe) {
    uint64_t sum = XXH3_64bits(recipe->key.hex, strlen(recipe->key.hex));
    return sum_folder(folder, true, &sum) ? xformat("%016llx\n", (unsigned long long)sum) : NULL;
}

static bool is_sound(const char *folder, const struct cache_recipe *recipe) {
    struct stat status;
    if (lstat(folder, &status) != 0 || !is_private(&status) ||
        (status.st_mode & OWNER_ACCESS) != OWNER_ACCESS)
        return false;
    AUTO_FREE char *actual = checksum(folder, recipe);
    AUTO_FREE char *path = path_join(folder, CHECKSUM_FILE);
    AUTO_BUFFER struct buffer stored = {0};
    struct error ignored;
    if (!actual || !read_file(path, KIB, &stored, &ignored))
        return false;
    return equal(actual, buffer_string(&stored)) &&
           (!recipe->is_current || recipe->is_current(folder));
}

static void prune(const char *root) {
    scratch_sweep(root);
    AUTO_STRINGS struct strings names = {0};
    list_folder(root, &names);
    if (strings_contain(&names, KEEP_FILE))
        return;
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = xformat("%s/%s/" CHECKSUM_FILE, root, names.items[i]);
        AUTO_FREE char *folder = path_parent(path);
        struct stat status;
        if (stat(path, &status) == 0 && time(NULL) - status.st_mtime > UNUSED_DAYS * DAY_SECONDS)
            remove_tree(folder);
    }
}

static bool store(const char *root, const char *path, const struct cache_recipe *recipe,
                  struct error *error) {
    prune(root);
    AUTO_SCRATCH struct scratch *draft = scratch_make(root, error);
    if (!draft || !recipe->fill(draft->path, recipe->context, error))
        return false;
    AUTO_FREE char *sum = checksum(draft->path, recipe);
    if (!sum)
        return fail(error, ERROR_HOST, "cannot read a new entry of the cache");
    if (!write_in(draft->path, CHECKSUM_FILE, sum, error))
        return false;
    // The lock keeps two judges from each removing what the other has just put in place.
    AUTO_CLOSE int lock = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    if (is_sound(path, recipe))
        return true;
    remove_tree(path);
    return rename(draft->path, path) == 0 || fail_errno(error, ERROR_HOST, "cannot make %s", path);
}

bool cache_open(const struct cache_recipe *recipe, struct cache_entry *entry, struct error *error) {
    *entry = (struct cache_entry){0};
    AUTO_FREE char *root = NULL;
    if (cache_locate(&root, error)) {
        entry->path = xformat("%s/%s-%.*s", root, recipe->kind, KEY_DIGITS, recipe->key.hex);
        if (is_sound(entry->path, recipe) || store(root, entry->path, recipe, error)) {
            AUTO_FREE char *last_use = path_join(entry->path, CHECKSUM_FILE);
            utimensat(AT_FDCWD, last_use, NULL, 0);
            return true;
        }
        cache_close(entry);
        if (error->kind != ERROR_HOST)
            return false;
    }
    entry->stand_in = scratch_make(NULL, error);
    if (!entry->stand_in || !recipe->fill(entry->stand_in->path, recipe->context, error)) {
        cache_close(entry);
        return false;
    }
    entry->path = xstrdup(entry->stand_in->path);
    return true;
}

void cache_close(struct cache_entry *entry) {
    scratch_remove(&entry->stand_in);
    free(entry->path);
    entry->path = NULL;
}
