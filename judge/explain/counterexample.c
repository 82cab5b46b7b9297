#include "explain/job.h"

enum {
    SHRINK_RUNS = 2000,
    SHRINK_MS = 2500,
};

// The case that failed, as it failed when it was judged.
static bool adopt_failure(struct explain_job *job, struct error *error) {
    struct failure *failure = &job->explanation->failure;
    judgement_move(&failure->judgement, &job->result->failure);
    failure->judgement.verdict = job->verdict;
    return failure_set_case(failure, job->problem, job->failed_case, error);
}

static struct differential against_reference(const struct explain_job *job, struct budget *budget) {
    // The first rounds are short, in case an input is slow.
    return (struct differential){.candidate = job->student,
                                 .reference = explain_reference(job->context),
                                 .wanted = job->verdict,
                                 .budget = budget,
                                 .jobs = job->jobs,
                                 .longest_round = 1};
}

static bool is_case_secret(const struct explain_job *job) {
    return job->problem->cases[job->result->first_failure].is_secret &&
           !job->explanation->is_stand_in;
}

static bool replace_secret_case(struct explain_job *job, const struct differential *test,
                                struct error *error) {
    AUTO_FAILURE struct failure found = {0};
    if (!is_case_secret(job))
        return true;
    if (!find_stand_in(job->result, *test, &found, error))
        return false;
    job->explanation->is_stand_in = !failure_is_empty(&found);
    if (job->explanation->is_stand_in)
        failure_move(&job->explanation->failure, &found);
    return true;
}

static bool shrink(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    struct failure *failure = &explanation->failure;
    if (!explain_load_programs(job->context, error))
        return false;
    struct budget budget = {.runs = SHRINK_RUNS, .overtime_ms = SHRINK_MS};
    struct differential test = against_reference(job, &budget);
    if (job->sanitizer_objected)
        test.candidate = sanitized_solution(&job->student, &job->result->sanitized.executable);
    if (!replace_secret_case(job, &test, error))
        return false;
    if (is_case_secret(job))
        return true;
    if (!minimise(&test, failure, error))
        return false;
    if (!job->problem->path_hook || input_size(&failure->input) > SHOWN_ITEMS)
        return true;
    return path_find(job->problem, &job->context->path_hook, &failure->input, &explanation->path,
                     error);
}

static void describe_failure(const struct explain_job *job) {
    struct explanation *explanation = job->explanation;
    const struct failure *failure = &explanation->failure;
    if (job->sanitizer_objected || failure_is_empty(failure))
        return;
    const struct solution student = result_solution(job->result);
    explanation->reason = judgement_reason(&student, &failure->testcase, &failure->judgement, true);
    explanation->debug_output = debug_output_of(&student, &failure->judgement.response.run);
    explanation->difference = difference_of(&failure->judgement.ruling);
}

bool find_counterexample(struct explain_job *job, struct error *error) {
    if (!adopt_failure(job, error))
        return false;
    bool ran = !problem_makes_cases(job->problem) || shrink(job, error);
    describe_failure(job);
    return ran && measure_form(job->result, job->explanation, error);
}

// An input that is too slow is shown only if it is small enough to work by hand.
static bool show_slow_input(struct explain_job *job, struct error *error) {
    const struct input *stuck = &job->explanation->growth.stuck;
    if (!stuck->count || input_size(stuck) > SHOWN_ITEMS || !problem_makes_cases(job->problem))
        return true;
    if (!explain_load_programs(job->context, error))
        return false;
    struct differential test = against_reference(job, NULL);
    test.one_by_one = true;
    size_t index;
    struct failure *failure = &job->explanation->failure;
    return differential_first_failure(&test, stuck, 1, &index, failure, error);
}

static bool replace_secret_slow_case(struct explain_job *job, struct error *error) {
    struct failure *failure = &job->explanation->failure;
    if (!is_case_secret(job))
        return true;
    bool ran = explain_load_programs(job->context, error) &&
               find_slow_stand_in(job->result, against_reference(job, NULL), failure, error);
    job->explanation->is_stand_in = !failure_is_empty(failure);
    return ran;
}

bool find_slow_counterexample(struct explain_job *job, struct error *error) {
    struct growth *growth = &job->explanation->growth;
    if (problem_is_declared(job->problem)) {
        if (!replace_secret_slow_case(job, error))
            return false;
        if (!job->explanation->is_stand_in &&
            (!growth_measure(job->result, growth, error) || !show_slow_input(job, error)))
            return false;
    } else if (!adopt_failure(job, error)) {
        return false;
    }
    describe_failure(job);
    return true;
}

// A smaller input that fails only now and then would mislead whoever tries it.
static bool shrink_steadily(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    AUTO_FAILURE struct failure judged = {0};
    failure_move(&judged, &explanation->failure);
    struct failure *failure = &explanation->failure;
    bool is_steady = false;
    bool ran = failure_set_case(failure, job->problem, job->failed_case, error) &&
               judge_case(&job->student, job->failed_case, NULL, &failure->judgement, error) &&
               (failure->judgement.verdict != job->verdict ||
                (shrink(job, error) && fails_steadily(&job->student, failure, &is_steady, error)));
    if (!ran || !is_steady) {
        failure_move(failure, &judged);
        path_free(&explanation->path);
        explanation->is_stand_in = false;
    }
    return ran;
}

bool find_varying_counterexample(struct explain_job *job, bool *is_settled, struct error *error) {
    bool is_steady = true;
    if (!adopt_failure(job, error) ||
        (!*is_settled &&
         !fails_steadily(&job->student, &job->explanation->failure, &is_steady, error)))
        return false;
    job->is_unsteady |= !is_steady;
    *is_settled |= !is_steady;
    bool ran = *is_settled || !problem_makes_cases(job->problem) || shrink_steadily(job, error);
    describe_failure(job);
    return ran;
}
