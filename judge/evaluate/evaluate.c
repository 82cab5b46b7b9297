#include "evaluate/evaluate.h"

#include "evaluate/schedule.h"
#include "problem/unit/unit.h"
#include "run/sanitizer.h"

// How many cases stand in for the samples of a problem that has none.
#define FIRST_FEW_CASES 3

struct evaluation {
    const struct source *source;
    const struct judge_options *judging;
    struct result *result;
    struct schedule *schedule;
    struct error **errors; // for each case, why it could not be judged; or NULL
};

// Only the first case of each kind is kept, so the choice is the same whatever the order of runs.
static void keep_if_first(const struct evaluation *evaluation, size_t index,
                          struct judgement *judgement) {
    struct result *result = evaluation->result;
    const struct solution solution = result_solution(result);
    AUTO_FREE char *printed = debug_output_of(&solution, &judgement->response.run);
    bool failed = verdict_is_rejection(result->cases[index].verdict);
    pthread_mutex_lock(&evaluation->schedule->lock);
    bool none_failed = result->first_failure == result->suite->problem->case_count;
    if (failed ? index < result->first_failure
               : none_failed && printed && index < result->debug_case) {
        free(result->debug_output);
        result->debug_output = printed;
        result->debug_case = index;
        printed = NULL;
    }
    if (failed && index < result->first_failure) {
        result->first_failure = index;
        judgement_move(&result->failure, judgement);
    }
    pthread_mutex_unlock(&evaluation->schedule->lock);
}

static char *describe_fault(const struct fault *fault, const struct source *source) {
    const struct place *place = &fault->place;
    if (!place->line)
        return xformat("%s: %s", fault->name, fault->detail);
    if (!source->other_count)
        return xformat("%s at line %d: %s", fault->name, place->line, fault->detail);
    return xformat("%s at line %d of %s: %s", fault->name, place->line, place->file, fault->detail);
}

// The plain run has settled time, memory and the answer. This one can only add a fault.
static bool run_sanitized(const struct evaluation *evaluation, const struct testcase *testcase,
                          const struct stop *stop, struct case_result *outcome,
                          struct error *error) {
    const struct result *result = evaluation->result;
    const struct solution plain = result_solution(result);
    const struct solution solution = sanitized_solution(&plain, &result->sanitized.executable);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(&solution, testcase, stop, &judgement, error))
        return false;
    AUTO_FAULT struct fault fault = fault_of(&judgement.response.run);
    // ASan fills new blocks with junk, where the plain run happened to find zeros.
    if (!fault.kind && outcome->verdict == VERDICT_AC && judgement.response.answered &&
        judgement.verdict == VERDICT_WA)
        fault = fault_make(FAULT_UNSET_MEMORY, NULL);
    if (!fault.kind || fault_may_be_overhead(&fault)) {
        outcome->sanitizer_gave_up = !ended_as_expected(&judgement.response.run, testcase) &&
                                     judgement.verdict != VERDICT_WA;
        return true;
    }
    if (!fault_place(&fault, solution.program, evaluation->source, error))
        return false;
    outcome->verdict = VERDICT_RTE;
    outcome->sanitizer_objected = true;
    free(outcome->reason);
    free(outcome->brief);
    outcome->brief = xstrdup("undefined behaviour");
    outcome->reason = describe_fault(&fault, evaluation->source);
    return true;
}

// Most programs that ask for a larger stack crash for another reason, or recurse without end. One
// that the host cannot try on a larger stack gets the benefit of the doubt.
static bool lacked_stack(const struct solution *solution, const struct testcase *testcase,
                         const struct judgement *judgement, const struct stop *stop) {
    struct solution roomy = *solution;
    roomy.limits.stack_bytes = solution->limits.memory_bytes;
    if (judgement->verdict != VERDICT_RTE || !judgement->response.run.outcome.asked_for_stack ||
        roomy.limits.stack_bytes <= solution->limits.stack_bytes)
        return false;
    AUTO_JUDGEMENT struct judgement again = {0};
    struct error unused;
    return !judge_timed_case(&roomy, testcase, stop, &again, &unused) ||
           again.verdict == VERDICT_AC;
}

