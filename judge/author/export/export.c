#include "author/export/export.h"

#include <ctype.h>
#include <math.h>

#include "base/files.h"
#include "evaluate/evaluate.h"
#include "problem/icpc/icpc.h"
#include "problem/known_solutions.h"
#include "problem/programs.h"

#define GROUP_FILE "testdata.yaml"
#define SUM_OF_GROUPS "on_reject: continue\ngrader_flags: first_error sum\n"

bool can_export(const struct problem *problem, struct error *error) {
    if (problem->kind->no_export)
        return fail(error, ERROR_INPUT, "problem %s %s", problem->id, problem->kind->no_export);
    if (problem->ignores_prompts || problem->echoes)
        return fail(error, ERROR_INPUT, "problem %s has \"%s\", and a package has no terminal",
                    problem->id, problem->echoes ? "echo" : "prompts");
    if (problem_max_score(problem) == 0)
        return fail(error, ERROR_INPUT, "problem %s has no scored cases, and a package needs some",
                    problem->id);
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_plan *plan = &problem->cases[i];
        if (plan->script.run)
            return fail(
                error, ERROR_INPUT,
                "case %s is a .run script, and a package has only standard input and output",
                plan->name);
        if (plan->environment.count || case_find_part(plan, CHANNEL_ERRORS) < plan->part_count)
            return fail(error, ERROR_INPUT,
                        "case %s has a .env or a .err file, and a package has only standard input "
                        "and output",
                        plan->name);
        if (plan->arguments.count || plan->status || plan->ignores_output || problem->allows_files)
            return fail(error, ERROR_INPUT,
                        "case %s has arguments, files or an exit status, and a package has only "
                        "standard input and output",
                        problem->cases[i].name);
    }
    return can_export_validator(problem, error);
}

// The format sorts by name, so a number keeps the order. It allows few characters in a name.
static char *numbered_name(size_t index, size_t count, const char *name) {
    char *numbered = xformat("%0*zu-%.100s", snprintf(NULL, 0, "%zu", count), index + 1, name);
    for (char *at = numbered; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            *at = '-';
    return numbered;
}

static bool is_pass_fail(const struct problem *problem) {
    size_t secret_groups = 0;
    bool needs_all = true;
    for (const struct group *group = problem->groups;
         group < problem->groups + problem->group_count; group++) {
        secret_groups += !group->is_sample;
        needs_all &= group->is_sample || group->scoring == SCORING_ALL;
    }
    return secret_groups == 1 && needs_all && problem_max_score(problem) == PASS_POINTS;
}

// A share is rounded down, so that no sum of shares passes the top of the range.
static bool write_worth(double points, const char *folder, struct error *error) {
    AUTO_FREE char *text =
        xformat("on_reject: break\ngrader_flags: first_error min\naccept_score: %.15g\n",
                floor(points * 1e9) / 1e9);
    return write_in(folder, GROUP_FILE, text, error);
}

// DOMjudge counts accept_score once for a group, so a case that is scored by itself is a group.
static bool write_group(const struct suite *suite, size_t index, const char *data,
                        struct strings *inputs, struct error *error) {
    const struct problem *problem = suite->problem;
    const struct group *group = &problem->groups[index];
    bool has_samples = problem->groups[0].is_sample;
    bool scores_each = !group->is_sample && group->scoring == SCORING_EACH;
    AUTO_FREE char *name = numbered_name(index - has_samples, problem->group_count, group->name);
    AUTO_FREE char *folder = path_join(data, group->is_sample ? "sample" : "secret");
    if (!group->is_sample && !is_pass_fail(problem)) {
        free(folder);
        folder = xformat("%s/secret/%s", data, name);
    }
    for (size_t i = 0; i < group->case_count; i++) {
        const char *case_name = problem->cases[group->first_case + i].name;
        AUTO_FREE char *file =
            numbered_name(i, group->case_count, case_name + strlen(group->name) + 1);
        AUTO_FREE char *place = scores_each ? path_join(folder, file) : xstrdup(folder);
        AUTO_FREE char *stem = path_join(place, file);
        if (!write_case(suite, group->first_case + i, stem, error) ||
            (scores_each && !write_worth(group->points / (double)group->case_count, place, error)))
            return false;
        strings_take(inputs, xformat("%s.in", stem));
    }
    if (is_pass_fail(problem) || !group->case_count)
        return true;
    return scores_each ? write_in(folder, GROUP_FILE, SUM_OF_GROUPS, error)
                       : write_worth(group->points, folder, error);
}

static bool write_data(const struct suite *suite, const char *folder, struct error *error) {
    const struct problem *problem = suite->problem;
    AUTO_FREE char *data = path_join(folder, "data");
    AUTO_STRINGS struct strings inputs = {0};
    for (size_t i = 0; i < problem->group_count; i++)
        if (!write_group(suite, i, data, &inputs, error))
            return false;
    // DOMjudge reaches a group only through folders that have settings of their own.
    AUTO_FREE char *settings =
        xformat(SUM_OF_GROUPS "range: 0 %.15g\n", problem_max_score(problem));
    if (!is_pass_fail(problem) && (!write_in(data, GROUP_FILE, settings, error) ||
                                   !write_in(data, "secret/" GROUP_FILE, SUM_OF_GROUPS, error)))
        return false;
    return export_input_validator(&inputs, folder, error);
}

// The title is written as a JSON string, which is a YAML string too.
static bool write_settings(const struct suite *suite, const char *folder, struct error *error) {
    const struct problem *problem = suite->problem;
    AUTO_BUFFER struct buffer yaml = {0};
    json_auto_t *title = string_to_json(problem->title);
    buffer_add(&yaml, "name: ");
    buffer_add_json(&yaml, title);
    buffer_printf(&yaml, "\ntype: %s\n", is_pass_fail(problem) ? "pass-fail" : "scoring");
    if (!export_output_validator(suite, folder, &yaml, error))
        return false;
    buffer_printf(&yaml, "limits:\n  memory: %d\n  output: %d\n",
                  (int)(problem->limits.memory_bytes / MIB),
                  (int)(problem->limits.output_bytes / MIB));
    AUTO_FREE char *seconds = xformat("%g\n", problem->limits.cpu_ms / 1000.0);
    AUTO_FREE char *domjudge = xformat("timelimit = %s", seconds);
    return write_in(folder, PACKAGE_FILE, yaml.data, error) &&
           write_in(folder, ".timelimit", seconds, error) &&
           write_in(folder, DOMJUDGE_FILE, domjudge, error);
}

static bool find_form(const struct problem *problem, const struct source *source, enum form *form,
                      struct error *error) {
    *form = FORM_PROGRAM;
    if (!problem->interface.function)
        return true;
    *form = FORM_FUNCTION;
    if (source->language->id != LANGUAGE_PYTHON && !source_mentions(source, "main"))
        return true;
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(source, &options, &build, error))
        return false;
    *form = build.executable.form;
    return true;
}

