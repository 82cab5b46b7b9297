#include "author/stress/stress.h"

#include "problem/programs.h"

// A failure to save is part of the report, so that the input is not lost with it.
static void save(const struct problem *problem, const struct input *input, json_t *report) {
    AUTO_FREE char *name = NULL;
    bool is_new;
    struct error error;
    if (problem->archive)
        put(report, "not_saved",
            json_string("the problem is an archive; unpack it, and name the folder"));
    else if (pin_input(problem->folder, input, &name, &is_new, &error))
        json_object_set_new(report, is_new ? "saved" : "already_pinned", json_string(name));
    else
        json_object_set_new(report, "not_saved", string_to_json(error.message));
}

static bool pursue(struct search *search, struct first_failure *first, struct failure *failure,
                   struct error *error) {
    if (!search_run(search, failure, error))
        return false;
    // The suite may know of a trap that chance does not build.
    if (failure_is_empty(failure))
        failure_move(failure, &first->failure);
    return search_shrink(search, failure, error);
}

json_t *stress_submission(const struct suite *suite, const struct source *source,
                          const struct stress_request *request, struct error *error) {
    const struct problem *problem = suite->problem;
    const struct judge_options *judging = request->judging;
    AUTO_COMPILATION struct compilation build = {0};
    AUTO_PROGRAM struct program reference = {0};
    if (!build_submission(problem, source, judging->form, &build, error))
        return NULL;
    if (!build.built) {
        fail(error, ERROR_INPUT, "%s does not compile: %s", source->name, build.message);
        return NULL;
    }
    if (!problem_reference(problem, &reference, error))
        return NULL;
    const struct solution candidate = {.problem = problem,
                                       .program = &build.executable,
                                       .limits = submission_limits(problem, source->language,
                                                                   judging->time_limit_ms,
                                                                   judging->memory_limit_mib)};
    struct search search = {.suite = suite,
                            .differential = {.candidate = candidate,
                                             .reference = reference_solution(problem, &reference),
                                             .jobs = judging->jobs},
                            .rounds = SIZE_MAX,
                            .progress = request->progress};
    AUTO_FIRST_FAILURE struct first_failure first = {0};
    AUTO_FAILURE struct failure failure = {0};
    if (!first_failure_find(suite, &candidate, NULL, &first, error))
        return NULL;
    const char *caught_by =
        failure_is_empty(&first.failure) ? NULL : problem->cases[first.failed_case].name;
    const struct stop stop = {.deadline_ms = now_ms() + 1000.0 * request->seconds};
    search.differential.stop = &stop;
    if (!pursue(&search, &first, &failure, error))
        return NULL;
    if (failure_is_empty(&failure) && search.unanswered) {
        fail(error, ERROR_INPUT,
             "the reference failed on %zu of the inputs, so the search proves nothing; `judge "
             "verify` shows one",
             (size_t)search.unanswered);
        return NULL;
    }
    json_t *report = json_pack(
        "{sb so so sI sI ss?}", "found", failure.judgement.verdict != VERDICT_SKIPPED, "problem",
        string_to_json(problem->id), "submission", string_to_json(source->name), "seed",
        (json_int_t)suite->seed, "inputs_tried", (json_int_t)search.tried, "caught_by", caught_by);
    if (!failure_is_empty(&failure))
        failure_describe(&candidate, &failure, report);
    if (!failure_is_empty(&failure) && request->save)
        save(problem, &failure.input, report);
    return report;
}
