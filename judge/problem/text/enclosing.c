#include "problem/text/tests.h"

#include <limits.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "problem/icpc/icpc.h"

bool resembles_problem_file(const char *name) {
    return !strcasecmp(name, PROBLEM_FILE) || !strcasecmp(name, PROBLEM_FILE ".txt") ||
           !strcasecmp(name, PROBLEM_FILE ".json");
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// In a folder such as /tmp, a stranger's file must not take over the tests below it.
static bool holds(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    struct stat file, around;
    return lstat(path, &file) == 0 && stat(folder, &around) == 0 &&
           (!(around.st_mode & S_ISVTX) || file.st_uid == geteuid() ||
            file.st_uid == around.st_uid);
}

// Adds the folders that a path leads through, the nearest first. Before a ".." it says nothing.
static void add_parents(const char *path, struct strings *parents) {
    for (char *at = xstrdup(path); at;) {
        AUTO_FREE char *inner = at;
        at = equal(inner, "/") || equal(path_name(inner), "..") ? NULL : path_parent(inner);
        if (at && !strings_contain(parents, at))
            strings_add(parents, at);
    }
}

// A link may lead to a problem's tests, and those may be a link to elsewhere. So the folders around
// each name on the way count. The folder exists, so its links come to an end.
static void list_parents(const char *folder, struct strings *parents) {
    AUTO_FREE char *here = get_current_dir_name();
    AUTO_FREE char *path = path_join(here ? here : "/", folder);
    for (;;) {
        while (strlen(path) > 1 && (ends_with(path, "/") || ends_with(path, "/.")))
            path[strlen(path) - 1] = '\0';
        add_parents(path, parents);
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) <= 0)
            break;
        AUTO_FREE char *parent = path_parent(path);
        free(path);
        path = path_join(parent, target);
    }
    AUTO_FREE char *real = realpath(folder, NULL);
    if (real)
        add_parents(real, parents);
}

// Leaves `tests` NULL unless the folder is a problem with test files. One that has forgotten the
// key is taken to mean `meant`, so that loading it reports the mistake.
static bool find_tests(const char *problem, const char *meant, char **tests, struct error *error) {
    if (!holds(problem, PROBLEM_FILE)) {
        if (holds(problem, PACKAGE_FILE) || holds(problem, DOMJUDGE_FILE))
            *tests = path_join(problem, "data");
        return true;
    }
    AUTO_FREE char *path = path_join(problem, PROBLEM_FILE);
    json_auto_t *json = problem_json_resolve(path, NULL, error);
    if (!json)
        return false;
    const char *name = json_string_value(json_object_get(json, "tests"));
    bool is_declared = json_object_get(json, "params") || json_object_get(json, "methods");
    *tests = name ? path_join(problem, name) : NULL;
    if (meant && !is_declared && !(*tests && is_folder(*tests))) {
        free(*tests);
        *tests = xstrdup(meant);
    }
    return true;
}

static bool overlaps(const char *folder, const struct strings *parents, const char *tests) {
    AUTO_STRINGS struct strings around_tests = {0};
    list_parents(tests, &around_tests);
    bool found = false;
    for (size_t i = 0; i < parents->count; i++)
        found |= is_same_file(parents->items[i], tests);
    for (size_t i = 0; i < around_tests.count; i++)
        found |= is_same_file(around_tests.items[i], folder);
    return found;
}

static bool refuse_misnamed(const char *parent, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (!holds(parent, PROBLEM_FILE))
        list_folder(parent, &names);
    for (size_t i = 0; i < names.count; i++)
        if (resembles_problem_file(names.items[i]) && holds(parent, names.items[i]))
            return fail(error, ERROR_INPUT, "%s/%s would not be read; name it " PROBLEM_FILE,
                        parent, names.items[i]);
    return true;
}

bool find_enclosing(const char *folder, char **problem, struct error *error) {
    AUTO_STRINGS struct strings parents = {0};
    list_parents(folder, &parents);
    for (size_t i = 0; i < parents.count; i++) {
        const char *parent = parents.items[i];
        AUTO_FREE char *tests = NULL;
        if (!find_tests(parent, i ? NULL : folder, &tests, error))
            return fail_within(error, "cannot tell whether %s is a part of a problem", folder);
        if (tests && is_same_file(tests, folder)) {
            *problem = xstrdup(parent);
            return true;
        }
        if (tests && is_folder(tests) && overlaps(folder, &parents, tests))
            return fail(error, ERROR_INPUT,
                        "%s is a part of the problem %s, and alone it would be judged without that "
                        "problem's settings; name the problem, or copy these tests elsewhere",
                        folder, parent);
    }
    return !parents.count || refuse_misnamed(parents.items[0], error);
}