static bool write_submission(const struct problem *problem, const char *path, const char *place,
                             size_t *left_out, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    enum form form;
    if (!problem_source(path, &source, error) || !find_form(problem, &source, &form, error))
        return false;
    if (form != FORM_PROGRAM) {
        ++*left_out;
        return true;
    }
    AUTO_FREE char *folder = is_folder(path) ? path_join(place, path_name(path)) : xstrdup(place);
    return source_write(&source, folder, error);
}

static bool write_submissions(const struct problem *problem, const char *folder,
                              struct strings *notes, struct error *error) {
    size_t left_out = 0;
    AUTO_KNOWN_SOLUTIONS struct known_solutions known = {0};
    known_solutions_list(problem, &known, NULL);
    for (size_t i = 0; i < known.count; i++) {
        AUTO_FREE char *place =
            xformat("%s/submissions/%s", folder, known.items[i].folder->package_name);
        if (!write_submission(problem, known.items[i].path, place, &left_out, error))
            return false;
    }
    if (left_out)
        strings_take(notes, xformat("A package takes only programs, so solutions in function form "
                                    "were left out: %zu.",
                                    left_out));
    AUTO_FREE char *accepted = path_join(folder, "submissions/accepted");
    if (!is_folder(accepted))
        strings_add(notes, "Kattis needs a right program in submissions/accepted; add one.");
    return true;
}

static bool write_included(const struct problem *problem, const char *folder, struct strings *notes,
                           struct error *error) {
    if (!problem->build.provided.other_count)
        return true;
    strings_add(notes, "The provided files are in include/, which DOMjudge does not read.");
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        AUTO_FREE char *place = xformat("%s/include/%s", folder, languages[i].package_code);
        if (problem_takes(problem, &languages[i]) &&
            !source_write(&problem->build.provided, place, error))
            return false;
    }
    return true;
}

// A package holds one reading of the test files: the one in which the teacher's solution is right.
static bool choose_reading(const struct suite **suite, struct strings *notes, struct error *error) {
    const struct problem *problem = (*suite)->problem;
    if (!(*suite)->other_count)
        return true;
    AUTO_FREE char *right = find_right_solution(problem);
    AUTO_SOURCE struct source source = {0};
    AUTO_RESULT struct result result = {.suite = *suite};
    if (right && !(problem_source(right, &source, error) &&
                   evaluate(*suite, &source, &(struct judge_options){0}, &result, error)))
        return false;
    *suite = result.suite;
    strings_add(notes, (*suite)->reading & READING_SAVED
                           ? "The inputs are as they were saved, as the right solution needs them."
                           : "The inputs' line ends and byte order marks were repaired. To export "
                             "them as they were saved, put a solution that needs that in "
                             "submissions/accepted.");
    return true;
}

bool export_package(const struct suite *suite, const char *folder, struct strings *notes,
                    struct error *error) {
    const struct problem *problem = suite->problem;
    if (recipe_uses_make(&problem->build))
        return fail(
            error, ERROR_INPUT,
            "a package cannot be built by make, so a problem with build.make cannot be exported");
    if (problem->build.libraries.count)
        return fail(error, ERROR_INPUT,
                    "a package cannot link installed libraries, so a problem with build.libraries "
                    "cannot be exported");
    if (problem->build.binaries.count)
        return fail(error, ERROR_INPUT, "a package cannot link %s; provide its source instead",
                    problem->build.binaries.items[0].name);
    if (problem->build.program_name)
        strings_add(notes, "A package cannot name its program, so argv[0] will differ.");
    if (recipe_has_flags(&problem->build))
        strings_add(notes, "A package has no compiler flags, so those were left out.");
    if (problem->rules.count)
        strings_add(notes, "A package has no rules, so those were left out.");
    if (!is_pass_fail(problem))
        strings_add(notes, "DOMjudge gives points from version 10 on; version 9 judges this "
                           "problem as pass-fail.");
    strings_add(notes, "DOMjudge does not read the statement's .tex; put a problem.pdf beside "
                       "problem.yaml for it.");
    return choose_reading(&suite, notes, error) && write_data(suite, folder, error) &&
           write_submissions(problem, folder, notes, error) &&
           write_included(problem, folder, notes, error) &&
           export_statement(problem, folder, notes, error) && write_settings(suite, folder, error);
}
