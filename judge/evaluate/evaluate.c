#include "evaluate/evaluate.h"

#include "base/utf8.h"
#include "evaluate/schedule.h"
#include "run/sanitizer.h"

#define KEPT_DEBUG (2 * KIB)

struct session {
    const struct judge_options *judging;
    struct result *result;
    struct schedule *schedule;
    // Under the schedule's lock: the case whose debug output is kept.
    size_t debug_case;
    bool debug_case_failed;
};

struct solution result_solution(const struct result *result) {
    return (struct solution){result->suite->problem, &result->compilation.executable,
                             result->limits, 0};
}

char *debug_output_of(const struct solution *solution, const struct run *run) {
    AUTO_BUFFER struct buffer printed = {0};
    if (solution->executable->form == FORM_FUNCTION)
        buffer_add_bytes(&printed, run->output.data, run->output.length);
    if (!solution->executable->toolchain->sanitized)
        buffer_add_bytes(&printed, run->errors.data, run->errors.length);
    if (printed.length >= KEPT_DEBUG) {
        buffer_truncate(&printed, KEPT_DEBUG);
        buffer_add(&printed, "\n[cut short]\n");
    }
    AUTO_FREE char *repaired = utf8_repair(printed.data, printed.length);
    return printed.length ? replace_all(repaired, "solution: " SOURCE_FILE ":", "line ") : NULL;
}

// Only the first case of each kind can matter, so the choice is the same whatever the order of
// runs.
static void offer_debug_output(struct session *session, size_t index, bool failed, char *output) {
    pthread_mutex_lock(&session->schedule->lock);
    if (failed != session->debug_case_failed ? failed
                                             : index < session->debug_case && (failed || output)) {
        free(session->result->debug_output);
        session->result->debug_output = output;
        session->debug_case = index;
        session->debug_case_failed = failed;
    } else {
        free(output);
    }
    pthread_mutex_unlock(&session->schedule->lock);
}

// The plain run has settled time, memory and the answer. This one can only add a fault.
static bool run_sanitized(const struct session *session, const struct input *input,
                          int64_t expected, const struct stop *stop, struct case_result *outcome,
                          struct error *error) {
    const struct solution plain = result_solution(session->result);
    const struct solution solution =
        sanitized_solution(&plain, &session->result->sanitized.executable);
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&solution, input, stop, &response, error))
        return false;
    AUTO_FAULT struct fault fault = fault_of(&response.run);
    // ASan fills new blocks with junk, where the plain run happened to find zeros.
    if (outcome->verdict == VERDICT_AC && response.answered && response.answer != expected)
        fault = (struct fault){.kind = xstrdup("uninitialised-memory"),
                               .detail = xstrdup("the answer changes with the build, so it "
                                                 "probably reads memory that was never set")};
    if (!fault.kind || fault_may_be_overhead(&fault)) {
        outcome->sanitizer_gave_up = !outcome_is_success(&response.run.outcome);
        return true;
    }
    if (!fault_locate(&fault, solution.executable, NULL, error))
        return false;
    outcome->verdict = VERDICT_RTE;
    outcome->sanitizer_objected = true;
    free(outcome->reason);
    outcome->reason = session->judging->exam ? xstrdup("undefined behaviour")
                      : fault.line
                          ? xformat("%s at line %d: %s", fault.kind, fault.line, fault.detail)
                          : xformat("%s: %s", fault.kind, fault.detail);
    return true;
}

static bool run_case(struct session *session, const struct worker *worker, struct error *error) {
    struct result *result = session->result;
    struct case_result *outcome = &result->cases[worker->current];
    const struct solution solution = result_solution(result);
    int64_t expected = result->suite->cases[worker->current].expected;
    AUTO_INPUT struct input input = {0};
    AUTO_RESPONSE struct response response = {0};
    if (!suite_input(result->suite, worker->current, &input, error) ||
        !solution_run(&solution, &input, &worker->stop, &response, error))
        return false;
    outcome->verdict = verdict_of(&solution, &response, expected);
    outcome->time_ms = (float)response.run.outcome.cpu_ms;
    outcome->memory_kib = (int32_t)response.run.outcome.peak_kib;
    if (outcome->verdict > VERDICT_AC)
        outcome->reason = verdict_reason(&solution, &response, expected, !session->judging->exam);
    if (result->sanitized.built &&
        (outcome->verdict == VERDICT_AC || outcome->verdict == VERDICT_WA) &&
        !run_sanitized(session, &input, expected, &worker->stop, outcome, error))
        return false;
    if (!session->judging->exam)
        offer_debug_output(session, worker->current, outcome->verdict > VERDICT_AC,
                           debug_output_of(&solution, &response.run));
    return true;
}

