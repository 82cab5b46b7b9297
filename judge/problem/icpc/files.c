#include "problem/icpc/icpc.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "lang/file_names.h"
#include "problem/programs.h"

#define YAML_LIMIT (256 * KIB)
#define MAX_DEPTH 16

static bool exists_in(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    return access(path, F_OK) == 0;
}

static bool has_zip_name(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (!strcasecmp(extension, ".zip") || !strcasecmp(extension, ".kpp"));
}

bool is_package(const char *path) {
    if (is_folder(path))
        return exists_in(path, PACKAGE_FILE) || exists_in(path, DOMJUDGE_FILE) ||
               exists_in(path, "data/secret");
    AUTO_FREE char *root = has_zip_name(path) ? zip_find_package(path) : NULL;
    return root != NULL;
}

static bool is_skipped(const char *name) {
    return name[0] == '.' || name[0] == '-' || equal(name, "__pycache__");
}

static size_t legal_length(const char *name) {
    size_t length = 0;
    while (isascii(name[length]) &&
           (isalnum((unsigned char)name[length]) || (name[length] && strchr("_.-", name[length]))))
        length++;
    return length;
}

bool has_legal_name(const char *path) {
    return !path_name(path)[legal_length(path_name(path))];
}

// As "1 (copy).in" and "1.in~" are of 1.in. The format ignores every name that is not legal, but to
// leave out a case that is only called "big 1" would raise grades without a word.
static bool is_stray_copy(const char *folder, const char *name) {
    size_t length = legal_length(name);
    if (!length || !(strcasestr(name + length, "copy") || ends_with(name, "~")))
        return false;
    AUTO_FREE char *original = xformat("%.*s%s", (int)length, name, extension_of(name + length));
    return exists_in(folder, original);
}

// These names in the root often lead to files that a contest's problems share, and judging reads
// none of them. statement_to_html checks what it shows. Every other name is checked, so that code
// which reads a new one is safe without a change here.
static bool is_unchecked(const char *name) {
    return is_skipped(name) || is_one_of(name, WORDS("problem_statement", "statement", "solution",
                                                     "attachments", "generators"));
}

// Links to folders are followed, as the loader follows them, so the count bounds a loop too.
static bool check_links(struct package *package, const char *name, int depth, size_t *count,
                        struct error *error) {
    const char *root = package->root;
    AUTO_FREE char *path = path_join(root, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_errno(error, ERROR_INPUT, "cannot read %s", name);
    if (depth > MAX_DEPTH || ++*count > MAX_PACKAGE_FILES)
        return fail(error, ERROR_INPUT,
                    "%.200s is past the limit of %d folders within each other, or of %d files; a "
                    "link may lead back to its own folder",
                    name, MAX_DEPTH, MAX_PACKAGE_FILES);
    if (S_ISLNK(status.st_mode)) {
        AUTO_FREE char *target = realpath(path, NULL);
        if (!target || !lies_in(target, root))
            return fail(error, ERROR_INPUT,
                        "%s is a link that leads outside the package, or to nothing", name);
    } else if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)) {
        return fail(error, ERROR_INPUT, "%s is not a plain file", name);
    }
    if (!has_legal_name(name) && !strstr(name, "/."))
        strings_take(&package->warnings,
                     xformat("%s: the format ignores a name that has other characters than a-z, "
                             "A-Z, 0-9, _, . and -; rename or remove it",
                             name));
    AUTO_STRINGS struct strings names = {0};
    if (is_folder(path) && !list_folder(path, &names))
        return fail_errno(error, ERROR_INPUT, "cannot read %s", name);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *inner = path_join(name, names.items[i]);
        if (!check_links(package, inner, depth + 1, count, error))
            return false;
    }
    return true;
}

static char *unpack(const char *path, struct package *package, struct error *error) {
    AUTO_FREE char *root = zip_find_package(path);
    package->unpacked = scratch_make(NULL, error);
    if (!package->unpacked || !zip_unpack(path, package->unpacked->path, error))
        return NULL;
    return path_join(package->unpacked->path, root ? root : "");
}

bool package_open(const char *path, struct package *package, struct error *error) {
    AUTO_FREE char *folder = is_folder(path) ? xstrdup(path) : unpack(path, package, error);
    if (!folder)
        return false;
    package->root = realpath(folder, NULL);
    if (!package->root)
        return fail_errno(error, ERROR_INPUT, "cannot read it");
    AUTO_STRINGS struct strings names = {0};
    if (!list_folder(package->root, &names))
        return fail_errno(error, ERROR_INPUT, "cannot read it");
    size_t count = 0;
    if (!check_links(package, ".timelimit", 0, &count, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!is_unchecked(names.items[i]) &&
            !check_links(package, names.items[i], 0, &count, error))
            return false;
    return true;
}

bool package_has(const struct package *package, const char *name) {
    return exists_in(package->root, name);
}

void package_list(const struct package *package, const char *folder, struct strings *names) {
    AUTO_FREE char *path = path_join(package->root, folder);
    AUTO_STRINGS struct strings all = {0};
    list_folder(path, &all);
    for (size_t i = 0; i < all.count; i++)
        if (!is_skipped(all.items[i]) && !is_stray_copy(path, all.items[i]))
            strings_add(names, all.items[i]);
}

json_t *package_read_yaml(const struct package *package, const char *name, struct error *error) {
    AUTO_FREE char *path = path_join(package->root, name);
    AUTO_BUFFER struct buffer text = {0};
    AUTO_FREE char *misnamed = replace_all(name, ".yaml", ".yml");
    if (package_has(package, name)) {
        if (!read_with_constants(path, YAML_LIMIT, json_object_get(package->settings, "constants"),
                                 &text, error))
            return NULL;
    } else if (package_has(package, misnamed)) {
        fail(error, ERROR_INPUT, "%s would not be read; rename it to %s", misnamed,
             path_name(name));
        return NULL;
    }
    json_t *json = yaml_parse(buffer_string(&text), text.length, error);
    if (!json)
        fail_within(error, "%s", name);
    return json;
}

void package_list_programs(const struct package *package, const char *folder,
                           struct strings *paths) {
    AUTO_STRINGS struct strings names = {0};
    package_list(package, folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = xformat("%s/%s/%s", package->root, folder, names.items[i]);
        if (is_folder(path) || names_program(names.items[i]))
            strings_add(paths, path);
    }
}