// Takes `denied`.
static void keep_denial(char *denied, struct case_result *failed) {
    failed->denied = denied;
    AUTO_FREE char *plain = failed->reason;
    failed->reason = xformat("%s; the sandbox denied its call %s", plain, denied);
}

// Leaves the first run that fails, or else the one that earned the least, with the most time and
// memory that any took.
static bool judge_repeatedly(const struct solution *solution, const struct testcase *testcase,
                             const struct stop *stop, struct judgement *worst, int *runs,
                             struct error *error) {
    if (!judge_timed_case(solution, testcase, stop, worst, error))
        return false;
    for (*runs = 1; *runs < solution->problem->repeat && worst->verdict == VERDICT_AC; ++*runs) {
        AUTO_JUDGEMENT struct judgement next = {0};
        if (!judge_timed_case(solution, testcase, stop, &next, error))
            return false;
        struct outcome *kept = &worst->response.run.outcome;
        double cpu_ms = MAX(kept->cpu_ms, next.response.run.outcome.cpu_ms);
        int64_t peak_kib = MAX(kept->peak_kib, next.response.run.outcome.peak_kib);
        bool is_near_limit = worst->is_near_limit || next.is_near_limit;
        unsigned worse_views = worst->worse_views | next.worse_views;
        if (next.verdict != VERDICT_AC || next.ruling.score < worst->ruling.score ||
            next.ruling.remarks.lost_share > worst->ruling.remarks.lost_share)
            judgement_move(worst, &next);
        if (worst->verdict != VERDICT_AC)
            continue;
        kept->cpu_ms = cpu_ms;
        kept->peak_kib = peak_kib;
        worst->is_near_limit = is_near_limit;
        worst->worse_views = worse_views;
    }
    return true;
}

static void name_run(char **reason, int run, int repeat) {
    AUTO_FREE char *plain = *reason;
    *reason = xformat("on run %d of %d, %s", run, repeat, plain);
}

static bool run_case(const struct evaluation *evaluation, const struct worker *worker,
                     struct error *error) {
    const struct result *result = evaluation->result;
    const struct solution solution = result_solution(result);
    const struct testcase *testcase = &result->suite->cases[worker->current];
    AUTO_JUDGEMENT struct judgement judgement = {0};
    int runs;
    if (!judge_repeatedly(&solution, testcase, &worker->stop, &judgement, &runs, error))
        return false;
    const struct response *response = &judgement.response;
    struct case_result *outcome = &result->cases[worker->current];
    *outcome = (struct case_result){.verdict = judgement.verdict,
                                    .is_near_limit = judgement.is_near_limit,
                                    .left_processes = response->run.outcome.left_behind > 0,
                                    .score = judgement.ruling.score,
                                    .lost_share = judgement.ruling.remarks.lost_share,
                                    .worse_views = judgement.worse_views,
                                    .time_ms = (float)response->run.outcome.cpu_ms,
                                    .memory_kib = (int32_t)response->run.outcome.peak_kib};
    if (*judgement.ruling.remarks.for_judge)
        outcome->judge_message = xstrdup(judgement.ruling.remarks.for_judge);
    if (verdict_is_rejection(judgement.verdict)) {
        outcome->reason = judgement_reason(&solution, testcase, &judgement, true);
        outcome->brief = judgement_reason(&solution, testcase, &judgement, false);
        outcome->failed_run = runs;
        if (solution.problem->repeat > 1) {
            name_run(&outcome->reason, runs, solution.problem->repeat);
            name_run(&outcome->brief, runs, solution.problem->repeat);
        }
        if (*response->run.outcome.denied)
            keep_denial(xstrdup(response->run.outcome.denied), outcome);
        else if (lacked_stack(&solution, testcase, &judgement, &worker->stop))
            keep_denial(xformat("setrlimit for more stack than the %d MiB of limits.stack_mib",
                                (int)(solution.limits.stack_bytes / MIB)),
                        outcome);
    }
    if (judgement.verdict == VERDICT_WA &&
        !hash_wrong_answer(solution.problem,
                           response->answered ? response->answer : response->run.output,
                           &judgement.ruling, &outcome->answer_hash, error))
        return false;
    bool ran_to_its_end = judgement.verdict == VERDICT_AC || judgement.verdict == VERDICT_WA;
    if (result->sanitized.built && ran_to_its_end &&
        !run_sanitized(evaluation, testcase, &worker->stop, outcome, error))
        return false;
    keep_if_first(evaluation, worker->current, &judgement);
    return true;
}

