#include "grading/results/row.h"

#include <ctype.h>

#include "base/digest.h"
#include "base/json.h"

#define GROUP_ID_LENGTH 8

const char *row_status_name(enum row_status status) {
    static const char *const names[] = {"graded", "missing", "ambiguous", "unreadable",
                                        "judge_error"};
    return names[status];
}

struct row row_parse(const json_t *json) {
    struct row row = {.max_score = member_number(json, "max_score"),
                      .late = json_is_true(json_object_get(json, "late")),
                      .days_late = (int)member_number(json, "days_late"),
                      .days_assumed = json_is_true(json_object_get(json, "days_assumed")),
                      .is_disputed = json_object_get(json, "late_dispute"),
                      .days_marked = (int)member_number(json, "late_dispute")};
    while (row.status < ROW_JUDGE_ERROR &&
           !equal(member_string(json, "status"), row_status_name(row.status)))
        row.status++;
    if (row.status == ROW_GRADED && !json_is_number(json_object_get(json, "score")))
        row.status = ROW_JUDGE_ERROR;
    if (row.status == ROW_GRADED)
        row.score = member_number(json, "score");
    return row;
}

bool row_is_held(struct row row) {
    return row.status > ROW_MISSING;
}

json_t *outcome_to_json(enum row_status status, double score) {
    return status == ROW_GRADED ? score_to_json(score) : json_string(row_status_name(status));
}

void outcomes_add(json_t *outcomes, const json_t *json) {
    const char *id = member_string(json_object_get(json, "student"), "id");
    const struct row row = row_parse(json);
    if (!json_object_get(outcomes, id))
        put(outcomes, id, json_object());
    put(json_object_get(outcomes, id), member_string(json, "problem"),
        outcome_to_json(row.status, row.score));
}

// The compiler's first complaint, without what differs between students who made the same slip: the
// place, the names in quotes, and the suggestion.
static char *normalise_compile_error(const json_t *json) {
    const char *error = strstr(member_string(json_object_get(json, "compile"), "log"), "error: ");
    const char *text = error ? error + strlen("error: ") : member_string(json, "message");
    AUTO_FREE char *line = xstrndup(text, strcspn(text, "\n"));
    AUTO_FREE char *anonymous = replace_all(line, member_string(json, "submission"), "");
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

char *row_failure_group(const json_t *json) {
    const char *verdict = member_string(json, "verdict");
    const json_t *deductions = json_object_get(json, "deductions");
    bool passes = equal(verdict, "AC");
    if (row_parse(json).status != ROW_GRADED || !*verdict ||
        (passes && !json_array_size(deductions)))
        return NULL;
    // Only a report in which a case failed has a "behaviour".
    const char *behaviour =
        member_string(json, json_object_get(json, "behaviour") ? "behaviour" : "message");
    AUTO_FREE char *compile_error = equal(verdict, "CE") ? normalise_compile_error(json) : NULL;
    struct digest digest = digest_begin();
    digest_string(&digest, member_string(json, "problem"));
    digest_string(&digest, verdict);
    digest_string(&digest, compile_error ? compile_error : behaviour);
    for (size_t i = 0; passes && i < json_array_size(deductions); i++)
        digest_string(&digest, member_string(json_array_get(deductions, i), "rule"));
    return xstrndup(digest_end(&digest).hex, GROUP_ID_LENGTH);
}
