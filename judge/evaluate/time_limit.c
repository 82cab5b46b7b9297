#include "evaluate/evaluate.h"

#include <math.h>

#include "base/files.h"
#include "problem/icpc/icpc.h"
#include "problem/known_solutions.h"

// A submission that needs longer for a case is taken to be stuck.
#define PATIENCE_MS 60000
#define MEASUREMENT_FILE "slowest.json"

struct measurement {
    const struct suite *suite;
    const struct known_solutions *jury;
    struct program *programs; // one for each of the jury's; with no arguments if it was not built
    int jobs;
};

static void measurement_free(struct measurement *measurement) {
    for (size_t i = 0; i < measurement->jury->count; i++)
        program_close(&measurement->programs[i]);
    free(measurement->programs);
}

struct jury_timing {
    const struct suite *suite;
    const struct known_solution *submission;
    struct solution solution;
    struct stop stop; // requested once a case has failed
    double *case_ms;
};

static bool time_case(size_t index, void *context, struct error *error) {
    struct jury_timing *timing = context;
    AUTO_JUDGEMENT struct judgement judgement = {0};
    const struct testcase *testcase = &timing->suite->cases[index];
    if (should_stop(&timing->stop) ||
        !bounds_time_limit(timing->submission, timing->suite->problem->cases[index].node->path))
        return true;
    // The answers of a submission that is meant to fail do not matter here.
    bool must_pass = is_right_solution(timing->submission);
    if (must_pass
            ? !judge_case(&timing->solution, testcase, &timing->stop, &judgement, error)
            : !solution_run(&timing->solution, testcase, &timing->stop, &judgement.response, error))
        return false;
    const struct outcome *outcome = &judgement.response.run.outcome;
    timing->case_ms[index] = outcome->cpu_ms;
    if (must_pass ? judgement.verdict != VERDICT_AC
                  : outcome->ending == ENDED_CPU_LIMIT || outcome->ending == ENDED_WALL_LIMIT)
        timing->stop.requested = true;
    return true;
}

// `slowest_ms` stays negative if the submission fails in that way, since it then shows nothing.
static bool time_submission(const struct measurement *measurement, size_t index, double *slowest_ms,
                            struct error *error) {
    const struct problem *problem = measurement->suite->problem;
    AUTO_FREE double *case_ms = xcalloc(problem->case_count, sizeof *case_ms);
    struct jury_timing timing = {.suite = measurement->suite,
                                 .submission = &measurement->jury->items[index],
                                 .solution = {.problem = problem,
                                              .program = &measurement->programs[index],
                                              .limits = problem_limits(problem, PATIENCE_MS, 0)},
                                 .case_ms = case_ms};
    if (!parallel_for(problem->case_count, measurement->jobs, time_case, &timing, error))
        return false;
    for (size_t i = 0; i < problem->case_count && !should_stop(&timing.stop); i++)
        *slowest_ms = MAX(*slowest_ms, case_ms[i]);
    return true;
}

static bool is_timed(const struct known_solution *submission) {
    return bounds_time_limit(submission, NULL) && !submission->obstacle;
}

// What does not compile, or what this host cannot build, is left out, as Java is.
static bool build_timed(size_t index, void *context, struct error *error) {
    const struct measurement *measurement = context;
    const struct known_solution *submission = &measurement->jury->items[index];
    const struct compile_options options =
        problem_compile_options(measurement->suite->problem, FORM_ANY);
    return !is_timed(submission) ||
           compile_cached(&submission->source, &options, submission->name,
                          &measurement->programs[index], error) ||
           error->kind != ERROR_HOST;
}

