// One attempt, judged. This runs in a child, and only what the student may see leaves it, but for
// the gist.
#include "serve/child.h"

#include "author/handout/handout.h"
#include "base/scratch.h"
#include "grading/matching/matching.h"
#include "report/html/html.h"
#include "report/mistakes.h"
#include "report/report.h"

struct hearing {
    const json_t *terms;
    enum attempt_kind kind;
    struct judge_options judging;
    struct scratch *handout; // or NULL
    struct problem problem;
    struct submission submission;
    struct source source;
};

static void hearing_free(struct hearing *hearing) {
    source_free(&hearing->source);
    submission_free(&hearing->submission);
    problem_free(&hearing->problem);
    scratch_remove(&hearing->handout);
}

static json_t *make_ruling(const json_t *report, const struct buffer *html, json_t *gist) {
    return json_pack("{s{sO so} so}", "shown", "report", report, "html",
                     string_to_json(buffer_string(html)), "gist", gist);
}

// The report as a row of a class, on the assignment's scale.
static json_t *row_of(const json_t *report, double points) {
    json_t *row = json_copy((json_t *)report);
    double score = member_number(report, "score"), most = member_number(report, "max_score");
    bool has_score = json_is_number(json_object_get(report, "score"));
    enum row_status status = json_object_get(report, "held") ? ROW_AMBIGUOUS : ROW_GRADED;
    put(row, "status", json_string(row_status_name(status)));
    if (!has_score || most <= 0 || most == points)
        return row;
    put(row, "judged",
        json_pack("{ss sf sf}", "status", row_status_name(status), "score", score, "max_score",
                  most));
    put(row, "score", score_to_json(score * points / most));
    put(row, "max_score", score_to_json(points));
    return row;
}

// Students who fail alike must get the same words, so these hold no value of theirs.
static void put_failure(json_t *gist, const json_t *full) {
    const json_t *failed = json_array_get(json_object_get(full, "cases"), first_failed_case(full));
    put(gist, "case", json_incref(json_object_get(failed, "name")));
    json_auto_t *mistakes = mistakes_of(full);
    AUTO_FREE char *mistake = mistakes_joined(mistakes);
    if (json_object_get(full, "held"))
        put(gist, "failure", json_sprintf("Held, since %s", member_string(full, "held")));
    else if (verdict_in(full) != VERDICT_AC || *mistake)
        put(gist, "failure",
            json_sprintf("%s%s%s", verdict_title(verdict_in(full)), *mistake ? ": " : "", mistake));
}

// Where several files fit, a student can mend that at once, and need not wait for a teacher.
static void ask_for_one_answer(const json_t *full, json_t *report) {
    if (json_object_get(full, "is_tie"))
        put(report, "message",
            json_sprintf(
                "there is no grade, since %s. Remove all but your answer, and send it again",
                member_string(full, "held")));
}

static json_t *ruling_of_report(const struct hearing *hearing, const json_t *full) {
    json_auto_t *open = json_deep_copy(full);
    withhold_secret_cases(&hearing->problem, open);
    json_auto_t *report = report_for(open, AUDIENCE_STUDENT, hearing->judging.exam);
    ask_for_one_answer(full, report);
    json_auto_t *json = row_of(report, member_number(hearing->terms, "points"));
    json_auto_t *listing = report_listing(&hearing->problem, &hearing->source);
    const struct row row = row_parse(json);
    const struct outline_problem outline = {.id = hearing->problem.id,
                                            .title = hearing->problem.title};
    AUTO_BUFFER struct buffer html = {0};
    render_feedback_section(&outline, &row, listing, &html);
    json_t *gist =
        json_pack("{ss sO sO}", "verdict", verdict_id(row.verdict), "score",
                  json_object_get(json, "score"), "max_score", json_object_get(json, "max_score"));
    put_failure(gist, full);
    return make_ruling(report, &html, gist);
}

static json_t *ruling_without_grade(json_t *full, enum row_status status, const char *title,
                                    const char *failure) {
    json_auto_t *report = report_for(full, AUDIENCE_STUDENT, false);
    put(report, "message", json_incref(json_object_get(full, "message")));
    json_auto_t *json = json_copy(report);
    put(json, "status", json_string(row_status_name(status)));
    const struct row row = row_parse(json);
    AUTO_BUFFER struct buffer html = {0};
    render_feedback_section(&(struct outline_problem){.id = row.problem, .title = title}, &row,
                            NULL, &html);
    return make_ruling(report, &html,
                       json_pack("{ss so}", "verdict", status == ROW_JUDGE_ERROR ? "JE" : "",
                                 "failure", string_to_json(failure)));
}

