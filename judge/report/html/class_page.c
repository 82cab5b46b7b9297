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

#define UNIT_GROUP "unit"
#define UNIT_PREFIX UNIT_GROUP "/"

// What the page keeps of one row.
struct student_result {
    struct standing standing;
    bool graded, late, is_adjusted;
    double score;
    // Each is NULL if there is none.
    json_t *deductions;
    const json_t *twins; // all who handed in this file
    char *mistake;
    char *obstacle; // why a file that was handed in has no grade
};

// Students who have something in common: a standing, a mistake, a way to fail, or a file.
struct cluster {
    char *key;
    json_t *view, *students; // the view holds the students
};

struct clusters {
    struct cluster *items;
    size_t count;
    json_t *places; // each key's index, until they are sorted
};

struct class_stats {
    struct student_result *entries; // in the order of class_stats_add
    size_t count;
    json_t *groups; // name -> {"name", "points", "passed"}
    json_t *tests;  // the same for each unit test, without points
    struct clusters standings, mistakes, failures, files;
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
        put(stats->groups, name,
            json_pack("{ss sf si}", "name", name, "points", member_number(group, "max_score"),
                      "passed", 0));
    json_t *passed = json_object_get(json_object_get(stats->groups, name), "passed");
    if (verdict_in(group) == VERDICT_AC)
        json_integer_set(passed, json_integer_value(passed) + 1);
}

static void count_test(struct class_stats *stats, const json_t *item) {
    const char *name = member_string(item, "name");
    if (!starts_with(name, UNIT_PREFIX))
        return;
    name += strlen(UNIT_PREFIX);
    if (!stats->tests)
        stats->tests = json_object();
    double passed = member_number(json_object_get(stats->tests, name), "passed");
    put(stats->tests, name,
        json_pack("{ss si}", "name", name, "passed",
                  (int)passed + (verdict_in(item) == VERDICT_AC)));
}

// Rounded, but 0 means nobody and 100 everybody.
static int percent(size_t part, size_t whole) {
    if (part == 0 || part == whole)
        return part ? 100 : 0;
    return (int)MAX(1, MIN(99, lround(100.0 * part / whole)));
}

// The first to join gives the cluster its standing.
static struct cluster *join_cluster(struct clusters *clusters, const char *key,
                                    const struct row *row, json_t *student) {
    if (!clusters->places)
        clusters->places = json_object();
    if (!json_object_get(clusters->places, key)) {
        put(clusters->places, key, json_integer((json_int_t)clusters->count));
        json_t *students = json_array();
        *PUSH(clusters->items, clusters->count) =
            (struct cluster){.key = xstrdup(key),
                             .students = students,
                             .view = json_pack("{ss so so sO}", "key", key, "standing",
                                               standing_to_json(standing_of(row)), "students",
                                               students, "first", student)};
    }
    struct cluster *cluster = &clusters->items[(size_t)member_number(clusters->places, key)];
    json_array_append(cluster->students, student);
    return cluster;
}

static int compare_clusters(const void *left, const void *right) {
    const struct cluster *a = left, *b = right;
    size_t a_size = json_array_size(a->students), b_size = json_array_size(b->students);
    if (a_size != b_size)
        return a_size > b_size ? -1 : 1;
    return strcmp(a->key, b->key);
}

// Those that have at least `min_size` students, the largest first.
static json_t *clusters_to_json(struct clusters *clusters, size_t min_size) {
    if (clusters->count)
        qsort(clusters->items, clusters->count, sizeof *clusters->items, compare_clusters);
    json_t *list = json_array();
    for (size_t i = 0; i < clusters->count; i++) {
        json_t *view = clusters->items[i].view;
        size_t size = json_array_size(clusters->items[i].students);
        put(view, "count", json_integer((json_int_t)size));
        put(view, "several", json_boolean(size > 1));
        put(view, "width", json_integer(percent(size, json_array_size(clusters->items->students))));
        if (size >= min_size)
            json_array_append(list, view);
    }
    return list;
}

static void clusters_free(struct clusters *clusters) {
    for (size_t i = 0; i < clusters->count; i++) {
        free(clusters->items[i].key);
        json_decref(clusters->items[i].view);
    }
    free(clusters->items);
    json_decref(clusters->places);
}

// Its line of adjustments.csv waits for the points to add, and a comment.
static void describe_failure(const struct cluster *cluster, const struct row *row,
                             const char *mistake, char separator) {
    json_t *cases = json_array(), *item;
    size_t i;
    json_array_foreach(row->cases, i, item) {
        if (verdict_is_rejection(verdict_in(item)) && json_array_size(cases) < MAX_CASES_SHOWN)
            json_array_append_new(cases, case_to_view(item));
    }
    AUTO_BUFFER struct buffer cell = {0};
    sheet_add_plain_cell(&cell, row->problem);
    AUTO_FREE char *student = xformat("group:%s", cluster->key);
    AUTO_FREE char *line =
        join(WORDS(student, cell.data, "", "POINTS", "", "", "COMMENT"), (char[]){separator, 0});
    json_object_update_new(cluster->view,
                           json_pack("{sO* so so so ss ss ss*}", "deductions", row->deductions,
                                     "markup", message_to_html(row->message), "cases", cases,
                                     "explanation", explanation_to_html(row->explanation), "log",
                                     row->verdict == VERDICT_CE ? row->compile_log : "", "line",
                                     line, "mistake", mistake));
}

