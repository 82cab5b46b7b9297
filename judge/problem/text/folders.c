#include "problem/text/scripts.h"

#include "base/files.h"
#include "problem/icpc/icpc.h"

enum {
    MAX_DEPTH = 8,
    MAX_FILES = 4 * MAX_CASES,
};

void test_listing_free(struct test_listing *listing) {
    strings_free(&listing->others);
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->files[i].path);
        test_name_free(&listing->files[i].name);
    }
    free(listing->files);
}

static bool list_names(const char *folder, int depth, struct strings *names, struct error *error) {
    if (depth > MAX_DEPTH)
        return fail(error, ERROR_INPUT,
                    "%s is over %d folders deep; does a link lead back to its own folder?", folder,
                    MAX_DEPTH);
    return list_folder(folder, names) || fail_errno(error, ERROR_INPUT, "cannot read %s", folder);
}

// The compiler's a.out is no answer.
static bool is_compiled_program(const char *path) {
    return test_file_starts_with(path, "\177ELF") ||
           test_file_starts_with(path, "\xCF\xFA\xED\xFE");
}

// `prefix` is the folder's path from the root, with its final slash.
static bool list_tests(struct test_listing *listing, const char *prefix, int depth,
                       struct error *error) {
    AUTO_FREE char *folder = path_join(listing->root, prefix);
    AUTO_STRINGS struct strings names = {0};
    if (!list_names(folder, depth, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *relative = xformat("%s%s", prefix, names.items[i]);
        AUTO_FREE char *path = path_join(listing->root, relative);
        bool is_subfolder = is_folder(path);
        struct test_name name = test_name_read(relative, is_subfolder);
        // A problem's own solutions may lie beside its tests.
        bool is_stray = name.role == ROLE_STRAY || equal(relative, "submissions") ||
                        (ends_with(path, ".out") && is_compiled_program(path));
        if (name.role > ROLE_COUNT)
            strings_add(&listing->others, relative);
        if (!is_stray && !(is_subfolder && name.role == ROLE_UNKNOWN)) {
            *PUSH(listing->files, listing->count) =
                (struct test_file){.path = xstrdup(path), .name = name};
            continue;
        }
        test_name_free(&name);
        AUTO_FREE char *inner = xformat("%s/", relative);
        if (!is_stray && !list_tests(listing, inner, depth + 1, error))
            return false;
    }
    return listing->count <= MAX_FILES ||
           fail(error, ERROR_INPUT, "%s is over the limit of %d files", listing->root, MAX_FILES);
}

static void list_stems(const struct test_listing *listing, struct strings *scripts,
                       json_t *scripted, json_t *inputs, json_t *answered) {
    for (const struct test_file *file = listing->files; file < listing->files + listing->count;
         file++) {
        enum test_role role = file->name.role;
        if (role == ROLE_SCRIPT) {
            strings_add(scripts, file->path);
            json_object_set_new_nocheck(scripted, file->name.stem, json_true());
        }
        if (role == ROLE_ANSWER || role == ROLE_STATUS || role == ROLE_WRITTEN)
            json_object_set_new_nocheck(answered, file->name.loose_stem, json_true());
        if (role == ROLE_INPUT || role == ROLE_ARGUMENTS || role == ROLE_SCRIPT)
            json_object_set_new_nocheck(inputs, file->name.loose_stem, json_true());
    }
}

static bool is_mentioned(const struct shelf *shelf, const struct mentions *mentions,
                         const char *path) {
    const char *name = shelf_name_of(shelf, path);
    const json_t *index = name ? json_object_get(shelf->indexes, name) : NULL;
    return index && mentions->of_files && mentions->of_files[json_integer_value(index)];
}

// OSTEP's harness leaves its results beside the folder of tests.
static bool is_old_result(const struct shelf *shelf, const char *path) {
    AUTO_FREE char *results =
        xformat("%.*s" OUTPUTS_ENDING, (int)strlen(shelf->root) - 1, shelf->root);
    return starts_with(path, results);
}

// To a script, "7a.in" and "2.in.a" are only files. What no script names is paired as ever, so a
// case that lacks a part is still noticed.
static bool set_data_aside(struct test_listing *listing, struct error *error) {
    AUTO_STRINGS struct strings scripts = {0};
    json_auto_t *scripted = json_object(), *inputs = json_object(), *answered = json_object();
    list_stems(listing, &scripts, scripted, inputs, answered);
    if (!scripts.count)
        return true;
    AUTO(shelf_free) struct shelf shelf = {0};
    AUTO(mentions_free) struct mentions mentions = {0};
    if (!shelf_open(listing->root, &scripts, &shelf, error))
        return false;
    for (const struct test_file *file = listing->files; file < listing->files + listing->count;
         file++)
        if (is_script_role(file->name.role))
            mentions_add(&shelf, file->path, &mentions);
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        struct test_file *file = &listing->files[i];
        const struct test_name *name = &file->name;
        bool is_input = name->role == ROLE_INPUT || name->role == ROLE_UNKNOWN;
        bool is_alone =
            !json_object_get(is_input ? answered : inputs, name->loose_stem) ||
            (json_object_get(scripted, name->loose_stem) && names_case_file(name->stem));
        if (is_old_result(&shelf, file->path) ||
            (is_input && json_object_get(scripted, name->stem)) ||
            (is_alone && is_mentioned(&shelf, &mentions, file->path))) {
            free(file->path);
            test_name_free(&file->name);
        } else {
            listing->files[kept++] = *file;
        }
    }
    listing->count = kept;
    struct strings unread = {0};
    for (size_t i = 0; i < listing->others.count; i++) {
        AUTO_FREE char *path = path_join(listing->root, listing->others.items[i]);
        if (!is_old_result(&shelf, path) && !is_mentioned(&shelf, &mentions, path))
            strings_add(&unread, listing->others.items[i]);
    }
    strings_free(&listing->others);
    listing->others = unread;
    return true;
}