json_t *ruling_of_failure(const struct offer *offer, const char *message, const char *cause) {
    const struct problem problem = {.id = offer->id, .max_score = offer->points};
    json_auto_t *full = report_judge_error(&problem, "", 0, message);
    AUTO_FREE char *failure = xformat("Not judged: %s", cause);
    return ruling_without_grade(full, ROW_JUDGE_ERROR, offer->title, failure);
}

// The student can mend this. `path` is where the server put what they sent, which is no business
// of theirs.
static json_t *refuse(const struct hearing *hearing, const char *path, const char *message) {
    AUTO_FREE char *as_context = xformat("%s: ", path), *as_folder = xformat("%s/", path);
    AUTO_FREE char *shorter = replace_all(message, as_context, "");
    AUTO_FREE char *relative = replace_all(shorter, as_folder, "");
    AUTO_FREE char *why = replace_all(relative, path, "what you sent");
    json_auto_t *full = report_judge_error(&hearing->problem, "", 0, why);
    put(full, "verdict", json_string(verdict_id(VERDICT_CE)));
    put(full, "held", string_to_json(why));
    AUTO_FREE char *failure = xformat("Unreadable: %s", why);
    return ruling_without_grade(full, ROW_UNREADABLE, hearing->problem.title, failure);
}

// The samples come first.
static void keep_samples(const struct problem *problem, json_t *full) {
    json_t *cases = json_object_get(full, "cases"), *groups = json_object_get(full, "groups");
    size_t count = problem->groups[0].case_count;
    while (json_array_size(cases) > count)
        json_array_remove(cases, json_array_size(cases) - 1);
    while (json_array_size(groups) > 1)
        json_array_remove(groups, json_array_size(groups) - 1);
    if (json_array_size(cases) && verdict_in(json_array_get(groups, 0)) == VERDICT_AC &&
        !verdict_is_rejection(verdict_in(full))) {
        put(full, "verdict", json_string(verdict_id(VERDICT_AC)));
        put(full, "message", json_string("the samples pass; a hand-in is judged on more cases"));
    }
}

static void drop_scores(json_t *full) {
    json_t *group;
    size_t i;
    put(full, "score", json_null());
    json_array_foreach(json_object_get(full, "groups"), i, group) {
        put(group, "score", json_integer(0));
        put(group, "max_score", json_integer(0));
    }
}

static json_t *rule_on_cases(struct hearing *hearing, struct error *error) {
    const struct problem *problem = &hearing->problem;
    const struct judge_options *judging = &hearing->judging;
    AUTO_SUITE struct suite suite = {0};
    AUTO_EXPLAIN_CONTEXT struct explain_context context = {.suite = &suite};
    if (!suite_open(problem, judging->seed, judging->jobs, &suite, error))
        return NULL;
    mark_secret_cases(&hearing->problem, &suite, json_object_get(hearing->terms, "secrets"));
    json_auto_t *full =
        report_on_submission(&context, judging, &hearing->submission, &hearing->source, error);
    if (!full)
        return NULL;
    if (verdict_in(full) == VERDICT_JE) {
        fail(error, ERROR_HOST, "%s", member_string(full, "message"));
        return NULL;
    }
    if (judging->samples_only)
        keep_samples(problem, full);
    if (hearing->kind != ATTEMPT_HAND_IN)
        drop_scores(full);
    return ruling_of_report(hearing, full);
}

static json_t *ruling_of_try(const json_t *full) {
    json_auto_t *report = json_object();
    for (const char *const *key = WORDS("verdict", "message", "problem", "submission", "time_ms",
                                        "memory_kib", "output", "expected", "debug_output");
         *key; key++)
        put(report, *key, json_incref(json_object_get(full, *key)));
    AUTO_FREE char *log =
        without_flag_advice(member_string(json_object_get(full, "compile"), "log"));
    put(report, "compile", json_pack("{so}", "log", string_to_json(log)));
    AUTO_BUFFER struct buffer html = {0};
    render_try_section(report, &html);
    return make_ruling(report, &html, json_pack("{ss}", "verdict", member_string(full, "verdict")));
}

