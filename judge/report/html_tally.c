#include "report/html_tally.h"

#include <math.h>

#include "report/cases.h"

enum {
    BINS = 11 // one for each tenth of the points, and one for full marks
};

// Completes "23 students ...".
static char *mistake_of(const json_t *row) {
    const json_t *explanation = json_object_get(row, "explanation");
    const char *named = json_get_string(explanation, "mistake");
    const char *growth = json_get_string(json_object_get(explanation, "timing"), "growth");
    if (*named)
        return xstrdup(named);
    return equal(growth, "exponential") ? xstrdup("took exponential time") : NULL;
}

static void count_group(struct tally *tally, const json_t *group) {
    const char *name = json_get_string(group, "name");
    if (!tally->groups)
        tally->groups = json_object();
    if (!json_object_get(tally->groups, name))
        json_object_set_new(tally->groups, name,
                            json_pack("{ss sf si}", "name", name, "points",
                                      json_get_number(group, "max_score"), "passed", 0));
    json_t *passed = json_object_get(json_object_get(tally->groups, name), "passed");
    if (verdict_in(group) == VERDICT_AC)
        json_integer_set(passed, json_integer_value(passed) + 1);
}

void tally_add(struct tally *tally, const json_t *row, json_t *student) {
    const char *hash = json_get_string(row, "source_sha256");
    bool is_open = equal(standing_of(row).tone, "open");
    *PUSH(tally->entries, tally->count) =
        (struct entry){.student = student,
                       .standing = standing_of(row),
                       .graded = row_is_graded(row),
                       .late = json_is_true(json_object_get(row, "late")),
                       .score = json_get_number(row, "score"),
                       .mistake = mistake_of(row),
                       .source_hash = *hash ? xstrdup(hash) : NULL,
                       .obstacle = is_open ? xstrdup(json_get_string(row, "message")) : NULL};
    const json_t *groups = json_object_get(row, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++)
        count_group(tally, json_array_get(groups, i));
}

void tally_free(struct tally *tally) {
    for (size_t i = 0; i < tally->count; i++) {
        free(tally->entries[i].mistake);
        free(tally->entries[i].source_hash);
        free(tally->entries[i].obstacle);
    }
    free(tally->entries);
    json_decref(tally->groups);
}

// Rounded, but 0 means nobody and 100 everybody.
static int percent(size_t part, size_t whole) {
    if (part == 0 || part == whole)
        return part ? 100 : 0;
    return (int)MAX(1, MIN(99, lround(100.0 * part / whole)));
}

// Entries that have a key in common. Standings, mistakes and identical files are all found so.
struct cluster {
    const char *key;
    struct entry **members;
    size_t count;
};

struct clusters {
    struct cluster *items; // the largest first
    size_t count;
};

static void clusters_free(struct clusters *clusters) {
    for (size_t i = 0; i < clusters->count; i++)
        free(clusters->items[i].members);
    free(clusters->items);
}

static int compare_clusters(const void *left, const void *right) {
    const struct cluster *a = left, *b = right;
    return a->count == b->count ? strcmp(a->key, b->key) : a->count > b->count ? -1 : 1;
}

static struct clusters cluster_by(struct tally *tally,
                                  const char *(*key_of)(const struct entry *)) {
    struct clusters clusters = {xcalloc(tally->count + 1, sizeof *clusters.items), 0};
    json_auto_t *places = json_object();
    for (size_t i = 0; i < tally->count; i++) {
        const char *key = key_of(&tally->entries[i]);
        if (!key)
            continue;
        if (!json_object_get(places, key))
            json_object_set_new(places, key, json_integer(clusters.count++));
        struct cluster *cluster = &clusters.items[(size_t)json_get_number(places, key)];
        cluster->key = key;
        *PUSH(cluster->members, cluster->count) = &tally->entries[i];
    }
    qsort(clusters.items, clusters.count, sizeof *clusters.items, compare_clusters);
    return clusters;
}

static const char *standing_key(const struct entry *entry) {
    return entry->standing.title;
}

static const char *mistake_key(const struct entry *entry) {
    return entry->mistake;
}

static const char *source_key(const struct entry *entry) {
    return entry->source_hash;
}

static json_t *cluster_to_json(const struct cluster *cluster, bool with_students) {
    json_t *students = json_array();
    for (size_t i = 0; with_students && i < cluster->count; i++)
        json_array_append(students, cluster->members[i]->student);
    return json_pack("{ss sI sb so so}", "key", cluster->key, "count", (json_int_t)cluster->count,
                     "several", cluster->count > 1, "standing",
                     standing_to_json(cluster->members[0]->standing), "students", students);
}

static json_t *standings_to_json(struct tally *tally) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(tally, standing_key);
    json_t *list = json_array();
    for (size_t i = 0; i < clusters.count; i++)
        json_array_append_new(list, cluster_to_json(&clusters.items[i], false));
    return list;
}

static json_t *mistakes_to_json(struct tally *tally) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(tally, mistake_key);
    json_t *list = json_array();
    for (size_t i = 0; i < clusters.count; i++) {
        json_t *mistake = cluster_to_json(&clusters.items[i], true);
        json_object_set_new(mistake, "width",
                            json_integer(percent(clusters.items[i].count, clusters.items->count)));
        json_array_append_new(list, mistake);
    }
    return list;
}

static json_t *twins_to_json(struct tally *tally) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(tally, source_key);
    json_t *list = json_array();
    for (size_t i = 0; i < clusters.count && clusters.items[i].count > 1; i++) {
        json_array_append_new(list, cluster_to_json(&clusters.items[i], true));
        for (size_t member = 0; member < clusters.items[i].count; member++)
            clusters.items[i].members[member]->has_twin = true;
    }
    return list;
}

static json_t *bins_to_json(const double *scores, size_t count, double max_score) {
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
                                        (json_int_t)bins[i], "height", percent(bins[i], tallest),
                                        "empty", !bins[i], "full", i == BINS - 1));
    return list;
}

static json_t *groups_to_json(const struct tally *tally, size_t graded) {
    json_t *list = json_array(), *group;
    const char *name;
    json_object_foreach(tally->groups, name, group) {
        size_t passed = (size_t)json_get_number(group, "passed");
        json_object_set_new(group, "percent", json_integer(percent(passed, graded)));
        json_array_append(list, group);
    }
    return list;
}

static int compare_scores(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Only of those who were graded: a missing file is not a zero.
static json_t *scores_to_json(const struct tally *tally, double max_score) {
    AUTO_FREE double *scores = xcalloc(tally->count + 1, sizeof *scores);
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < tally->count; i++)
        if (tally->entries[i].graded)
            sum += scores[count++] = tally->entries[i].score;
    if (!count)
        return json_null();
    qsort(scores, count, sizeof *scores, compare_scores);
    return json_pack(
        "{sI sf sf so so}", "count", (json_int_t)count, "mean", round(10 * sum / count) / 10,
        "median", (scores[(count - 1) / 2] + scores[count / 2]) / 2, "bins",
        bins_to_json(scores, count, max_score), "groups", groups_to_json(tally, count));
}

json_t *tally_to_json(struct tally *tally, const json_t *problem) {
    json_t *view = json_pack("{so so so so}", "standings", standings_to_json(tally), "scores",
                             scores_to_json(tally, json_get_number(problem, "max_score")),
                             "mistakes", mistakes_to_json(tally), "twins", twins_to_json(tally));
    json_object_update_new(view, json_deep_copy(problem));
    return view;
}
