// The checks of an ICPC package: its settings, its inputs and its time limit.
#include "author/verify/verify.h"
#include "base/files.h"
#include "problem/icpc/icpc.h"
#include "problem/programs.h"

#define VALID_INPUT 42
#define MAX_LISTED_INPUTS 5
// With no limit to be had, the submissions are still judged, to show what is wrong with them.
#define FALLBACK_LIMIT_MS 10000

bool check_settings(struct verification *verification, struct error *error) {
    (void)error;
    const struct strings *warnings = &verification->suite->problem->package->warnings;
    for (size_t i = 0; i < warnings->count; i++)
        record_warning(verification, "settings", warnings->items[i]);
    return true;
}

bool betrays_python2(const struct package *package, const struct source *source, const char *said) {
    if (!package->is_legacy || source->language->id != LANGUAGE_PYTHON)
        return false;
    for (const char *const *sign =
             WORDS("Missing parentheses in call to", "exception types must be parenthesized",
                   "name 'raw_input' is not defined", "name 'xrange' is not defined");
         said && *sign; sign++)
        if (strstr(said, *sign))
            return true;
    return false;
}

// The inputs are the cases, and then those that must be refused.
struct input_check {
    const struct suite *suite;
    struct data_node *invalid;
    bool *was_refused; // by some validator, for each of the latter
    // Of the validator that is being run:
    const char *name;
    const struct program *program;
    char **faults; // one an input; NULL where it is valid
};

static void input_check_free(struct input_check *check) {
    data_node_free(check->invalid);
    free(check->was_refused);
}

static char *last_line_of(const struct run *run) {
    AUTO_BUFFER struct buffer output = {0};
    blob_read(blob_part(run->output, 0, KIB), &output);
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(run->errors.length ? &run->errors : &output), "\r\n");
    return lines.count ? xformat(": %.200s", lines.items[lines.count - 1]) : xstrdup("");
}

static bool validate(const struct input_check *check, const struct data_node *node,
                     struct blob input, const struct named_blob files[], size_t file_count,
                     char **fault, struct error *error) {
    AUTO_STRINGS struct strings arguments = {0};
    struct node case_arguments = node_member(&(struct node){.json = node->settings}, "args");
    if (!input_validator_flags(node, path_name(check->name), &arguments, error) ||
        !yaml_words(&case_arguments, &arguments, error))
        return fail_within(error, "data/%s", node->path);
    const struct run_request request = {
        .input = input,
        .arguments = &arguments,
        .has_folder = file_count || (check->program->data.count && sandbox_landlock_abi()),
        .given = files,
        .given_count = file_count,
        .limits = check->suite->problem->package->validator_limits};
    AUTO_RUN struct run run = {0};
    if (!run_program(check->program, &request, &run, error))
        return false;
    bool exited = run.outcome.ending == ENDED_EXIT;
    if (exited && run.outcome.code == VALID_INPUT)
        return true;
    AUTO_FREE char *ending = exited
                                 ? xformat("exit status %d, where 42 means valid", run.outcome.code)
                                 : describe_ending(&run, &request.limits, false);
    AUTO_FREE char *said = last_line_of(&run);
    *fault = xformat("%s does not accept data/%s.in (%s)%s", check->name, node->path, ending, said);
    return true;
}

static bool check_input(size_t index, void *context, struct error *error) {
    const struct input_check *check = context;
    const struct problem *problem = check->suite->problem;
    if (index < problem->case_count) {
        const struct testcase *testcase = &check->suite->cases[index];
        return validate(check, problem->cases[index].node, testcase->input, testcase->setup.given,
                        testcase->setup.given_count, &check->faults[index], error);
    }
    const struct data_node *node = check->invalid->children[index - problem->case_count];
    AUTO_FREE char *path = xformat("%s/data/%s.in", problem->package->root, node->path);
    AUTO_FREE char *folder = xformat("%s/data/%s.files", problem->package->root, node->path);
    AUTO_BUFFER struct buffer input = {0};
    AUTO(recipe_free) struct build_recipe holder = {0};
    struct data_files *files = holder.data;
    return read_file(path, MAX_OUTPUT_MIB * MIB, &input, error) &&
           add_data_files(folder, NULL, files, &(struct hash){0}, error) &&
           validate(check, node, blob_of_buffer(&input), files->items, files->count,
                    &check->faults[index], error);
}