static json_t *rule_on_build(const struct hearing *hearing, struct error *error) {
    AUTO_COMPILATION struct compilation build = {0};
    if (!build_submission(&hearing->problem, &hearing->source, hearing->judging.form, &build,
                          error))
        return NULL;
    json_auto_t *full = json_pack(
        "{ss? so s{so*}}", "verdict", build.built ? NULL : verdict_id(VERDICT_CE), "message",
        string_to_json(build.built ? "it builds; this problem has no samples to run it on"
                                   : build.message),
        "compile", "log", string_to_json(build.log));
    return ruling_of_try(full);
}

static json_t *rule_on_own_input(struct hearing *hearing, struct error *error) {
    const char *path = member_string(hearing->terms, "input");
    if (!takes_own_input(&hearing->problem))
        return refuse(hearing, path, "this problem cannot be run on an input of your own");
    // The reference's answer to a guess at a fixed case would be that case's answer.
    hearing->judging.exam |= !hearing->problem.kind->draws_inputs;
    hearing->judging.sanitize = hearing->judging.review = false;
    json_auto_t *full =
        report_on_own_input(&hearing->problem, &hearing->source, path, &hearing->judging, error);
    if (full)
        return ruling_of_try(full);
    if (error->kind != ERROR_INPUT || !starts_with(error->message, path))
        return NULL;
    fail_within(error, "your input is not one that this problem allows");
    AUTO_FREE char *why = xformat(
        "%s%s", error->message,
        strstr(error->message, "expected a value") ? "; lay it out as a sample's input is" : "");
    return refuse(hearing, path, why);
}

static json_t *hear(struct hearing *hearing, const struct strings *paths, struct error *error) {
    const struct problem *problem = &hearing->problem;
    struct submission *submission = &hearing->submission;
    if (!submission_read(problem, paths, &(struct strings){0}, submission, error) ||
        !submission_decode(submission, problem->languages, &hearing->source, error))
        return error->kind == ERROR_INPUT ? refuse(hearing, paths->items[0], error->message) : NULL;
    const json_t *listed = json_object_get(hearing->terms, "listed");
    for (size_t i = 0; i < json_array_size(listed); i++)
        strings_add(&submission->listed, json_string_value(json_array_get(listed, i)));
    enum attempt_kind kind = hearing->kind;
    if (kind == ATTEMPT_HAND_IN || (kind == ATTEMPT_SAMPLES && problem->kind->links_cases))
        return rule_on_cases(hearing, error);
    if (kind == ATTEMPT_SAMPLES && problem->groups[0].is_sample) {
        hearing->judging.samples_only = hearing->judging.all = true;
        return rule_on_cases(hearing, error);
    }
    if (!submission_choose(problem, &hearing->judging, submission, &hearing->source, error))
        return NULL;
    return kind == ATTEMPT_SAMPLES ? rule_on_build(hearing, error)
                                   : rule_on_own_input(hearing, error);
}

// Only a handout has the public unit tests without the hidden ones.
static bool load_handout(struct hearing *hearing, struct error *error) {
    AUTO_STRINGS struct strings written = {0}, notes = {0};
    hearing->handout = scratch_make(NULL, error);
    if (!hearing->handout || !handout_write(&(struct suite){.problem = &hearing->problem},
                                            hearing->handout->path, &written, &notes, error))
        return false;
    problem_free(&hearing->problem);
    return problem_load(hearing->handout->path, &hearing->problem, error);
}

static void replace(char **string, const char *with) {
    free(*string);
    *string = xstrdup(with);
}

json_t *rule_on_attempt(const char *problem, const struct strings *paths,
                        const struct judge_options *judging, const json_t *terms,
                        struct error *error) {
    AUTO(hearing_free) struct hearing hearing = {.terms = terms, .judging = *judging};
    hearing.judging.seed = json_integer_value(json_object_get(terms, "seed"));
    hearing.kind = json_integer_value(json_object_get(terms, "kind"));
    if (!problem_load(problem, &hearing.problem, error))
        return NULL;
    const struct hash key = hearing.problem.key;
    if (hearing.kind == ATTEMPT_SAMPLES && hearing.problem.kind->links_cases &&
        !load_handout(&hearing, error))
        return NULL;
    replace(&hearing.problem.id, member_string(terms, "id"));
    replace(&hearing.problem.title, member_string(terms, "title"));
    hide_test_files(&hearing.problem);
    json_t *ruling = hear(&hearing, paths, error);
    if (ruling)
        put(ruling, "key", json_string(key.hex));
    return ruling;
}