static bool work(size_t index, void *context, struct error *error) {
    struct session *session = context;
    struct worker *worker = &session->schedule->workers[index];
    while (schedule_take(session->schedule, worker)) {
        if (!run_case(session, worker, error)) {
            schedule_abandon(session->schedule);
            return false;
        }
        bool failed = session->result->cases[worker->current].verdict > VERDICT_AC;
        schedule_finish(session->schedule, worker, failed && !session->judging->all);
    }
    return true;
}

static bool run_cases(const struct judge_options *judging, struct result *result,
                      struct error *error) {
    const struct problem *problem = result->suite->problem;
    int jobs = MAX(judging->jobs, 1);
    AUTO_SCHEDULE struct schedule schedule = schedule_make(problem, jobs);
    struct session session = {judging, result, &schedule, problem->case_count, false};
    result->cases = xcalloc(problem->case_count, sizeof *result->cases);
    if (!parallel_for(jobs, jobs, work, &session, error))
        return false;
    // A case that ran ahead of a failure is forgotten, so the report does not depend on `jobs`.
    for (size_t i = 0; i < problem->case_count; i++)
        if (i >= schedule.lanes[problem->cases[i].group].end) {
            free(result->cases[i].reason);
            result->cases[i] = (struct case_result){.verdict = VERDICT_SKIPPED};
        }
    return true;
}

enum verdict result_group_verdict(const struct result *result, size_t group) {
    const struct group *plan = &result->suite->problem->groups[group];
    for (size_t i = plan->first_case; result->cases && i < plan->first_case + plan->case_count; i++)
        if (result->cases[i].verdict != VERDICT_AC)
            return result->cases[i].verdict;
    return result->cases ? VERDICT_AC : VERDICT_SKIPPED;
}

static void conclude(struct result *result) {
    const struct problem *problem = result->suite->problem;
    size_t unchecked = 0;
    for (size_t i = problem->case_count; i-- > 0;) {
        unchecked += result->cases[i].sanitizer_gave_up;
        if (result->cases[i].verdict != VERDICT_AC)
            result->first_failure = i;
    }
    for (size_t i = 0; i < problem->group_count; i++)
        if (result_group_verdict(result, i) == VERDICT_AC)
            result->score += problem->groups[i].points;
    size_t first = result->first_failure;
    bool accepted = first == problem->case_count;
    result->verdict = accepted ? VERDICT_AC : result->cases[first].verdict;
    result->message =
        accepted ? xformat("all %zu cases passed", problem->case_count)
                 : xformat("%s: %s", problem->cases[first].name, result->cases[first].reason);
    if (!accepted && result->compilation.ignores_main)
        strings_take(
            &result->notes,
            xformat("main was not run: %s was called directly, with the problem's arguments. To be "
                    "judged through main, rename that function or pass --form program.",
                    problem->interface.function));
    if (unchecked)
        strings_take(&result->notes, xformat("The sanitizers could not finish %zu of the cases, "
                                             "which were judged without them.",
                                             unchecked));
}

static bool build(const struct source *source, const struct judge_options *judging,
                  struct result *result, struct error *error) {
    struct compile_options options = {&result->suite->problem->interface, .form = judging->form};
    if (!compile(source, &options, &result->compilation, error))
        return false;
    strings_add_all(&result->notes, &result->compilation.notes);
    if (!sandbox_landlock_abi())
        strings_add(&result->notes, "Weak sandbox: this host has no Landlock, so the compiler was "
                                    "not confined, and the run was confined by seccomp alone.");
    if (!judging->sanitize || !result->compilation.built)
        return true;
    options.sanitize = true;
    options.form = result->compilation.executable.form;
    if (!compile(source, &options, &result->sanitized, error))
        return false;
    if (!result->sanitized.built)
        strings_take(&result->notes,
                     xformat("Judged without sanitizers, since that build failed: %s",
                             result->sanitized.message));
    return true;
}

bool evaluate(const struct suite *suite, const struct source *source,
              const struct judge_options *judging, struct result *result, struct error *error) {
    const struct problem *problem = suite->problem;
    *result = (struct result){
        .suite = suite,
        .limits = problem_limits(problem, judging->time_limit_ms, judging->memory_limit_mib),
        .first_failure = problem->case_count};
    if (!build(source, judging, result, error))
        return false;
    if (!result->compilation.built) {
        result->verdict = VERDICT_CE;
        result->message = xstrdup(result->compilation.message);
        return true;
    }
    if (!run_cases(judging, result, error))
        return false;
    conclude(result);
    return true;
}

void result_free(struct result *result) {
    for (size_t i = 0; result->cases && i < result->suite->problem->case_count; i++)
        free(result->cases[i].reason);
    free(result->cases);
    free(result->message);
    free(result->debug_output);
    compilation_free(&result->compilation);
    compilation_free(&result->sanitized);
    strings_free(&result->notes);
    *result = (struct result){0};
}