// A fault of the package's own, or a missing compiler, is an error of that kind.
static bool run_input_validator(const struct verification *verification, struct input_check *check,
                                const char *path, const struct source *source,
                                struct strings *faults, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    AUTO(recipe_free) struct build_recipe recipe = checker_default_recipe();
    build_as_package_does(problem, &recipe);
    AUTO_PROGRAM struct program program = {0};
    if (!add_data_files(path, problem->constants, &recipe.data[source->language->id],
                        &(struct hash){0}, error) ||
        !compile_cached(source, &(struct compile_options){.form = FORM_PROGRAM, .recipe = &recipe},
                        check->name, &program, error))
        return false;
    size_t count = problem->case_count + check->invalid->child_count, refused = 0;
    AUTO_FREE char **said = xcalloc(count, sizeof *said);
    check->program = &program;
    check->faults = said;
    bool ran = parallel_for(count, verification->judging.jobs, check_input, check, error);
    if (ran && betrays_python2(problem->package, source, said[0]))
        ran = fail(error, ERROR_INPUT, "%s", said[0]);
    for (size_t i = 0; i < count; i++) {
        if (ran && said[i] && i >= problem->case_count)
            check->was_refused[i - problem->case_count] = true;
        else if (ran && said[i] && ++refused <= MAX_LISTED_INPUTS)
            strings_add(faults, said[i]);
        free(said[i]);
    }
    if (refused > MAX_LISTED_INPUTS)
        strings_take(faults, xformat("%s does not accept %zu more", check->name,
                                     refused - MAX_LISTED_INPUTS));
    return ran;
}

static void list_unrefused(const struct verification *verification, const struct input_check *check,
                           bool all_ran, struct strings *faults) {
    for (size_t i = 0; i < check->invalid->child_count; i++) {
        AUTO_FREE char *name = xformat("data/%s.in", check->invalid->children[i]->path);
        if (!check->was_refused[i] && all_ran)
            strings_take(faults, xformat("every input validator accepts %s", name));
        else if (!check->was_refused[i])
            record_skipped(verification, name, "no validator that the judge can run refuses it");
    }
}

static void list_unread_folders(const struct verification *verification) {
    const struct package *package = verification->suite->problem->package;
    AUTO_STRINGS struct strings names = {0};
    package_list(package, "data", &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *name = path_join("data", names.items[i]);
        if (!is_one_of(names.items[i], WORDS("sample", "secret", INVALID_INPUTS, "testdata.yaml",
                                             "test_group.yaml")))
            record_skipped(verification, name, "the judge does not read it");
    }
}

bool check_inputs(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    const struct package *package = problem->package;
    AUTO_STRINGS struct strings paths = {0}, faults = {0};
    package_list_programs(package, "input_validators", &paths);
    package_list_programs(package, "input_format_validators", &paths);
    if (!paths.count)
        record_skipped(verification, "input_validators", "the package has none");
    AUTO(input_check_free)
    struct input_check check = {.suite = verification->suite,
                                .invalid = read_invalid_inputs(problem, error)};
    if (!check.invalid)
        return false;
    check.was_refused = xcalloc(check.invalid->child_count, sizeof *check.was_refused);
    size_t ran = 0;
    for (size_t i = 0; i < paths.count; i++) {
        check.name = paths.items[i] + strlen(package->root) + 1;
        AUTO_SOURCE struct source source = {0};
        AUTO_FREE char *obstacle = NULL;
        if (!read_program(paths.items[i], problem->constants, &source, &obstacle, error))
            return false;
        if (obstacle) {
            AUTO_FREE char *reason = xformat("it %s", obstacle);
            record_skipped(verification, check.name, reason);
        } else if (run_input_validator(verification, &check, paths.items[i], &source, &faults,
                                       error)) {
            ran++;
        } else if (error->kind == ERROR_MISSING) {
            record_skipped(verification, check.name, error->message);
        } else if (error->kind != ERROR_INPUT) {
            return false;
        } else if (betrays_python2(package, &source, error->message)) {
            record_skipped(verification, check.name, IS_PYTHON2);
        } else {
            strings_add(&faults, error->message);
        }
    }
    list_unrefused(verification, &check, ran && ran == paths.count, &faults);
    list_unread_folders(verification);
    if (ran || faults.count)
        verification_record(verification, "inputs", &faults,
                            "%zu given to %zu of the %zu validators",
                            problem->case_count + check.invalid->child_count, ran, paths.count);
    return true;
}

bool check_time_limit(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    int *ms = &verification->judging.time_limit_ms;
    AUTO_STRINGS struct strings notes = {0}, faults = {0};
    if (*ms || !time_limit_is_derived(problem)) {
        // The legacy format's multiplier is only for deriving a limit, and binds no stated one.
        double multiplier = problem->package->time.multiplier;
        verification->time_margin = problem->package->is_legacy ? MIN(multiplier, 2) : multiplier;
    }
    if (*ms) {
        verification_record(verification, "time", &faults, "limit %d ms, as given", *ms);
    } else if (time_limit_find(verification->suite, verification->judging.jobs, ms, &notes,
                               error)) {
        verification_record(verification, "time", &faults, "limit %d ms, %s", *ms,
                            notes.count ? "derived from the submissions" : "as stated");
    } else if (error->kind == ERROR_MISSING) {
        return false;
    } else {
        *ms = FALLBACK_LIMIT_MS;
        strings_add(&faults, error->message);
        verification_record(verification, "time", &faults, "no limit, so %d ms is used", *ms);
    }
    put(verification->report, "time_limit_ms", json_integer(*ms));
    return true;
}
