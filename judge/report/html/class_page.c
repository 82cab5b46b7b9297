// The instructor's page. The table's rows are filled one at a time, so that a large class never
// stands in memory as JSON.
#include <math.h>

#include "base/csv.h"
#include "base/embed.h"
#include "base/template.h"
#include "report/html/html.h"
#include "report/report.h"

EMBED(class_html, "judge/report/html/templates/class.html");
EMBED(class_row_html, "judge/report/html/templates/class_row.html");
EMBED(class_end_html, "judge/report/html/templates/class_end.html");
EMBED(class_css, "judge/report/html/templates/class.css");
EMBED(class_js, "judge/report/html/templates/class.js");

// What the page keeps of one row.
struct student_result {
    json_t *student; // borrowed
    struct standing standing;
    bool graded, late, is_adjusted;
    bool has_twin; // another student handed in the same file; set by class_stats_to_json
    double score;
    json_t *deductions; // or NULL
    // Each is NULL if there is none.
    char *mistake, *source_hash, *group;
    char *obstacle; // why a file that was handed in has no grade
};

struct class_stats {
    struct student_result *entries; // in the order of class_stats_add
    size_t count;
    json_t *groups;   // name -> {"name", "points", "passed"}
    json_t *failures; // the id of a group of like failures -> how its first member failed
};

enum {
    BINS = 11, // one for each tenth of the points, and one for full marks
    MAX_CASES_SHOWN = 12,
};

// Completes "23 students ...".
static char *mistake_of(const struct row *row) {
    const char *named = member_string(row->explanation, "mistake");
    const char *growth = member_string(json_object_get(row->explanation, "timing"), "growth");
    if (*named)
        return xstrdup(named);
    const char *rule = member_string(json_array_get(row->deductions, 0), "rule");
    if (*rule && row->verdict == VERDICT_AC)
        return xformat("broke the rule %s", rule);
    return equal(growth, "exponential") ? xstrdup("took exponential time") : NULL;
}

static void count_group(struct class_stats *stats, const json_t *group) {
    const char *name = member_string(group, "name");
    if (!stats->groups)
        stats->groups = json_object();
    if (!json_object_get(stats->groups, name))
        json_object_set_new(stats->groups, name,
                            json_pack("{ss sf si}", "name", name, "points",
                                      member_number(group, "max_score"), "passed", 0));
    json_t *passed = json_object_get(json_object_get(stats->groups, name), "passed");
    if (verdict_in(group) == VERDICT_AC)
        json_integer_set(passed, json_integer_value(passed) + 1);
}

static json_t *failure_to_view(const struct row *row) {
    json_t *cases = json_array(), *item;
    size_t i;
    json_array_foreach(row->cases, i, item) {
        if (verdict_is_rejection(verdict_in(item)) && json_array_size(cases) < MAX_CASES_SHOWN)
            json_array_append(cases, item);
    }
    return json_pack("{sO* ss so so ss}", "deductions", row->deductions, "message", row->message,
                     "cases", cases, "explanation", explanation_to_html(row->explanation), "log",
                     row->verdict == VERDICT_CE ? row->compile_log : "");
}

// `group` is the id of the row's group of like failures, or NULL.
static void class_stats_add(struct class_stats *stats, const struct row *row, const char *group,
                            json_t *student) {
    if (!stats->failures)
        stats->failures = json_object();
    if (group && !json_object_get(stats->failures, group))
        json_object_set_new(stats->failures, group, failure_to_view(row));
    bool is_open = equal(standing_of(row).tone, "open");
    *PUSH(stats->entries, stats->count) = (struct student_result){
        .student = student,
        .standing = standing_of(row),
        .graded = row->status == ROW_GRADED,
        .late = row_is_late(row),
        .is_adjusted = row->changes,
        .deductions = json_incref(row->deductions),
        .group = group ? xstrdup(group) : NULL,
        .score = row->score,
        .mistake = mistake_of(row),
        .source_hash = *row->source_sha256 ? xstrdup(row->source_sha256) : NULL,
        .obstacle = is_open ? xstrdup(row->message) : NULL};
    for (size_t i = 0; i < json_array_size(row->groups); i++)
        count_group(stats, json_array_get(row->groups, i));
}

static void class_stats_free(struct class_stats *stats) {
    for (size_t i = 0; i < stats->count; i++) {
        free(stats->entries[i].mistake);
        free(stats->entries[i].group);
        json_decref(stats->entries[i].deductions);
        free(stats->entries[i].source_hash);
        free(stats->entries[i].obstacle);
    }
    free(stats->entries);
    json_decref(stats->groups);
    json_decref(stats->failures);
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
    struct student_result **members;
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
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->key, b->key);
}

