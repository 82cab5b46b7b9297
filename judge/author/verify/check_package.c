// The checks of an ICPC package: its settings, its inputs, and its example submissions.
#include "author/verify/expectation.h"
#include "author/verify/verification.h"
#include "base/files.h"
#include "evaluate/time_limit.h"
#include "problem/icpc/files.h"
#include "problem/icpc/rules.h"
#include "problem/icpc/settings.h"
#include "problem/program_source.h"
#include "run/ending.h"

#define VALID_INPUT 42
#define MAX_LISTED_INPUTS 5
// With no limit to be had, the submissions are still judged, to show what is wrong with them.
#define FALLBACK_LIMIT_MS 10000

static void record_skipped(const struct verification *verification, const char *name,
                           const char *reason) {
    json_array_append_new(
        json_object_get(verification->report, "skipped"),
        json_pack("{so so}", "name", string_to_json(name), "reason", string_to_json(reason)));
}

bool check_settings(struct verification *verification, struct error *error) {
    (void)error;
    AUTO_STRINGS struct strings warnings = {0};
    list_ignored_settings(verification->suite->problem->package, &warnings);
    if (warnings.count)
        put(verification->report, "warnings", strings_to_json(&warnings));
    for (size_t i = 0; i < warnings.count; i++)
        verification_record(verification, "settings", &(struct strings){0}, "warning: %s",
                            warnings.items[i]);
    return true;
}

struct input_check {
    const struct suite *suite;
    const char *name;
    struct program program;
    char **faults; // one a case; NULL where the input is valid
};

static void input_check_free(struct input_check *check) {
    for (size_t i = 0; i < check->suite->problem->case_count; i++)
        free(check->faults[i]);
    free(check->faults);
    program_close(&check->program);
}

static char *last_line_of(const struct run *run) {
    AUTO_BUFFER struct buffer output = {0};
    blob_read(blob_part(run->output, 0, KIB), &output);
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(run->errors.length ? &run->errors : &output), "\r\n");
    return lines.count ? xformat(": %.200s", lines.items[lines.count - 1]) : xstrdup("");
}

static bool check_input(size_t index, void *context, struct error *error) {
    struct input_check *check = context;
    const struct package *package = check->suite->problem->package;
    AUTO_STRINGS struct strings flags = {0};
    if (!input_validator_flags(package->cases[index], path_name(check->name), &flags, error))
        return false;
    const struct run_request request = {.input = check->suite->cases[index].input,
                                        .arguments = &flags,
                                        .limits = package->validator_limits};
    AUTO_RUN struct run run = {0};
    if (!run_program(&check->program, &request, &run, error))
        return false;
    bool exited = run.outcome.ending == ENDED_EXIT;
    if (exited && run.outcome.code == VALID_INPUT)
        return true;
    AUTO_FREE char *ending = exited
                                 ? xformat("exit status %d, where 42 means valid", run.outcome.code)
                                 : describe_ending(&run, &request.limits, false);
    AUTO_FREE char *said = last_line_of(&run);
    check->faults[index] = xformat("%s does not accept data/%s.in (%s)%s", check->name,
                                   package->cases[index]->path, ending, said);
    return true;
}

static bool run_input_validator(const struct verification *verification, const char *name,
                                const struct source *source, struct strings *faults,
                                struct error *error) {
    size_t case_count = verification->suite->problem->case_count, invalid = 0;
    AUTO(input_check_free)
    struct input_check check = {
        .suite = verification->suite, .name = name, .faults = xcalloc(case_count, sizeof(char *))};
    if (!compile_cached(source, &(struct compile_options){.form = FORM_PROGRAM}, name,
                        &check.program, error) ||
        !parallel_for(case_count, verification->judging.jobs, check_input, &check, error))
        return false;
    for (size_t i = 0; i < case_count; i++)
        if (check.faults[i] && ++invalid <= MAX_LISTED_INPUTS)
            strings_add(faults, check.faults[i]);
    if (invalid > MAX_LISTED_INPUTS)
        strings_take(faults,
                     xformat("%s does not accept %zu more", name, invalid - MAX_LISTED_INPUTS));
    return true;
}

bool check_inputs(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    const struct package *package = problem->package;
    AUTO_STRINGS struct strings paths = {0}, faults = {0};
    package_list_programs(package, "input_validators", &paths);
    package_list_programs(package, "input_format_validators", &paths);
    if (!paths.count)
        record_skipped(verification, "input_validators", "the package has none");
    size_t ran = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = paths.items[i] + strlen(package->root) + 1;
        AUTO_SOURCE struct source source = {0};
        AUTO_FREE char *obstacle = NULL;
        if (!read_program(paths.items[i], json_object_get(package->settings, "constants"), &source,
                          &obstacle, error))
            return false;
        if (obstacle) {
            AUTO_FREE char *reason = xformat("it %s", obstacle);
            record_skipped(verification, name, reason);
        } else if (run_input_validator(verification, name, &source, &faults, error)) {
            ran++;
        } else if (error->kind == ERROR_MISSING) {
            record_skipped(verification, name, error->message);
        } else if (error->kind == ERROR_INPUT) {
            strings_add(&faults, error->message);
        } else {
            return false;
        }
    }
    if (ran || faults.count)
        verification_record(verification, "inputs", &faults,
                            "%zu given to %zu of the %zu validators", problem->case_count, ran,
                            paths.count);
    return true;
}

