#include <math.h>

#include "report/html/class.h"
#include "report/report.h"

#define UNIT_GROUP "unit"
#define UNIT_PREFIX UNIT_GROUP "/"
#define BINS 11 // one for each tenth of the points, and one for full marks

// `item` is a group or a case. Returns its tally.
static json_t *count_pass(json_t **tallies, const char *name, const json_t *item) {
    if (!*tallies)
        *tallies = json_object();
    if (!json_object_get(*tallies, name))
        put(*tallies, name, json_pack("{ss si}", "name", name, "passed", 0));
    json_t *tally = json_object_get(*tallies, name), *passed = json_object_get(tally, "passed");
    json_integer_set(passed, json_integer_value(passed) + (verdict_in(item) == VERDICT_AC));
    return tally;
}

void class_scores_add(struct class_scores *scores, const struct row *row) {
    // A missing file is not a zero.
    if (row->status == ROW_GRADED)
        *PUSH(scores->scores, scores->count) = row->score;
    if (row->judged.status != ROW_GRADED)
        return;
    scores->judged++;
    const json_t *item;
    size_t i;
    json_array_foreach(row->groups, i, item) {
        put(count_pass(&scores->groups, member_string(item, "name"), item), "points",
            score_to_json(member_number(item, "max_score")));
    }
    json_array_foreach(row->cases, i, item) {
        const char *name = member_string(item, "name");
        if (starts_with(name, UNIT_PREFIX))
            count_pass(&scores->tests, name + strlen(UNIT_PREFIX), item);
    }
}

static json_t *bins_to_view(const double *scores, size_t count, double max_score) {
    size_t bins[BINS] = {0}, tallest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t bin =
            scores[i] >= max_score ? BINS - 1 : (size_t)(10 * MAX(scores[i], 0) / max_score);
        bins[bin]++;
        tallest = MAX(tallest, bins[bin]);
    }
    json_t *list = json_array();
    for (int i = 0; i < BINS; i++)
        json_array_append_new(list,
                              json_pack("{si sI si sb sb}", "from", 10 * i, "count",
                                        (json_int_t)bins[i], "height", percent_of(bins[i], tallest),
                                        "empty", !bins[i], "full", i == BINS - 1));
    return list;
}

static json_t *rates_to_view(json_t *tallies, size_t judged) {
    json_t *list = json_array(), *tally;
    const char *name;
    json_object_foreach(tallies, name, tally) {
        size_t passed = (size_t)member_number(tally, "passed");
        put(tally, "percent", json_integer(percent_of(passed, judged)));
        json_array_append(list, tally);
    }
    return list;
}

static int compare_scores(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

json_t *class_scores_to_view(struct class_scores *scores, double max_score) {
    double *all = scores->scores, sum = 0;
    size_t count = scores->count;
    if (!count)
        return json_null();
    for (size_t i = 0; i < count; i++)
        sum += all[i];
    qsort(all, count, sizeof *all, compare_scores);
    json_t *unit = json_object_get(scores->groups, UNIT_GROUP);
    if (unit)
        put(unit, "tests", rates_to_view(scores->tests, scores->judged));
    return json_pack("{sI sI sf so so so}", "count", (json_int_t)count, "judged",
                     (json_int_t)scores->judged, "mean", round(10 * sum / count) / 10, "median",
                     score_to_json((all[(count - 1) / 2] + all[count / 2]) / 2), "bins",
                     bins_to_view(all, count, max_score), "groups",
                     rates_to_view(scores->groups, scores->judged));
}

void class_scores_free(struct class_scores *scores) {
    free(scores->scores);
    json_decref(scores->groups);
    json_decref(scores->tests);
}