static struct clusters cluster_by(struct class_stats *stats,
                                  const char *(*key_of)(const struct student_result *)) {
    struct clusters clusters = {xcalloc(stats->count + 1, sizeof *clusters.items), 0};
    json_auto_t *places = json_object();
    for (size_t i = 0; i < stats->count; i++) {
        const char *key = key_of(&stats->entries[i]);
        if (!key)
            continue;
        if (!json_object_get(places, key))
            json_object_set_new(places, key, json_integer(clusters.count++));
        struct cluster *cluster = &clusters.items[(size_t)member_number(places, key)];
        cluster->key = key;
        *PUSH(cluster->members, cluster->count) = &stats->entries[i];
    }
    qsort(clusters.items, clusters.count, sizeof *clusters.items, compare_clusters);
    return clusters;
}

static const char *standing_key(const struct student_result *entry) {
    return entry->standing.title;
}

static const char *mistake_key(const struct student_result *entry) {
    return entry->mistake;
}

static const char *source_key(const struct student_result *entry) {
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

static json_t *standings_to_json(struct class_stats *stats) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(stats, standing_key);
    json_t *list = json_array();
    for (size_t i = 0; i < clusters.count; i++)
        json_array_append_new(list, cluster_to_json(&clusters.items[i], false));
    return list;
}

static json_t *mistakes_to_json(struct class_stats *stats) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(stats, mistake_key);
    json_t *list = json_array();
    for (size_t i = 0; i < clusters.count; i++) {
        json_t *mistake = cluster_to_json(&clusters.items[i], true);
        json_object_set_new(mistake, "width",
                            json_integer(percent(clusters.items[i].count, clusters.items->count)));
        json_array_append_new(list, mistake);
    }
    return list;
}

static const char *group_key(const struct student_result *entry) {
    return entry->group;
}

// Its line of adjustments.csv waits for the points to add, and a comment.
static json_t *failures_to_json(struct class_stats *stats, const char *problem, char separator) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(stats, group_key);
    AUTO_BUFFER struct buffer cell = {0};
    sheet_add_plain_cell(&cell, problem);
    json_t *list = json_array();
    for (const struct cluster *cluster = clusters.items; cluster < clusters.items + clusters.count;
         cluster++) {
        AUTO_FREE char *student = xformat("group:%s", cluster->key);
        AUTO_FREE char *line = join(WORDS(student, cell.data, "", "POINTS", "", "", "COMMENT"),
                                    (char[]){separator, 0});
        json_t *failure = cluster_to_json(cluster, true);
        json_object_update(failure, json_object_get(stats->failures, cluster->key));
        json_object_update_new(failure, json_pack("{ss ss* sO}", "line", line, "mistake",
                                                  cluster->members[0]->mistake, "first",
                                                  cluster->members[0]->student));
        json_array_append_new(list, failure);
    }
    return list;
}

