#include "base/digest.h"
#include "report/html/class.h"
#include "report/mistakes.h"
#include "report/report.h"

#define MAX_CASES_SHOWN 12

struct class_problem {
    const struct outline_problem *problem;
    struct class_scores scores;
    json_t *standings, *mistakes, *failures, *files; // cohorts
};

struct class_problem *class_problem_begin(const struct outline_problem *problem) {
    struct class_problem *stats = xmalloc(sizeof *stats);
    *stats = (struct class_problem){.problem = problem,
                                    .standings = json_object(),
                                    .mistakes = json_object(),
                                    .failures = json_object(),
                                    .files = json_object()};
    return stats;
}

void class_problem_free(struct class_problem *stats) {
    class_scores_free(&stats->scores);
    json_decref(stats->standings);
    json_decref(stats->mistakes);
    json_decref(stats->failures);
    json_decref(stats->files);
    free(stats);
}

// A group is shown by its first member.
static void describe_failure(json_t *failure, const struct row *row) {
    json_t *cases = json_array(), *item;
    size_t i;
    json_array_foreach(row->cases, i, item) {
        if (verdict_is_rejection(verdict_in(item)) && json_array_size(cases) < MAX_CASES_SHOWN)
            json_array_append_new(cases, case_to_view(item));
    }
    json_object_update_new(
        failure, json_pack("{sO* so* so so ss s{}}", "deductions", row->deductions, "markup",
                           row->verdict == VERDICT_AC ? NULL : message_to_html(row->message),
                           "cases", cases, "explanation", explanation_to_html(row->explanation),
                           "log", row->verdict == VERDICT_CE ? row->compile_log : "", "mistakes"));
}

// Programs that behave alike may do so for different reasons. A group's title has the mistakes that
// all its members made, and each of the others is listed with its count.
static void title_failure(json_t *failure) {
    json_auto_t *mistakes = cohorts_to_view(json_object_get(failure, "mistakes"), 1);
    json_auto_t *common = json_array();
    json_t *others = json_array(), *mistake;
    size_t i;
    json_array_foreach(mistakes, i, mistake) {
        if (member_number(mistake, "count") == member_number(failure, "count"))
            json_array_append(common, json_object_get(mistake, "key"));
        else
            json_array_append(others, mistake);
    }
    AUTO_FREE char *title = mistakes_joined(common);
    put(failure, "title", json_string(title));
    put(failure, "others", others);
}

static void join_mistakes(json_t *cohorts, const json_t *mistakes, const struct row *row,
                          json_t *label) {
    for (size_t i = 0; i < json_array_size(mistakes); i++)
        cohorts_join(cohorts, json_string_value(json_array_get(mistakes, i)), row, label);
}

// Two projects are the same only if all their files are, under whatever names.
static struct hash fingerprint_of(const struct row *row, const json_t *listing) {
    AUTO_STRINGS struct strings texts = {0};
    for (size_t i = 0; i < json_array_size(listing); i++)
        strings_add(&texts, member_string(json_array_get(listing, i), "text"));
    strings_sort(&texts);
    struct digest digest = digest_begin();
    digest_string(&digest, row->source_sha256);
    for (size_t i = 0; i < texts.count; i++)
        digest_string(&digest, texts.items[i]);
    return digest_end(&digest);
}

// The cell says what each broken rule cost, in place of the mistake's words.
static json_t *row_to_cell(const struct row *row) {
    json_auto_t *unruled = json_pack("{sO*}", "explanation", row->explanation);
    bool is_judged = row->judged.status == ROW_GRADED;
    json_t *cell = json_pack("{ss}", "problem", row->problem);
    put(cell, "score", row->status == ROW_GRADED ? score_to_json(row->score) : NULL);
    put(cell, "obstacle", row_is_held(row) ? json_string(row->message) : NULL);
    put(cell, "mistakes", is_judged ? mistakes_of(unruled) : NULL);
    put(cell, "late", row_is_late(row) ? json_true() : NULL);
    put(cell, "is_adjusted", row->changes ? json_true() : NULL);
    put(cell, "candidates", json_incref(row->candidates));
    json_t *costs = is_judged && row->deductions ? json_array() : NULL;
    for (size_t i = 0; costs && i < json_array_size(row->deductions); i++) {
        const json_t *item = json_array_get(row->deductions, i);
        json_array_append_new(costs, json_pack("{ss sf}", "rule", member_string(item, "rule"),
                                               "cost", member_number(item, "points")));
    }
    put(cell, "deductions", costs);
    return cell;
}

json_t *class_problem_add(struct class_problem *stats, const struct transcript *student,
                          size_t index, json_t *label) {
    json_auto_t *report = report_on_one_scale(&student->rows[index]);
    const struct row scaled = row_parse(report), *row = &scaled;
    json_t *cell = row_to_cell(row);
    class_scores_add(&stats->scores, row);
    json_t *alike = cohorts_join(stats->standings, standing_of(row).title, row, label);
    json_object_set(cell, "standing", json_object_get(alike, "standing"));
    if (*row->source_sha256) {
        const struct hash key = fingerprint_of(row, json_array_get(student->listings, index));
        json_object_set(cell, "twins", cohorts_join(stats->files, key.hex, row, label));
    }
    // A result that is held may be no mistake of the student's.
    if (row->judged.status != ROW_GRADED)
        return cell;
    json_auto_t *mistakes = mistakes_of(row->json);
    join_mistakes(stats->mistakes, mistakes, row, label);
    const char *group = json_string_value(json_array_get(student->groups, index));
    if (!group)
        return cell;
    json_t *failure = cohorts_join(stats->failures, group, row, label);
    if (!json_object_get(failure, "mistakes"))
        describe_failure(failure, row);
    join_mistakes(json_object_get(failure, "mistakes"), mistakes, row, label);
    return cell;
}

json_t *class_problem_to_view(struct class_problem *stats, const json_t *group_lines) {
    const struct outline_problem *problem = stats->problem;
    json_t *failures = list_fold(cohorts_to_view(stats->failures, 1));
    for (size_t i = 0; i < json_array_size(failures); i++) {
        json_t *failure = json_array_get(failures, i);
        title_failure(failure);
        json_object_set(failure, "line",
                        json_object_get(group_lines, member_string(failure, "key")));
    }
    return json_pack("{ss ss sf so so so so so}", "id", problem->id, "title", problem->title,
                     "max_score", problem->max_score, "failures", failures, "standings",
                     cohorts_to_view(stats->standings, 1), "scores",
                     class_scores_to_view(&stats->scores, problem->max_score), "mistakes",
                     list_fold(cohorts_to_view(stats->mistakes, 1)), "twins",
                     list_fold(cohorts_to_view(stats->files, 2)));
}