// `group` is the id of the row's group of like failures, or NULL.
static void class_stats_add(struct class_stats *stats, const struct row *row, const char *group,
                            json_t *student, char separator) {
    struct student_result *entry = PUSH(stats->entries, stats->count);
    *entry = (struct student_result){.standing = standing_of(row),
                                     .graded = row->status == ROW_GRADED,
                                     .late = row_is_late(row),
                                     .is_adjusted = row->changes,
                                     .deductions = deductions_to_view(row),
                                     .score = row->score,
                                     .mistake = mistake_of(row)};
    if (equal(entry->standing.tone, "open"))
        entry->obstacle = xstrdup(row->message);
    join_cluster(&stats->standings, entry->standing.title, row, student);
    if (entry->mistake)
        join_cluster(&stats->mistakes, entry->mistake, row, student);
    if (*row->source_sha256)
        entry->twins = join_cluster(&stats->files, row->source_sha256, row, student)->students;
    const struct cluster *alike =
        group ? join_cluster(&stats->failures, group, row, student) : NULL;
    if (alike && json_array_size(alike->students) == 1)
        describe_failure(alike, row, entry->mistake, separator);
    for (size_t i = 0; i < json_array_size(row->groups); i++)
        count_group(stats, json_array_get(row->groups, i));
    for (size_t i = 0; i < json_array_size(row->cases); i++)
        count_test(stats, json_array_get(row->cases, i));
}

static void class_stats_free(struct class_stats *stats) {
    for (size_t i = 0; i < stats->count; i++) {
        free(stats->entries[i].mistake);
        json_decref(stats->entries[i].deductions);
        free(stats->entries[i].obstacle);
    }
    free(stats->entries);
    json_decref(stats->groups);
    json_decref(stats->tests);
    clusters_free(&stats->standings);
    clusters_free(&stats->mistakes);
    clusters_free(&stats->failures);
    clusters_free(&stats->files);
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

static json_t *rates_to_json(json_t *counts, size_t graded) {
    json_t *list = json_array(), *group;
    const char *name;
    json_object_foreach(counts, name, group) {
        size_t passed = (size_t)member_number(group, "passed");
        put(group, "percent", json_integer(percent(passed, graded)));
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
    json_t *unit = json_object_get(stats->groups, UNIT_GROUP);
    if (unit)
        put(unit, "tests", rates_to_json(stats->tests, count));
    qsort(scores, count, sizeof *scores, compare_scores);
    return json_pack(
        "{sI sf sf so so}", "count", (json_int_t)count, "mean", round(10 * sum / count) / 10,
        "median", (scores[(count - 1) / 2] + scores[count / 2]) / 2, "bins",
        bins_to_json(scores, count, max_score), "groups", rates_to_json(stats->groups, count));
}

// The problem's part of the view for class.html.
static json_t *class_stats_to_json(struct class_stats *stats,
                                   const struct outline_problem *problem) {
    return json_pack(
        "{ss ss sf so so so so so}", "id", problem->id, "title", problem->title, "max_score",
        problem->max_score, "failures", clusters_to_json(&stats->failures, 1), "standings",
        clusters_to_json(&stats->standings, 1), "scores", scores_to_json(stats, problem->max_score),
        "mistakes", clusters_to_json(&stats->mistakes, 1), "twins",
        clusters_to_json(&stats->files, 2));
}

struct class_page {
    const struct outline *outline;
    char separator;
    json_t *students;          // [{"name", "id", "href", "total", "changes"}]
    struct class_stats *stats; // one a problem, each with an entry for every student
    json_int_t late;           // the students who are
};

struct class_page *class_page_begin(const struct outline *outline, char separator) {
    struct class_page *page = xmalloc(sizeof *page);
    *page = (struct class_page){.outline = outline,
                                .separator = separator,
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
                        json_string_value(json_array_get(student->groups, i)), label,
                        page->separator);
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
            put(side, "label",
                student_label(member_string(side, "id"), member_string(side, "name"), ""));
            put(side, "is_second", json_boolean(j));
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
        json_t *view = class_stats_to_json(stats, &page->outline->problems[i]);
        const json_t *similar = json_array_get(notes->similar, i);
        if (similar)
            put(view, "similar", similar_to_view(similar));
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
            cells,
            json_pack("{ss ss* so so* ss* sO* sb sb sb}", "problem", id, "obstacle",
                      entry->obstacle, "standing", standing_to_json(entry->standing), "score",
                      entry->graded ? json_real(entry->score) : NULL, "mistake", entry->mistake,
                      "deductions", entry->deductions, "is_adjusted", entry->is_adjusted, "late",
                      entry->late, "has_twin", json_array_size(entry->twins) > 1));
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
