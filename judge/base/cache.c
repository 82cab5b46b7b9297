#include "base/cache.h"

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
enum {
    DAY_SECONDS = 24 * 60 * 60,
    UNUSED_DAYS = 30,
    KEY_DIGITS = 32,
};

// NULL if there is no folder that only this user can write: entries hold code that gets run.
static char *cache_root(void) {
    const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    AUTO_FREE char *base = xdg && *xdg == '/'        ? xstrdup(xdg)
                           : home && is_folder(home) ? path_join(home, ".cache")
                                                     : NULL;
    struct error ignored;
    if (!base || !make_folders(base, &ignored))
        return NULL;
    AUTO_FREE char *root = path_join(base, "judge");
    mkdir(root, 0700);
    struct stat status;
    if (stat(root, &status) != 0 || status.st_uid != geteuid() || (status.st_mode & S_IWOTH))
        return NULL;
    return realpath(root, NULL);
}

static uint64_t checksum_file(const char *path, uint64_t sum) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char block[64 * KIB];
    for (ssize_t got; file >= 0 && (got = read(file, block, sizeof block)) > 0;)
        sum = XXH3_64bits_withSeed(block, got, sum);
    return sum;
}

static uint64_t checksum_status(const char *path, uint64_t sum) {
    struct stat status = {0};
    stat(path, &status);
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, sum);
}

// Seeded with the key, so that one entry cannot pass for another.
static char *checksum(const char *folder, const struct cache_recipe *recipe) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    uint64_t sum = XXH3_64bits(recipe->key.hex, strlen(recipe->key.hex));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        AUTO_FREE char *path = path_join(folder, name);
        if (recipe->skimmed && equal(name, recipe->skimmed))
            sum = checksum_status(path, sum);
        else if (!equal(name, CHECKSUM_FILE))
            sum = checksum_file(path, XXH3_64bits_withSeed(name, strlen(name), sum));
    }
    return xformat("%016llx\n", (unsigned long long)sum);
}

static bool is_sound(const char *folder, const struct cache_recipe *recipe) {
    AUTO_FREE char *path = path_join(folder, CHECKSUM_FILE);
    AUTO_BUFFER struct buffer stored = {0};
    struct error ignored;
    if (!read_file(path, KIB, &stored, &ignored))
        return false;
    AUTO_FREE char *actual = checksum(folder, recipe);
    return equal(actual, buffer_string(&stored)) &&
           (!recipe->is_current || recipe->is_current(folder));
}

static void prune(const char *root) {
    scratch_sweep(root);
    AUTO_STRINGS struct strings names = {0};
    list_folder(root, &names);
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
    AUTO_FREE char *root = cache_root();
    if (root) {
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
