#include "grading/matching/matching.h"

#include "report/report.h"

struct lone_trial {
    struct explain_context *context;
    struct judge_options options;
};

static bool run_samples(void *context, size_t problem, const struct source *source,
                        enum sample_result *result, struct error *error) {
    (void)problem;
    const struct lone_trial *trial = context;
    json_auto_t *report = report_on(trial->context, source, &trial->options, error);
    *result = sample_result_of(report);
    return report;
}

// A file that the teacher's replaces stays, so that the build can say so.
static void keep_selected(const struct assignment *assignment, const struct selection *selection,
                          struct source *source) {
    AUTO_STRINGS struct strings dropped = {0};
    const struct handin *handin = selection->handin;
    for (size_t i = 0; i < handin->file_count; i++) {
        bool stays = !problems_taking(assignment, handin->files[i].name);
        for (size_t j = 0; j < selection->count; j++)
            stays |= selection->files[j] == &handin->files[i];
        if (!stays)
            strings_add(&dropped, handin->files[i].name);
    }
    source_keep(source, selection->files[0]->name, &dropped);
    source->any_principal = selection->is_open;
}

static struct lone_match outcome_of(const struct match *match) {
    if (match->status != ROW_GRADED)
        return (struct lone_match){.held = xstrdup(match->message)};
    struct lone_match outcome = {.note = match->message ? xstrdup(match->message) : NULL};
    const char *name = match->selection.files[0]->name;
    if (match->has_passing_rival)
        outcome.held = xformat("%s fails, and another file passes the samples", name);
    else if (match->doubt == DOUBT_HOLD)
        outcome.held = xformat("%s fails, and may not be the answer", name);
    else if (match->choice_count)
        outcome.review = xformat("%s fails, and %s may be the real answer.", name,
                                 match->choices[0].files[0]->name);
    return outcome;
}

static void hand_in(const struct source *source, struct handin *handin) {
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        AUTO_FREE char *error_text = file->not_text ? xformat("is %s", file->not_text) : NULL;
        handin_add_file(handin, (struct submitted_file){.name = file->name,
                                                        .error_text = error_text,
                                                        .is_kept = !error_text,
                                                        .bytes = blob_of_buffer(&file->text)});
    }
}

static size_t count_sources(const struct source *source) {
    size_t count = 0;
    for (size_t i = 0; i <= source->other_count; i++)
        count += source_file(source, i)->language != NULL;
    return count;
}

bool match_alone(struct explain_context *context, const struct judge_options *judging,
                 struct source *source, struct lone_match *outcome, struct error *error) {
    if (!source->any_principal || count_sources(source) < 2)
        return true;
    const struct problem *problem = context->suite->problem;
    struct part part = {.problem = *problem,
                        .files = problem->build.required,
                        .has_driver = recipe_provides_main(&problem->build)};
    const struct assignment assignment = {.parts = &part, .count = 1, .judging = *judging};
    const struct class class = {.assignment = &assignment};
    AUTO(student_free) struct student student = {.id = xstrdup("")};
    hand_in(source, PUSH(student.handins, student.handin_count));
    struct lone_trial trial = {context, sample_options(judging)};
    const struct sample_runner runner = {.run = run_samples, .context = &trial};
    AUTO(match_free) struct match match = {0};
    if (!match_student(&class, &student, &(struct adjustments){0}, &runner, &match, error))
        return false;
    *outcome = outcome_of(&match);
    if (match.status == ROW_GRADED)
        keep_selected(&assignment, &match.selection, source);
    return true;
}

void lone_match_free(struct lone_match *outcome) {
    free(outcome->note);
    free(outcome->held);
    free(outcome->review);
}
