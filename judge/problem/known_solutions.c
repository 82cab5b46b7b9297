#include "problem/known_solutions.h"

#include "base/files.h"
#include "problem/program_source.h"

// The slow ones come first, so that no thread is left with one at the end.
const struct verdict_folder verdict_folders[VERDICT_FOLDER_COUNT] = {
    {.name = "time_limit_exceeded",
     .verdict = "TLE",
     .package_name = "time_limit_exceeded",
     .may_hold_hints = true},
    {.name = "accepted", .verdict = "AC", .package_name = "accepted"},
    {.name = "wrong_answer",
     .verdict = "WA",
     .package_name = "wrong_answer",
     .may_hold_hints = true},
    {.name = "run_time_error",
     .verdict = "RTE",
     .package_name = "run_time_error",
     .may_hold_hints = true},
    {.name = "memory_limit_exceeded", .verdict = "MLE", .package_name = "run_time_error"},
    {.name = "output_limit_exceeded", .verdict = "OLE", .package_name = "run_time_error"},
};

void list_solutions(const struct problem *problem, const struct verdict_folder *folder,
                    struct strings *paths) {
    AUTO_FREE char *place = xformat("%s/submissions/%s", problem->folder, folder->name);
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(place, names.items[i]);
        if (names.items[i][0] != '.' && (language_of(names.items[i]) || is_folder(path)))
            strings_add(paths, path);
    }
}

static bool add_known_wrong(const char *path, const struct verdict_folder *folder,
                            struct known_wrongs *list, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    AUTO_FREE char *obstacle = NULL;
    if (!read_program(path, NULL, &source, &obstacle, error))
        return false;
    if (!obstacle) {
        *PUSH(list->items, list->count) =
            (struct known_wrong){.path = xstrdup(path), .folder = folder, .source = source};
        source = (struct source){0};
    }
    return true;
}

bool known_wrongs_read(const struct problem *problem, struct known_wrongs *list,
                       struct error *error) {
    for (size_t i = 0; i < VERDICT_FOLDER_COUNT; i++) {
        AUTO_STRINGS struct strings paths = {0};
        if (verdict_folders[i].may_hold_hints)
            list_solutions(problem, &verdict_folders[i], &paths);
        for (size_t j = 0; j < paths.count; j++)
            if (!add_known_wrong(paths.items[j], &verdict_folders[i], list, error))
                return false;
    }
    return true;
}

void known_wrongs_free(struct known_wrongs *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        source_free(&list->items[i].source);
    }
    free(list->items);
}
