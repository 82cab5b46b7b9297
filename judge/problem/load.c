#include "problem/problem.h"

#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "problem/checker_program.h"
#include "problem/icpc/icpc.h"
#include "problem/text/tests.h"

static bool holds_problem(const char *folder) {
    AUTO_FREE char *path = path_join(folder, PROBLEM_FILE);
    return access(path, F_OK) == 0;
}

// Where `make install` puts the problems, and where they are in the repository.
static struct strings install_places(void) {
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    AUTO_FREE char *program_folder = path_parent(program ? program : "/usr/bin/judge");
    AUTO_FREE char *prefix = path_parent(program_folder);
    struct strings places = {0};
    strings_take(&places, path_join(prefix, "share/judge/problems"));
    strings_take(&places, path_join(prefix, "problems"));
    return places;
}

char *problem_find(const char *name) {
    if (holds_problem(name) || is_package(name))
        return xstrdup(name);
    if (equal(path_name(name), PROBLEM_FILE) && access(name, F_OK) == 0)
        return path_parent(name);
    AUTO_STRINGS struct strings places = install_places();
    for (size_t i = 0; i < places.count && !strchr(name, '/'); i++) {
        char *folder = path_join(places.items[i], name);
        if (holds_problem(folder))
            return folder;
        free(folder);
    }
    return NULL;
}

bool problem_is_installed(const struct problem *problem) {
    AUTO_FREE char *folder = realpath(problem->folder, NULL);
    AUTO_STRINGS struct strings places = install_places();
    for (size_t i = 0; folder && i < places.count; i++) {
        AUTO_FREE char *path = path_join(places.items[i], path_name(folder));
        AUTO_FREE char *installed = realpath(path, NULL);
        if (installed && equal(installed, folder))
            return true;
    }
    return false;
}

static void set_defaults(struct problem *problem) {
    problem->limits.stack_bytes = 64 * MIB;
    problem->limits.output_bytes = 8 * MIB;
    problem->limits.processes = 64;
    problem->repeat = 1;
    problem->limits = problem_limits(problem, 1000, 256);
    problem->languages[LANGUAGE_C] = problem->languages[LANGUAGE_CPP] = true;
}

static bool load_bare_folder(struct problem *problem, struct error *error) {
    problem->title = xstrdup(problem->id);
    if (!tests_plan(problem->folder, problem, error))
        return false;
    if (!problem->case_count)
        return fail(error, ERROR_INPUT,
                    "%s is not a problem: it has no " PROBLEM_FILE
                    ", and no test files such as 1.in with 1.out",
                    problem->folder);
    return tests_fit_output_limit(problem, false, error) && tests_digest(problem, error);
}

// Sets the problem's folder and id. The id is that of the folder which was named, since a result
// folder files its work under it.
static bool locate(const char *name, struct problem *problem, struct error *error) {
    problem->folder = problem_find(name);
    if (!problem->folder && names_archive(name))
        return problem_unpack(name, problem, error);
    const char *named = problem->folder ? problem->folder : name;
    if (!problem->folder && !is_folder(name))
        return fail(error, ERROR_INPUT,
                    "unknown problem %s: it is neither a problem's folder nor the id of an "
                    "installed one",
                    name);
    AUTO_FREE char *resolved = realpath(named, NULL);
    problem->id = xstrdup(path_name(resolved ? resolved : named));
    if (!problem->folder && !find_enclosing(name, &problem->folder, error))
        return false;
    if (!problem->folder)
        problem->folder = xstrdup(name);
    return true;
}

static bool load(struct problem *problem, struct error *error) {
    set_defaults(problem);
    if (holds_problem(problem->folder))
        return problem_json_load(problem, error);
    return (is_package(problem->folder) ? package_load : load_bare_folder)(problem, error);
}

bool problem_load(const char *name, struct problem *problem, struct error *error) {
    if (!locate(name, problem, error) || !load(problem, error))
        return fail_in_archive(problem, error);
    sandbox_hide(problem->folder);
    problem->kind->plan_scores(problem);
    for (struct group *group = problem->groups; group < problem->groups + problem->group_count;
         group++) {
        group->is_show_default = !group->is_sample && group->show == SHOW_DEFAULT;
        if (group->is_sample)
            group->show = SHOW_ALL;
        else if (group->is_show_default)
            group->show = SHOW_ONE;
    }
    return true;
}

void problem_free(struct problem *problem) {
    for (size_t i = 0; i < problem->case_count; i++)
        case_plan_free(&problem->cases[i]);
    for (size_t i = 0; i < problem->group_count; i++)
        free(problem->groups[i].name);
    free(problem->cases);
    free(problem->groups);
    data_node_free(problem->scores);
    if (problem->kind && problem->kind->release)
        problem->kind->release(problem);
    checker_program_free(problem->checker_program);
    checker_program_free(problem->interactor);
    recipe_free(&problem->build);
    rules_free(&problem->rules);
    free(problem->id);
    free(problem->folder);
    free(problem->archive);
    scratch_remove(&problem->unpacked);
    json_decref(problem->document);
    free(problem->title);
    free(problem->comparison_doubt);
    free(problem->reference);
    *problem = (struct problem){0};
}
