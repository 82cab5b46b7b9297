#include "problem/known_solutions.h"

#include "base/files.h"
#include "problem/icpc/icpc.h"
#include "problem/programs.h"

#define ANY "AC WA TLE RTE"

// The slow ones come first, so that no thread is left with one at the end.
const struct verdict_folder verdict_folders[] = {
    {"time_limit_exceeded", "TLE", "time_limit_exceeded", "TLE", "AC TLE", "AC WA TLE", true},
    {"accepted", "AC", "accepted", "AC", "AC", "AC", false},
    {"wrong_answer", "WA", "wrong_answer", "WA", "AC WA", "AC WA", true},
    {"run_time_error", "RTE", "run_time_error", "RTE", "AC RTE", ANY, true},
    {"memory_limit_exceeded", "MLE", "run_time_error", NULL, NULL, NULL, false},
    {"output_limit_exceeded", "OLE", "run_time_error", NULL, NULL, NULL, false},
    {"partially_accepted", NULL, NULL, "AC", ANY, ANY, false},
    {"rejected", NULL, NULL, "WA TLE RTE", ANY, ANY, false},
    {"brute_force", NULL, NULL, "TLE RTE", "AC TLE RTE", "AC TLE RTE", false},
    {0},
};

static const struct verdict_folder *find_folder(const char *name) {
    const struct verdict_folder *folder = verdict_folders;
    while (folder->name && !equal(folder->name, name))
        folder++;
    return folder;
}

bool is_right_solution(const struct known_solution *solution) {
    return solution->folder == find_folder("accepted");
}

static void add_solutions(const char *folder, const struct strings *paths,
                          struct known_solutions *list) {
    for (size_t i = 0; i < paths->count; i++)
        *PUSH(list->items, list->count) =
            (struct known_solution){.path = xstrdup(paths->items[i]),
                                    .name = path_join(folder, path_name(paths->items[i])),
                                    .folder = find_folder(folder)};
}

void list_package_solutions(const struct problem *problem, struct known_solutions *list,
                            struct strings *strays) {
    (void)strays;
    const struct package *package = problem->package;
    AUTO_STRINGS struct strings folders = {0};
    package_list(package, "submissions", &folders);
    for (size_t i = 0; i < folders.count; i++) {
        AUTO_FREE char *place = path_join("submissions", folders.items[i]);
        AUTO_STRINGS struct strings paths = {0};
        package_list_programs(package, place, &paths);
        add_solutions(folders.items[i], &paths, list);
    }
}

// Adds the paths of the source files and folders there to `paths`, and other names to `others`.
static void list_sources(const char *place, struct strings *paths, struct strings *others) {
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        AUTO_FREE char *path = path_join(place, name);
        if (name[0] != '.' && (language_of(name) || is_folder(path)))
            strings_add(paths, path);
        else if (name[0] != '.' && !ends_with(name, ".md"))
            strings_add(others, name);
    }
}

// A misspelt folder would go unchecked, and look like a success, if it were no stray.
void list_own_solutions(const struct problem *problem, struct known_solutions *list,
                        struct strings *strays) {
    AUTO_FREE char *root = path_join(problem->folder, "submissions");
    AUTO_STRINGS struct strings folders = {0}, unused = {0};
    list_sources(root, &folders, &unused);
    for (size_t i = 0; strays && i < folders.count; i++)
        if (!find_folder(path_name(folders.items[i]))->verdict)
            strings_take(strays, xformat("submissions/%s is not the folder of a verdict, such as "
                                         "accepted or wrong_answer",
                                         path_name(folders.items[i])));
    for (const struct verdict_folder *folder = verdict_folders; folder->verdict; folder++) {
        AUTO_FREE char *place = path_join(root, folder->name);
        AUTO_STRINGS struct strings paths = {0}, others = {0};
        list_sources(place, &paths, &others);
        add_solutions(folder->name, &paths, list);
        for (size_t i = 0; strays && i < others.count; i++)
            strings_take(strays, xformat("submissions/%s/%s is not a source file", folder->name,
                                         others.items[i]));
    }
}

void known_solutions_list(const struct problem *problem, struct known_solutions *list,
                          struct strings *strays) {
    if (problem->reference)
        *PUSH(list->items, list->count) =
            (struct known_solution){.path = xstrdup(problem->reference),
                                    .name = xstrdup(path_name(problem->reference)),
                                    .folder = find_folder("accepted"),
                                    .is_reference = true};
    problem->kind->list_solutions(problem, list, strays);
}

char *find_right_solution(const struct problem *problem) {
    AUTO_KNOWN_SOLUTIONS struct known_solutions known = {0};
    known_solutions_list(problem, &known, NULL);
    for (size_t i = 0; i < known.count; i++)
        if (is_right_solution(&known.items[i]))
            return xstrdup(known.items[i].path);
    return NULL;
}

bool known_solution_read(const struct problem *problem, struct known_solution *solution,
                         struct error *error) {
    if (recipe_uses_make(&problem->build))
        return solution_source(solution->path, &problem->build, &solution->source, error);
    return read_program(solution->path, problem->constants, &solution->source, &solution->obstacle,
                        error);
}

static void known_solution_free(struct known_solution *solution) {
    free(solution->path);
    free(solution->name);
    free(solution->obstacle);
    source_free(&solution->source);
    json_decref(solution->rules);
}

bool known_wrongs_read(const struct problem *problem, struct known_solutions *list,
                       struct error *error) {
    AUTO_KNOWN_SOLUTIONS struct known_solutions all = {0};
    known_solutions_list(problem, &all, NULL);
    for (size_t i = 0; i < all.count; i++) {
        struct known_solution *solution = &all.items[i];
        if (!solution->folder->may_hold_hints)
            continue;
        if (!known_solution_read(problem, solution, error))
            return false;
        if (!solution->obstacle) {
            *PUSH(list->items, list->count) = *solution;
            *solution = (struct known_solution){0};
        }
    }
    return true;
}

void known_solutions_free(struct known_solutions *list) {
    for (size_t i = 0; i < list->count; i++)
        known_solution_free(&list->items[i]);
    free(list->items);
}
