#include "grading/matching/matching.h"

#include "lang/file_names.h"
#include "report/report.h"

struct lone_trial {
    struct explain_context *context;
    struct judge_options options;
};

// Without a trial, no file is seen to pass.
static bool run_samples(void *context, size_t problem, const struct source *source,
                        enum sample_result *result, struct error *error) {
    (void)problem;
    const struct lone_trial *trial = context;
    json_auto_t *report = trial ? report_on(trial->context, source, &trial->options, error) : NULL;
    *result = sample_result_of(report);
    return report || !trial;
}

static void add_outcome(const struct match *match, json_t *report) {
    if (match->status != ROW_GRADED) {
        put(report, "held", string_to_json(match->message));
        put(report, "is_tie", match->is_tie ? json_true() : NULL);
        AUTO_FREE char *note = xformat("There is no grade, since %s.", match->message);
        if (match->status == ROW_AMBIGUOUS)
            json_array_append_new(json_object_get(report, "notes"), string_to_json(note));
        return;
    }
    json_array_append_new(json_object_get(report, "notes"), string_to_json(match->message));
    if (verdict_in(report) == VERDICT_AC || json_object_get(report, "held"))
        return;
    AUTO_FREE char *held = match_why_held(match);
    put(report, "held", string_to_json(held));
    AUTO_STRINGS struct strings doubts = {0};
    match_list_doubts(match, &doubts);
    if (doubts.count && !json_object_get(report, "review"))
        put(report, "review", json_array());
    for (size_t i = 0; i < doubts.count; i++)
        json_array_append_new(json_object_get(report, "review"), string_to_json(doubts.items[i]));
}

// Whoever names one text file of an unknown kind says that it is C.
static bool is_declared_c(const struct submission *submission, const struct source *source) {
    return submission->is_one_file && !language_of(source->name) &&
           !foreign_language_of(source->name) && !source->not_text;
}

struct part part_alone(const struct problem *problem, const struct strings *listed,
                       const struct handin *handin) {
    bool has_listed = false;
    for (size_t i = 0; i < handin->file_count; i++)
        has_listed |= listed_place(handin->files[i].name, listed) != SIZE_MAX;
    return (struct part){.problem = *problem,
                         .files = has_listed ? *listed : problem->build.required,
                         .has_driver = recipe_provides_main(&problem->build)};
}

// The match says what follows from the choice, but its hand-in is gone.
static bool choose(const struct problem *problem, const struct judge_options *judging,
                   const struct sample_runner *runner, const struct submission *submission,
                   struct source *source, struct match *match, struct error *error) {
    struct handin handin = {.files = submission->files, .file_count = submission->count};
    struct part part = part_alone(problem, &submission->listed, &handin);
    const struct assignment assignment = {.parts = &part, .count = 1, .judging = *judging};
    const struct class class = {.assignment = &assignment};
    const struct student student = {.id = (char[]){""}, .handins = &handin, .handin_count = 1};
    *match = (struct match){.status = ROW_GRADED};
    if (!is_declared_c(submission, source) &&
        !match_student(&class, &student, &(struct adjustments){0}, runner, match, error))
        return false;
    if (match->selection.count) {
        source_free(source);
        if (!submission_load(&match->selection, &problem->build, source, error))
            return false;
    }
    const struct compile_options options = problem_compile_options(problem, judging->form);
    return source_settle_language(source, &options, error);
}

bool submission_choose(const struct problem *problem, const struct judge_options *judging,
                       const struct submission *submission, struct source *source,
                       struct error *error) {
    const struct sample_runner runner = {.run = run_samples};
    AUTO(match_free) struct match match = {0};
    return choose(problem, judging, &runner, submission, source, &match, error);
}

json_t *report_on_submission(struct explain_context *context, const struct judge_options *judging,
                             const struct submission *submission, struct source *source,
                             struct error *error) {
    struct lone_trial trial = {context, sample_options(judging)};
    const struct sample_runner runner = {.run = run_samples, .context = &trial};
    AUTO(match_free) struct match match = {0};
    if (!choose(context->suite->problem, judging, &runner, submission, source, &match, error))
        return NULL;
    json_t *report = report_on(context, source, judging, error);
    if (report)
        add_outcome(&match, report);
    return report;
}