static void name_case_for_staff(const char *name, struct error *error) {
    if (!*error->for_staff)
        return;
    AUTO_FREE char *said = xstrdup(error->for_staff);
    snprintf(error->for_staff, sizeof error->for_staff, "on case %s, %s", name, said);
}

static bool work(size_t index, void *context, struct error *error) {
    const struct evaluation *evaluation = context;
    const struct problem *problem = evaluation->result->suite->problem;
    struct worker *worker = &evaluation->schedule->workers[index];
    while (schedule_take(evaluation->schedule, worker)) {
        size_t current = worker->current;
        bool needs_all = problem->groups[problem->cases[current].group].scoring == SCORING_ALL;
        enum case_end end = CASE_GOES_ON;
        if (!run_case(evaluation, worker, error)) {
            name_case_for_staff(problem->cases[current].name, error);
            evaluation->errors[current] = xmalloc(sizeof *error);
            *evaluation->errors[current] = *error;
            end = CASE_NOT_JUDGED;
        } else if (verdict_is_rejection(evaluation->result->cases[current].verdict) && needs_all &&
                   !evaluation->judging->all) {
            end = CASE_ENDS_GROUP;
        }
        schedule_finish(evaluation->schedule, worker, end);
    }
    return true;
}

// A case that ran ahead of a failure is forgotten, even if the checker broke on it, so the report
// does not depend on the number of jobs.
static bool collect_cases(const struct evaluation *evaluation, struct error *error) {
    struct result *result = evaluation->result;
    const struct problem *problem = result->suite->problem;
    bool all_judged = true;
    for (size_t i = 0; i < problem->case_count; i++) {
        if (i >= evaluation->schedule->lanes[problem->cases[i].group].end) {
            case_result_free(&result->cases[i]);
        } else if (evaluation->errors[i] && all_judged) {
            *error = *evaluation->errors[i];
            all_judged = false;
        }
        free(evaluation->errors[i]);
    }
    return all_judged;
}

static bool run_cases(const struct source *source, const struct judge_options *judging,
                      struct result *result, struct error *error) {
    const struct problem *problem = result->suite->problem;
    // A class gives each submission one job. The others are for the threads that come free at its
    // end, so that a program that hangs on every case does not keep the whole class waiting.
    int jobs = MAX(judging->jobs, 1), workers = MAX(jobs, processor_count());
    AUTO_SCHEDULE struct schedule schedule = schedule_make(problem, workers);
    size_t samples = problem->groups[0].is_sample ? problem->groups[0].case_count : FIRST_FEW_CASES;
    for (size_t i = 0; judging->samples_only && i < problem->group_count; i++)
        schedule.lanes[i].end = MIN(schedule.lanes[i].end, samples);
    AUTO_FREE struct error **errors = xcalloc(problem->case_count, sizeof(struct error *));
    struct evaluation evaluation = {.source = source,
                                    .judging = judging,
                                    .result = result,
                                    .schedule = &schedule,
                                    .errors = errors};
    result->cases = xcalloc(problem->case_count, sizeof *result->cases);
    return parallel_for_with_help(workers, jobs, work, &evaluation, error) &&
           collect_cases(&evaluation, error);
}

static char *refuse_language(const struct problem *problem, const struct source *source) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if (problem_takes(problem, &languages[i]))
            strings_add(&names, languages[i].name);
    AUTO_FREE char *taken = join(strings_words(&names), " and ");
    return xformat("%s is %s, and this problem takes only %s", source->name, source->language->name,
                   taken);
}