static bool measure(const char *folder, void *context, struct error *error) {
    struct measurement *measurement = context;
    if (!parallel_for(measurement->jury->count, measurement->jobs, build_timed, measurement, error))
        return false;
    const char *slowest = NULL;
    double slowest_ms = -1;
    bool has_basis = false;
    for (size_t i = 0; i < measurement->jury->count; i++) {
        const struct known_solution *submission = &measurement->jury->items[i];
        const struct program *program = &measurement->programs[i];
        double time_ms = -1;
        if (program->arguments.count && !time_submission(measurement, i, &time_ms, error) &&
            error->kind != ERROR_MISSING)
            return false;
        has_basis |= time_ms >= 0 && submission->sets_time_limit;
        if (time_ms > slowest_ms) {
            slowest_ms = time_ms;
            slowest = submission->name;
        }
    }
    if (!has_basis)
        return fail(error, ERROR_INPUT,
                    "problem %s states no time limit, and nothing in submissions/accepted runs and "
                    "passes here to derive one from; give --time-limit, or put the seconds in a "
                    "file .timelimit in the package",
                    measurement->suite->problem->id);
    json_auto_t *json =
        json_pack("{sf so}", "time_ms", slowest_ms, "name", string_to_json(slowest));
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_json(&text, json);
    return write_in(folder, MEASUREMENT_FILE, text.data, error);
}

static bool find_key(const struct measurement *measurement, struct hash *key, struct error *error) {
    const struct compile_options options =
        problem_compile_options(measurement->suite->problem, FORM_ANY);
    struct digest digest = digest_begin();
    digest_string(&digest, measurement->suite->key.hex);
    digest_integer(&digest, sandbox_landlock_abi() > 0);
    for (size_t i = 0; i < measurement->jury->count; i++) {
        const struct known_solution *submission = &measurement->jury->items[i];
        struct hash identity = {0};
        if (!is_timed(submission))
            continue;
        if (!compile_identity(&submission->source, &options, &identity, error) &&
            error->kind != ERROR_MISSING)
            return false;
        AUTO_BUFFER struct buffer rules = {0};
        buffer_add_json(&rules, submission->rules);
        digest_string(&digest, rules.data);
        digest_integer(&digest, submission->sets_time_limit);
        digest_string(&digest, identity.hex);
    }
    *key = digest_end(&digest);
    return true;
}

static bool derive(const struct suite *suite, int jobs, struct time_rule *rule,
                   struct error *error) {
    AUTO_KNOWN_SOLUTIONS struct known_solutions jury = {0};
    if (!jury_read(suite->problem, &jury, error))
        return false;
    AUTO(measurement_free)
    struct measurement measurement = {.suite = suite,
                                      .jury = &jury,
                                      .programs = xcalloc(jury.count, sizeof(struct program)),
                                      .jobs = MAX(jobs, 1)};
    struct cache_recipe recipe = {.kind = "time-limit", .fill = measure, .context = &measurement};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!find_key(&measurement, &recipe.key, error) || !cache_open(&recipe, &entry, error))
        return false;
    AUTO_FREE char *path = path_join(entry.path, MEASUREMENT_FILE);
    json_auto_t *slowest = json_load_file(path, 0, NULL);
    if (!slowest)
        return fail(error, ERROR_HOST, "cannot read %s", path);
    double time_ms = member_number(slowest, "time_ms"), step_ms = 1000 * rule->resolution;
    double steps = MAX(ceil(time_ms * rule->multiplier / step_ms), 1);
    rule->derived_ms = (int)MIN(round(steps * step_ms), MAX_TIME_MS);
    rule->derivation =
        xformat("The package states no time limit, so %d ms was derived on this "
                "computer: %g times the %.0f ms of %s, rounded up.",
                rule->derived_ms, rule->multiplier, time_ms, member_string(slowest, "name"));
    return true;
}

bool time_limit_is_derived(const struct problem *problem) {
    return problem->time_rule;
}

bool time_limit_find(const struct suite *suite, int jobs, int *ms, struct strings *notes,
                     struct error *error) {
    *ms = suite->problem->limits.cpu_ms;
    struct time_rule *rule = suite->problem->time_rule;
    if (!rule)
        return true;
    pthread_mutex_lock(&rule->lock);
    bool found = rule->derived_ms || derive(suite, jobs, rule, error);
    pthread_mutex_unlock(&rule->lock);
    if (!found)
        return false;
    *ms = rule->derived_ms;
    if (notes)
        strings_add(notes, rule->derivation);
    return true;
}
