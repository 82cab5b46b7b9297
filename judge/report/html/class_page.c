// The instructor's page. The table's rows are filled one at a time, so that a large class never
// stands in memory as JSON.
#include "base/embed.h"
#include "base/template.h"
#include "report/html/class_stats.h"
#include "report/html/html.h"

EMBED(class_html, "judge/report/html/templates/class.html");
EMBED(class_row_html, "judge/report/html/templates/class_row.html");
EMBED(class_end_html, "judge/report/html/templates/class_end.html");
EMBED(class_css, "judge/report/html/templates/class.css");
EMBED(class_js, "judge/report/html/templates/class.js");

struct class_page {
    json_t *problems;
    json_t *students;          // [{"name", "id", "href", "total"}]
    struct class_stats *stats; // one a problem, each with an entry for every student
};

struct class_page *class_page_begin(const json_t *problems) {
    struct class_page *page = xmalloc(sizeof *page);
    *page = (struct class_page){json_deep_copy(problems), json_array(),
                                xcalloc(json_array_size(problems) + 1, sizeof *page->stats)};
    return page;
}

void class_page_add(struct class_page *page, const json_t *rows, const char *feedback_href) {
    const char *id = member_string(json_object_get(json_array_get(rows, 0), "student"), "id");
    const char *name = student_name(rows);
    json_t *student =
        json_pack("{ss ss* so* so}", "name", name, "id", equal(id, name) ? NULL : id, "href",
                  string_to_json(feedback_href), "total", total_to_json(rows));
    json_array_append_new(page->students, student);
    for (size_t i = 0; i < json_array_size(page->problems); i++)
        class_stats_add(&page->stats[i], json_array_get(rows, i), student);
}

static json_t *overview_to_json(struct class_page *page) {
    json_int_t graded = 0, accepted = 0, late = 0, missing = 0, open = 0;
    json_t *problems = json_array();
    for (size_t i = 0; i < json_array_size(page->problems); i++) {
        struct class_stats *stats = &page->stats[i];
        json_array_append_new(problems,
                              class_stats_to_json(stats, json_array_get(page->problems, i)));
        for (size_t j = 0; j < stats->count; j++) {
            const struct student_result *entry = &stats->entries[j];
            graded += entry->graded;
            late += entry->late;
            accepted += equal(entry->standing.tone, "good");
            missing += equal(entry->standing.tone, "none");
            open += equal(entry->standing.tone, "open");
        }
    }
    return json_pack("{so sI sI sI sI sI sI sb}", "problems", problems, "students",
                     (json_int_t)json_array_size(page->students), "graded", graded, "accepted",
                     accepted, "late", late, "missing", missing, "open", open, "any_open",
                     open > 0);
}

static json_t *student_to_json(const struct class_page *page, size_t index) {
    json_t *cells = json_array();
    for (size_t i = 0; i < json_array_size(page->problems); i++) {
        const struct student_result *entry = &page->stats[i].entries[index];
        const char *id = member_string(json_array_get(page->problems, i), "id");
        json_array_append_new(
            cells, json_pack("{ss ss* so so* ss* sb sb}", "problem", id, "obstacle",
                             entry->obstacle, "standing", standing_to_json(entry->standing),
                             "score", entry->graded ? json_real(entry->score) : NULL, "mistake",
                             entry->mistake, "late", entry->late, "has_twin", entry->has_twin));
    }
    return json_pack("{sO so}", "student", json_array_get(page->students, index), "cells", cells);
}

static void class_page_free(struct class_page *page) {
    for (size_t i = 0; i < json_array_size(page->problems); i++)
        class_stats_free(&page->stats[i]);
    free(page->stats);
    json_decref(page->problems);
    json_decref(page->students);
    free(page);
}

void class_page_finish(struct class_page *page, struct buffer *out) {
    const struct page frame = {"Class report", class_css, class_js};
    json_auto_t *overview = overview_to_json(page);
    page_open(&frame, out);
    template_fill(class_html, overview, out);
    for (size_t i = 0; i < json_array_size(page->students); i++) {
        json_auto_t *student = student_to_json(page, i);
        template_fill(class_row_html, student, out);
    }
    buffer_add(out, class_end_html);
    page_close(&frame, out);
    class_page_free(page);
}