bool build_submission(const struct problem *problem, const struct source *source, enum form form,
                      struct compilation *compilation, struct error *error) {
    if (!problem_check_form(problem, form, error))
        return false;
    if (!problem_takes(problem, source->language)) {
        *compilation =
            (struct compilation){.message = refuse_language(problem, source), .log = xstrdup("")};
        return true;
    }
    const struct compile_options options = problem_compile_options(problem, form);
    return compile(source, &options, compilation, error);
}

// One that fails is left to be built in the usual way, which says why.
static bool take_cached_build(const struct problem *problem, const struct source *source,
                              struct compilation *compilation) {
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    struct error unused;
    compilation->built =
        compile_cached(source, &options, source->name, &compilation->executable, &unused);
    return compilation->built;
}

static bool build(const struct source *source, const struct judge_options *judging,
                  struct result *result, struct error *error) {
    const struct problem *problem = result->suite->problem;
    bool is_cached =
        judging->caches_build && take_cached_build(problem, source, &result->compilation);
    if (!is_cached &&
        !build_submission(problem, source, judging->form, &result->compilation, error))
        return false;
    strings_add_all(&result->notes, &result->compilation.notes);
    if (problem->kind->add_notes)
        problem->kind->add_notes(problem, &result->notes);
    if (!sandbox_landlock_abi())
        strings_add(&result->notes, "Weak sandbox: this host has no Landlock, so the compiler was "
                                    "not confined, and the run was confined by seccomp alone.");
    if (!judging->sanitize || !result->compilation.built)
        return true;
    struct compile_options options =
        problem_compile_options(problem, result->compilation.executable.form);
    options.purpose = BUILD_SANITIZED;
    if (!compile(source, &options, &result->sanitized, error))
        return false;
    if (result->sanitized.built)
        return true;
    AUTO_FREE char *note = xformat("Judged without sanitizers, since that build failed: %s",
                                   result->sanitized.message);
    strings_add(&result->notes, note);
    if (!result->sanitized.is_unavailable)
        strings_add(&result->review, note);
    return true;
}

static void doubt_macros(const struct source *source, struct result *result) {
    const struct problem *problem = result->suite->problem;
    if (!problem->unit || result->score <= 0)
        return;
    const char *distrust = result->compilation.distrust;
    if (distrust)
        strings_take(&result->notes, xformat("%s.", distrust));
    if (distrust && !result->held)
        result->held = xstrdup(distrust);
    bool may_jump;
    AUTO_FREE char *doubt = unit_doubt_macros(problem->unit, &problem->build, source, &may_jump);
    if (doubt)
        strings_take(&result->review, xformat("%s.", doubt));
    if (may_jump && !result->held)
        result->held =
            xstrdup("A macro in its files may return from a test before that test's end");
}

bool evaluate(const struct suite *suite, const struct source *source,
              const struct judge_options *judging, struct result *result, struct error *error) {
    const struct problem *problem = suite->problem;
    *result = (struct result){
        .suite = suite, .first_failure = problem->case_count, .debug_case = problem->case_count};
    int time_ms = judging->time_limit_ms;
    if (!time_ms && !time_limit_find(suite, judging->jobs, &time_ms, &result->notes, error))
        return false;
    result->limits =
        submission_limits(problem, source->language, time_ms, judging->memory_limit_mib);
    if (!build(source, judging, result, error))
        return false;
    if (!result->compilation.built) {
        result->verdict = VERDICT_CE;
        result->message = xstrdup(result->compilation.message);
        result->held = result->compilation.doubt ? xstrdup(result->compilation.doubt) : NULL;
        return true;
    }
    if (!run_cases(source, judging, result, error))
        return false;
    result_conclude(result);
    doubt_macros(source, result);
    double max_score = problem_max_score(problem);
    if (max_score > 0 && result->score > max_score)
        return fail(error, ERROR_HOST,
                    "the package gives a score of %g, above its own maximum of %g", result->score,
                    max_score);
    return check_rules(&problem->rules, source, result, &result->deductions, error) &&
           try_other_readings(source, judging, result, error);
}