static json_t *twins_to_json(struct class_stats *stats) {
    AUTO(clusters_free) struct clusters clusters = cluster_by(stats, source_key);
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

static json_t *groups_to_json(const struct class_stats *stats, size_t graded) {
    json_t *list = json_array(), *group;
    const char *name;
    json_object_foreach(stats->groups, name, group) {
        size_t passed = (size_t)member_number(group, "passed");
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
static json_t *scores_to_json(const struct class_stats *stats, double max_score) {
    AUTO_FREE double *scores = xcalloc(stats->count + 1, sizeof *scores);
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < stats->count; i++)
        if (stats->entries[i].graded)
            sum += scores[count++] = stats->entries[i].score;
    if (!count)
        return json_null();
    qsort(scores, count, sizeof *scores, compare_scores);
    return json_pack(
        "{sI sf sf so so}", "count", (json_int_t)count, "mean", round(10 * sum / count) / 10,
        "median", (scores[(count - 1) / 2] + scores[count / 2]) / 2, "bins",
        bins_to_json(scores, count, max_score), "groups", groups_to_json(stats, count));
}

// The problem's part of the view for class.html. `separator` is that of adjustments.csv.
static json_t *class_stats_to_json(struct class_stats *stats, const struct outline_problem *problem,
                                   char separator) {
    return json_pack("{ss ss sf so so so so so}", "id", problem->id, "title", problem->title,
                     "max_score", problem->max_score, "failures",
                     failures_to_json(stats, problem->id, separator), "standings",
                     standings_to_json(stats), "scores", scores_to_json(stats, problem->max_score),
                     "mistakes", mistakes_to_json(stats), "twins", twins_to_json(stats));
}

struct class_page {
    const struct outline *outline;
    json_t *students;          // [{"name", "id", "href", "total", "changes"}]
    struct class_stats *stats; // one a problem, each with an entry for every student
    json_int_t late;           // the students who are
};

struct class_page *class_page_begin(const struct outline *outline) {
    struct class_page *page = xmalloc(sizeof *page);
    *page = (struct class_page){.outline = outline,
                                .students = json_array(),
                                .stats = xcalloc(outline->count + 1, sizeof *page->stats)};
    return page;
}

void class_page_add(struct class_page *page, const struct transcript *student) {
    json_t *label = student_label(student->id, student->name, student->href);
    put(label, "total", total_to_view(student));
    json_object_set(label, "changes", student->changes);
    json_array_append_new(page->students, label);
    bool is_late = false;
    for (size_t i = 0; i < page->outline->count; i++) {
        class_stats_add(&page->stats[i], &student->rows[i],
                        json_string_value(json_array_get(student->groups, i)), label);
        is_late |= row_is_late(&student->rows[i]);
    }
    page->late += is_late;
}

// Only the pairs that can be shown side by side.
static json_t *similar_to_view(const json_t *similar) {
    const json_t *pairs = json_object_get(similar, "pairs");
    json_t *shown = json_array();
    for (size_t i = 0; json_object_get(json_array_get(pairs, i), "sides"); i++) {
        json_t *pair = json_deep_copy(json_array_get(pairs, i));
        for (size_t j = 0; j < 2; j++) {
            json_t *side = json_array_get(json_object_get(pair, "sides"), j);
            json_object_set_new(
                side, "label",
                student_label(member_string(side, "id"), member_string(side, "name"), ""));
            json_object_set_new(side, "is_second", json_boolean(j));
        }
        json_array_append_new(shown, pair);
    }
    size_t more = json_array_size(pairs) - json_array_size(shown);
    return json_pack("{so so* ss}", "pairs", shown, "more",
                     more ? json_integer((json_int_t)more) : NULL, "note",
                     member_string(similar, "note"));
}

static json_t *overview_to_json(struct class_page *page, const struct class_notes *notes) {
    json_int_t graded = 0, accepted = 0, missing = 0, open = 0;
    json_t *problems = json_array();
    for (size_t i = 0; i < page->outline->count; i++) {
        struct class_stats *stats = &page->stats[i];
        json_t *view = class_stats_to_json(stats, &page->outline->problems[i], notes->separator);
        const json_t *similar = json_array_get(notes->similar, i);
        if (similar)
            json_object_set_new(view, "similar", similar_to_view(similar));
        json_array_append_new(problems, view);
        for (size_t j = 0; j < stats->count; j++) {
            const struct student_result *entry = &stats->entries[j];
            graded += entry->graded;
            accepted += equal(entry->standing.tone, "good");
            missing += equal(entry->standing.tone, "none");
            open += equal(entry->standing.tone, "open");
        }
    }
    json_t *overview = json_pack(
        "{ss so sI sI sI sI sI sI sb}", "title", page->outline->title, "problems", problems,
        "students", (json_int_t)json_array_size(page->students), "graded", graded, "accepted",
        accepted, "late", page->late, "missing", missing, "open", open, "any_open", open > 0);
    put(overview, "any_todo", json_boolean(json_array_size(notes->todo)));
    json_object_set(overview, "todo", notes->todo);
    json_object_set(overview, "warnings", notes->warnings);
    return overview;
}

static json_t *student_to_json(const struct class_page *page, size_t index) {
    json_t *cells = json_array();
    for (size_t i = 0; i < page->outline->count; i++) {
        const struct student_result *entry = &page->stats[i].entries[index];
        const char *id = page->outline->problems[i].id;
        json_array_append_new(
            cells, json_pack("{ss ss* so so* ss* sO* sb sb sb}", "problem", id, "obstacle",
                             entry->obstacle, "standing", standing_to_json(entry->standing),
                             "score", entry->graded ? json_real(entry->score) : NULL, "mistake",
                             entry->mistake, "deductions", entry->deductions, "is_adjusted",
                             entry->is_adjusted, "late", entry->late, "has_twin", entry->has_twin));
    }
    return json_pack("{sO so}", "student", json_array_get(page->students, index), "cells", cells);
}

void class_page_free(struct class_page *page) {
    for (size_t i = 0; i < page->outline->count; i++)
        class_stats_free(&page->stats[i]);
    free(page->stats);
    json_decref(page->students);
    free(page);
}

void class_page_render(struct class_page *page, const struct class_notes *notes,
                       struct buffer *out) {
    const char *assignment = page->outline->title;
    AUTO_FREE char *title = xformat("%s%sClass report", assignment, *assignment ? ": " : "");
    AUTO_FREE char *style = xformat("%s%s", class_css, explanation_style());
    const struct page frame = {.title = title, .style = style, .script = class_js};
    json_auto_t *overview = overview_to_json(page, notes);
    page_open(&frame, out);
    template_fill(class_html, overview, out);
    for (size_t i = 0; i < json_array_size(page->students); i++) {
        json_auto_t *student = student_to_json(page, i);
        template_fill(class_row_html, student, out);
    }
    buffer_add(out, class_end_html);
    page_close(&frame, out);
}