// With "tests": ".", the problem's own file lies among its tests.
static bool refuse_settings(const struct test_listing *listing, const char *own_file,
                            struct error *error) {
    for (size_t i = 0; i < listing->others.count; i++) {
        AUTO_FREE char *path = path_join(listing->root, listing->others.items[i]);
        if (!resembles_problem_file(path_name(path)) && !equal(path_name(path), PACKAGE_FILE))
            continue;
        if (!is_same_file(path, own_file))
            return fail(
                error, ERROR_INPUT,
                "%s would not be read; settings belong in " PROBLEM_FILE
                ", spelt just so, beside the folder of tests, and each problem is judged by "
                "naming its own folder",
                path);
    }
    return true;
}

bool test_listing_read(const char *folder, const char *own_file, struct test_listing *listing,
                       struct error *error) {
    listing->root = folder;
    return list_tests(listing, "", 0, error) && refuse_settings(listing, own_file, error) &&
           set_data_aside(listing, error);
}

static bool list_below(const char *root, const char *prefix, int depth, bool lists_empty,
                       struct strings *paths, struct error *error) {
    size_t listed = paths->count;
    AUTO_FREE char *folder = path_join(root, prefix);
    AUTO_STRINGS struct strings names = {0};
    if (!list_names(folder, depth, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (is_one_of(names.items[i], WORDS(".DS_Store", ".gitkeep", "Thumbs.db")))
            continue;
        AUTO_FREE char *path = path_join(folder, names.items[i]);
        AUTO_FREE char *inner = xformat("%s%s/", prefix, names.items[i]);
        if (!is_folder(path))
            strings_take(paths, xformat("%s%s", prefix, names.items[i]));
        else if (!list_below(root, inner, depth + 1, lists_empty, paths, error))
            return false;
    }
    if (lists_empty && depth && paths->count == listed)
        strings_add(paths, prefix);
    return true;
}

bool list_files_below(const char *folder, struct strings *paths, struct error *error) {
    return list_below(folder, "", 0, false, paths, error);
}

bool list_given_folder(const char *folder, struct strings *paths, struct error *error) {
    return list_below(folder, "", 0, true, paths, error);
}
