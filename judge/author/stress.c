#include "author/stress.h"

#include "author/pin.h"
#include "author/trial.h"

// A failure to save is part of the report, so that the input is not lost with it.
static void save(const struct problem *problem, const struct input *input, json_t *report) {
    AUTO_FREE char *name = NULL;
    bool is_new;
    struct error error;
    if (pin_input(problem->folder, input, &name, &is_new, &error))
        json_object_set_new(report, is_new ? "saved" : "already_pinned", json_string(name));
    else
        json_object_set_new(report, "not_saved", json_text(error.message));
}

static bool pursue(struct hunt *hunt, struct trial *trial, struct failure *failure,
                   struct error *error) {
    if (!hunt_run(hunt, failure, error))
        return false;
    // The suite may know of a trap that chance does not build.
    if (!failure->verdict)
        failure_move(failure, &trial->failure);
    return hunt_shrink(hunt, failure, error);
}

json_t *stress_submission(const struct suite *suite, const struct source *source,
                          const struct stress_order *order, struct error *error) {
    const struct problem *problem = suite->problem;
    const struct judging *judging = order->judging;
    const struct compile_options options = {&problem->interface, .form = judging->form};
    AUTO_COMPILATION struct compilation build = {0};
    AUTO_EXECUTABLE struct executable reference = {0};
    if (!compile(source, &options, &build, error) ||
        (!build.built &&
         !fail(error, ERROR_INPUT, "%s does not compile: %s", source->name, build.message)) ||
        !problem_program(problem, problem->reference, FORM_ANY, NULL, &reference, error))
        return NULL;
    const struct solver suspect = {
        problem, &build.executable,
        problem_limits(problem, judging->time_limit_ms, judging->memory_limit_mib), 0};
    struct hunt hunt = {
        suite,
        {suspect, {problem, &reference, generous_limits(problem), 0}, .jobs = judging->jobs},
        .rounds = SIZE_MAX,
        .progress = order->progress};
    AUTO_TRIAL struct trial trial = {0};
    AUTO_FAILURE struct failure failure = {0};
    if (!trial_run(suite, &suspect, NULL, &trial, error))
        return NULL;
    const char *caught_by = trial.failure.verdict ? problem->cases[trial.failed_case].name : NULL;
    const struct stop stop = {.deadline_ms = now_ms() + 1000.0 * order->seconds};
    hunt.duel.stop = &stop;
    if (!pursue(&hunt, &trial, &failure, error))
        return NULL;
    if (!failure.verdict && hunt.unanswered) {
        fail(error, ERROR_INPUT,
             "the reference failed on %zu of the inputs, so the hunt proves nothing; `judge "
             "verify` shows one",
             (size_t)hunt.unanswered);
        return NULL;
    }
    json_t *report = json_pack("{sb so so sI sI ss?}", "found", failure.verdict != VERDICT_SKIPPED,
                               "problem", json_text(problem->id), "submission",
                               json_text(source->name), "seed", (json_int_t)suite->seed,
                               "inputs_tried", (json_int_t)hunt.tried, "caught_by", caught_by);
    if (failure.verdict)
        hunt_describe(&suspect, &failure, report);
    if (failure.verdict && order->save)
        save(problem, &failure.input, report);
    return report;
}
