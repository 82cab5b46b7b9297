#include "report/row.h"

#include <ctype.h>

#include "base/digest.h"
#include "base/json.h"
#include "report/report.h"

#define GROUP_ID_LENGTH 8

const char *row_status_name(enum row_status status) {
    static const char *const names[] = {"graded", "missing", "ambiguous", "unreadable",
                                        "judge_error"};
    return names[status];
}

static struct row_points parse_points(const json_t *json) {
    struct row_points points = {.max_score = member_number(json, "max_score")};
    while (points.status < ROW_JUDGE_ERROR &&
           !equal(member_string(json, "status"), row_status_name(points.status)))
        points.status++;
    const json_t *score = json_object_get(json, "score");
    if (points.status == ROW_GRADED && !json_is_number(score))
        points.status = ROW_JUDGE_ERROR;
    if (points.status == ROW_GRADED)
        points.score = json_number_value(score);
    return points;
}

struct row row_parse(json_t *json) {
    const json_t *judged = json_object_get(json, "judged");
    const json_t *dispute = json_object_get(json, "late_dispute");
    const struct row_points points = parse_points(json);
    return (struct row){.json = json,
                        .student = member_string(json_object_get(json, "student"), "id"),
                        .problem = member_string(json, "problem"),
                        .status = points.status,
                        .score = points.score,
                        .max_score = points.max_score,
                        .judged = judged ? parse_points(judged) : points,
                        .late = json_is_true(json_object_get(json, "late")),
                        .days_late = (int)member_number(json, "days_late"),
                        .days_assumed = json_is_true(json_object_get(json, "days_assumed")),
                        .is_disputed = dispute,
                        .days_marked = (int)json_number_value(dispute),
                        .has_verdict = *member_string(json, "verdict"),
                        .verdict = verdict_in(json),
                        .message = member_string(json, "message"),
                        .submission = member_string(json, "submission"),
                        .source_sha256 = member_string(json, "source_sha256"),
                        .compile_log = member_string(json_object_get(json, "compile"), "log"),
                        .groups = json_object_get(json, "groups"),
                        .cases = json_object_get(json, "cases"),
                        .deductions = json_object_get(json, "deductions"),
                        .explanation = json_object_get(json, "explanation"),
                        .review = json_object_get(json, "review"),
                        .candidates = json_object_get(json, "candidates"),
                        .changes = json_object_get(json, "changes")};
}

bool row_is_held(const struct row *row) {
    return row->status > ROW_MISSING;
}

bool row_is_late(const struct row *row) {
    return row->late && row->judged.status != ROW_MISSING;
}

json_t *outcome_to_json(enum row_status status, double score) {
    return status == ROW_GRADED ? score_to_json(score) : json_string(row_status_name(status));
}

void outcomes_add(json_t *outcomes, const struct row *row) {
    if (!json_object_get(outcomes, row->student))
        put(outcomes, row->student, json_object());
    put(json_object_get(outcomes, row->student), row->problem,
        outcome_to_json(row->status, row->score));
}

// The compiler's first complaint, without what differs between students who made the same slip: the
// place, the names in quotes, and the suggestion. A stored adjustments.csv may name the group that
// is made from this text, so the way in which it is found must not change.
static char *normalise_compile_error(const struct row *row) {
    const char *error = strstr(row->compile_log, "error: ");
    const char *text = error ? error + strlen("error: ") : row->message;
    AUTO_FREE char *line = xstrndup(text, strcspn(text, "\n"));
    AUTO_FREE char *anonymous = replace_all(line, row->submission, "");
    for (const char *const *tail = WORDS("; did you mean", " before "); *tail; tail++)
        if (strstr(anonymous, *tail))
            *strstr(anonymous, *tail) = '\0';
    struct buffer plain = {0};
    bool quoted = false;
    for (const char *at = anonymous; *at; at++) {
        quoted ^= *at == '\'';
        bool in_name = quoted && (isalpha((unsigned char)*at) || *at == '_');
        if (!in_name && !isdigit((unsigned char)*at))
            buffer_add_bytes(&plain, at, 1);
    }
    return buffer_take(&plain);
}

char *row_failure_group(const struct row *row) {
    bool passes = row->verdict == VERDICT_AC;
    if (row->status != ROW_GRADED || !row->has_verdict ||
        (passes && !json_array_size(row->deductions)))
        return NULL;
    // Only a report in which a case failed has a "behaviour".
    const char *behaviour = json_string_value(json_object_get(row->json, "behaviour"));
    AUTO_FREE char *compile_error =
        row->verdict == VERDICT_CE ? normalise_compile_error(row) : NULL;
    struct digest digest = digest_begin();
    digest_string(&digest, row->problem);
    digest_string(&digest, verdict_id(row->verdict));
    digest_string(&digest, compile_error ? compile_error : behaviour ? behaviour : row->message);
    for (size_t i = 0; passes && i < json_array_size(row->deductions); i++)
        digest_string(&digest, member_string(json_array_get(row->deductions, i), "rule"));
    return xstrndup(digest_end(&digest).hex, GROUP_ID_LENGTH);
}

struct transcript transcript_parse(const json_t *record) {
    const json_t *rows = json_object_get(record, "rows");
    struct transcript transcript = {.id = member_string(record, "id"),
                                    .name = member_string(record, "name"),
                                    .doubt = member_string(record, "doubt"),
                                    .href = "",
                                    .listings = json_object_get(record, "listings"),
                                    .handins = json_object_get(record, "handins")};
    for (size_t i = 0; i < json_array_size(rows); i++)
        *PUSH(transcript.rows, transcript.count) = row_parse(json_incref(json_array_get(rows, i)));
    return transcript;
}

struct transcript transcript_as_shown(const struct transcript *whole, bool is_exam) {
    struct transcript shown = *whole;
    shown.rows = xcalloc(shown.count + 1, sizeof *shown.rows);
    for (size_t i = 0; i < shown.count; i++)
        shown.rows[i] = row_parse(report_for(whole->rows[i].json, AUDIENCE_STUDENT, is_exam));
    return shown;
}

char *transcript_label(const struct transcript *student) {
    return *student->name && !equal(student->id, student->name)
               ? xformat("%s (%s)", student->name, student->id)
               : xstrdup(student->id);
}

void transcript_free(struct transcript *transcript) {
    for (size_t i = 0; i < transcript->count; i++)
        json_decref(transcript->rows[i].json);
    free(transcript->rows);
}

struct outline outline_parse(const json_t *manifest) {
    struct outline outline = {.title = member_string(manifest, "title"),
                              .is_exam = json_is_true(json_object_get(manifest, "exam"))};
    const json_t *problems = json_object_get(manifest, "problems"), *problem;
    size_t i;
    json_array_foreach(problems, i, problem) {
        *PUSH(outline.problems, outline.count) =
            (struct outline_problem){.id = member_string(problem, "id"),
                                     .title = member_string(problem, "title"),
                                     .max_score = member_number(problem, "max_score"),
                                     .given = json_object_get(problem, "given")};
    }
    const json_t *marks = json_object_get(manifest, "marks"), *mark;
    json_array_foreach(marks, i, mark) {
        *PUSH(outline.marks, outline.mark_count) = (struct hand_mark){
            .name = member_string(mark, "name"), .max_score = member_number(mark, "max_score")};
    }
    return outline;
}

void outline_free(struct outline *outline) {
    free(outline->problems);
    free(outline->marks);
}
