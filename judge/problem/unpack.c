#include "problem/problem.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/scratch.h"
#include "problem/icpc/icpc.h"
#include "problem/text/tests.h"

#define MAX_DEPTH 16

// The length of the name without an archive's ending; 0 if it has none.
static size_t stem_length(const char *name) {
    size_t length = strlen(name);
    for (const char *const *ending = WORDS(".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz",
                                           ".tar.zst", ".7z", ".rar");
         *ending; ending++)
        if (length > strlen(*ending) && !strcasecmp(name + length - strlen(*ending), *ending))
            return length - strlen(*ending);
    return 0;
}

bool names_archive(const char *path) {
    struct stat status;
    return stem_length(path_name(path)) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// Through a link, an archive could make a test of any file on the host. `root` ends in a slash.
static bool check_links(const char *root, const char *folder, int depth, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (depth > MAX_DEPTH)
        return fail(error, ERROR_INPUT, "%s is over %d folders deep", folder, MAX_DEPTH);
    if (!list_folder(folder, &names))
        return fail_errno(error, ERROR_HOST, "cannot read %s", folder);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        AUTO_FREE char *real = realpath(path, NULL);
        if (!real || !starts_with(real, root))
            return fail(error, ERROR_INPUT,
                        "%s is a link that leads outside the archive, or to nothing", path);
        if (equal(real, path) && is_folder(path) && !check_links(root, path, depth + 1, error))
            return false;
    }
    return true;
}

// NULL unless a folder is all that it holds, apart from what an archiver adds.
static char *only_folder_in(const char *folder) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    const char *only = NULL;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (*name == '.' || is_one_of(name, WORDS("__MACOSX", "Thumbs.db")))
            continue;
        if (only)
            return NULL;
        only = name;
    }
    AUTO_FREE char *path = only ? path_join(folder, only) : NULL;
    return path && is_folder(path) ? xstrdup(path) : NULL;
}

// One folder around everything is the archiver's doing, unless it says that the cases are samples.
// Any number of them may be around a problem.json.
static char *find_root(const char *unpacked) {
    AUTO_FREE char *top = only_folder_in(unpacked);
    AUTO_FREE char *inner = top ? xstrdup(top) : NULL;
    for (int depth = 0; inner && depth < MAX_DEPTH; depth++) {
        char *found = problem_find(inner);
        if (found)
            return found;
        char *next = only_folder_in(inner);
        free(inner);
        inner = next;
    }
    return xstrdup(top && !names_samples(path_name(top)) ? top : unpacked);
}

bool problem_unpack(const char *path, struct problem *problem, struct error *error) {
    problem->archive = xstrdup(path);
    problem->id = xstrndup(path_name(path), stem_length(path_name(path)));
    problem->unpacked = scratch_make(NULL, error);
    if (!problem->unpacked)
        return false;
    AUTO_FREE char *folder = realpath(problem->unpacked->path, NULL);
    if (!folder)
        return fail_errno(error, ERROR_HOST, "cannot read %s", problem->unpacked->path);
    AUTO_FREE char *root = xformat("%s/", folder);
    if (!zip_unpack(path, folder, error))
        return fail_within(error, "%s", path);
    if (!check_links(root, folder, 0, error))
        return false;
    problem->folder = find_root(folder);
    return true;
}

bool fail_in_archive(const struct problem *problem, struct error *error) {
    AUTO_FREE char *folder = problem->unpacked ? realpath(problem->unpacked->path, NULL) : NULL;
    if (!folder)
        return false;
    AUTO_FREE char *message = replace_all(error->message, folder, problem->archive);
    snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}