bool check_time_limit(struct verification *verification, struct error *error) {
    int *ms = &verification->judging.time_limit_ms;
    AUTO_STRINGS struct strings notes = {0}, faults = {0};
    if (*ms) {
        verification_record(verification, "time", &faults, "limit %d ms, as given", *ms);
    } else if (time_limit_find(verification->suite, verification->judging.jobs, ms, &notes,
                               error)) {
        verification_record(verification, "time", &faults, "limit %d ms, %s", *ms,
                            notes.count ? "derived from the accepted submissions" : "as stated");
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

struct jury_check {
    const struct verification *verification;
    struct judge_options judging;
    struct jury jury;
    json_t **rows; // one a submission
    atomic_size_t done;
};

static void jury_check_free(struct jury_check *check) {
    for (size_t i = 0; check->rows && i < check->jury.count; i++)
        json_decref(check->rows[i]);
    free(check->rows);
    jury_free(&check->jury);
}

static void put_status(json_t *row, const char *status, const char *reason) {
    put(row, "status", json_string(status));
    put(row, "reason", string_to_json(reason));
}

static void put_result(json_t *row, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    json_t *groups = json_array();
    double slowest_ms = 0;
    for (size_t i = 0; result->cases && i < problem->case_count; i++)
        slowest_ms = MAX(slowest_ms, result->cases[i].time_ms);
    for (size_t i = 0; i < problem->group_count; i++)
        json_array_append_new(
            groups, json_pack("{so ss so}", "name", string_to_json(problem->groups[i].name),
                              "verdict", verdict_id(result_group_verdict(result, i)), "score",
                              score_to_json(result_group_score(result, i))));
    put(row, "verdict", json_string(verdict_id(result->verdict)));
    put(row, "score", score_to_json(result->score));
    put(row, "time_ms", milliseconds_to_json(slowest_ms));
    put(row, "groups", groups);
}

static bool judge_submission(size_t index, void *context, struct error *error) {
    struct jury_check *check = context;
    const struct verification *verification = check->verification;
    const struct jury_submission *submission = &check->jury.items[index];
    json_t *row = check->rows[index] = json_pack("{so}", "name", string_to_json(submission->name));
    AUTO_RESULT struct result result = {0};
    AUTO_FREE char *reason = NULL;
    if (submission->obstacle) {
        reason = xformat("it %s", submission->obstacle);
        put_status(row, "skipped", reason);
    } else if (!json_array_size(submission->rules)) {
        put_status(row, "skipped", "the format gives its folder no verdict");
    } else if (judge_against_rules(verification->suite, submission, &check->judging, &result,
                                   &reason, error)) {
        put_status(row, reason ? "failed" : "passed", reason);
        put_result(row, &result);
    } else if (error->kind == ERROR_MISSING) {
        put_status(row, "skipped", error->message);
    } else {
        reason = xformat("gets JE: %s%s%s", error->message, *error->for_staff ? "; " : "",
                         error->for_staff);
        put_status(row, "failed", reason);
        put(row, "verdict", json_string(verdict_id(VERDICT_JE)));
    }
    if (verification->progress)
        verification->progress("solutions judged", ++check->done, check->jury.count);
    return true;
}

bool check_jury(struct verification *verification, struct error *error) {
    AUTO(jury_check_free)
    struct jury_check check = {.verification = verification, .judging = verification->judging};
    if (!jury_read(verification->suite->problem, &check.jury, error))
        return false;
    check.judging.jobs = 1;
    check.rows = xcalloc(check.jury.count, sizeof(json_t *));
    if (!parallel_for(check.jury.count, verification->judging.jobs, judge_submission, &check,
                      error))
        return false;
    AUTO_STRINGS struct strings faults = {0};
    size_t judged = 0;
    bool has_accepted = false;
    for (size_t i = 0; i < check.jury.count; i++) {
        const char *name = check.jury.items[i].name,
                   *status = member_string(check.rows[i], "status");
        const char *reason = member_string(check.rows[i], "reason");
        json_array_append(json_object_get(verification->report, "submissions"), check.rows[i]);
        has_accepted |= equal(check.jury.items[i].folder, "accepted");
        judged += !equal(status, "skipped");
        AUTO_FREE char *path = path_join("submissions", name);
        if (equal(status, "skipped"))
            record_skipped(verification, path, reason);
        else if (equal(status, "failed"))
            strings_take(&faults, xformat("%s %s", name, reason));
    }
    if (!has_accepted)
        record_skipped(verification, "submissions/accepted", "the package has none");
    if (judged)
        verification_record(verification, "submissions", &faults,
                            "%zu of %zu judged against the verdict of their folder", judged,
                            check.jury.count);
    return true;
}
