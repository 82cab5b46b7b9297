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
    const json_t *about, *problems;
    json_t *students;          // [{"name", "id", "href", "total", "changes"}]
    struct class_stats *stats; // one a problem, each with an entry for every student
    json_int_t late;           // the students who are
};

struct class_page *class_page_begin(const json_t *about) {
    struct class_page *page = xmalloc(sizeof *page);
    const json_t *problems = json_object_get(about, "problems");
    *page =
        (struct class_page){.about = about,
                            .problems = problems,
                            .students = json_array(),
                            .stats = xcalloc(json_array_size(problems) + 1, sizeof *page->stats)};
    return page;
}

void class_page_add(struct class_page *page, const json_t *student) {
    json_t *label = student_label(student);
    json_object_set_new(label, "total", total_to_view(student));
    json_object_set(label, "changes", json_object_get(student, "changes"));
    json_array_append_new(page->students, label);
    bool is_late = false;
    for (size_t i = 0; i < json_array_size(page->problems); i++) {
        struct class_stats *stats = &page->stats[i];
        class_stats_add(stats, json_array_get(json_object_get(student, "rows"), i),
                        json_string_value(json_array_get(json_object_get(student, "groups"), i)),
                        label);
        is_late |= stats->entries[stats->count - 1].late;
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
            json_object_set_new(side, "label", student_label(side));
            json_object_set_new(side, "is_second", json_boolean(j));
        }
        json_array_append_new(shown, pair);
    }
    size_t more = json_array_size(pairs) - json_array_size(shown);
    return json_pack("{so so* ss}", "pairs", shown, "more",
                     more ? json_integer((json_int_t)more) : NULL, "note",
                     member_string(similar, "note"));
}

static json_t *overview_to_json(struct class_page *page, const json_t *extras) {
    json_int_t graded = 0, accepted = 0, missing = 0, open = 0;
    json_t *problems = json_array();
    for (size_t i = 0; i < json_array_size(page->problems); i++) {
        struct class_stats *stats = &page->stats[i];
        json_t *view = class_stats_to_json(stats, json_array_get(page->problems, i),
                                           member_string(extras, "separator"));
        const json_t *similar = json_array_get(json_object_get(extras, "similar"), i);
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
    json_t *overview =
        json_pack("{ss so sI sI sI sI sI sI sb}", "title", member_string(page->about, "title"),
                  "problems", problems, "students", (json_int_t)json_array_size(page->students),
                  "graded", graded, "accepted", accepted, "late", page->late, "missing", missing,
                  "open", open, "any_open", open > 0);
    json_object_set_new(overview, "any_todo",
                        json_boolean(json_array_size(json_object_get(extras, "todo"))));
    json_object_update_missing(overview, (json_t *)extras);
    return overview;
}

static json_t *student_to_json(const struct class_page *page, size_t index) {
    json_t *cells = json_array();
    for (size_t i = 0; i < json_array_size(page->problems); i++) {
        const struct student_result *entry = &page->stats[i].entries[index];
        const char *id = member_string(json_array_get(page->problems, i), "id");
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
    for (size_t i = 0; i < json_array_size(page->problems); i++)
        class_stats_free(&page->stats[i]);
    free(page->stats);
    json_decref(page->students);
    free(page);
}

void class_page_render(struct class_page *page, const json_t *extras, struct buffer *out) {
    const char *assignment = member_string(page->about, "title");
    AUTO_FREE char *title = xformat("%s%sClass report", assignment, *assignment ? ": " : "");
    AUTO_FREE char *style = xformat("%s%s", class_css, explanation_style());
    const struct page frame = {.title = title, .style = style, .script = class_js};
    json_auto_t *overview = overview_to_json(page, extras);
    page_open(&frame, out);
    template_fill(class_html, overview, out);
    for (size_t i = 0; i < json_array_size(page->students); i++) {
        json_auto_t *student = student_to_json(page, i);
        template_fill(class_row_html, student, out);
    }
    buffer_add(out, class_end_html);
    page_close(&frame, out);
}
