// The instructor's page. It keeps of each student only what their row of the table shows.
#include "base/embed.h"
#include "base/template.h"
#include "report/html/class.h"
#include "report/html/work_page.h"

EMBED(class_html, "judge/report/html/templates/class.html");
EMBED(class_css, "judge/report/html/templates/class.css");
EMBED(class_js, "judge/report/html/templates/class.js");

struct class_page {
    const struct outline *outline;
    json_t *students;                           // by id, as class.h has them
    struct class_problem **problems;            // as in the outline
    json_int_t graded, accepted, missing, held; // rows
    json_int_t late;                            // students
};

struct class_page *class_page_begin(const struct outline *outline) {
    struct class_page *page = xmalloc(sizeof *page);
    *page = (struct class_page){.outline = outline,
                                .students = json_object(),
                                .problems =
                                    xcalloc(outline->count + 1, sizeof(struct class_problem *))};
    for (size_t i = 0; i < outline->count; i++)
        page->problems[i] = class_problem_begin(&outline->problems[i]);
    return page;
}

void class_page_free(struct class_page *page) {
    for (size_t i = 0; i < page->outline->count; i++)
        class_problem_free(page->problems[i]);
    free(page->problems);
    json_decref(page->students);
    free(page);
}

static json_t *marks_to_view(const struct hand_mark *marks, size_t count) {
    json_t *list = count ? json_array() : NULL;
    for (const struct hand_mark *mark = marks; mark && mark < marks + count; mark++)
        json_array_append_new(list, json_pack("{ss so so*}", "name", mark->name, "max_score",
                                              score_to_json(mark->max_score), "score",
                                              mark->is_given ? score_to_json(mark->score) : NULL));
    return list;
}

void class_page_add(struct class_page *page, const struct transcript *student) {
    json_t *label = student_label(student->id, student->name, student->href), *cells = json_array();
    json_int_t missing = 0;
    bool is_late = false, has_files = false;
    for (size_t i = 0; i < page->outline->count; i++) {
        const struct row *row = &student->rows[i];
        json_array_append_new(cells, class_problem_add(page->problems[i], student, i, label));
        page->graded += row->status == ROW_GRADED;
        page->accepted += equal(standing_of(row).tone, "good");
        // A score for the whole assignment settles a row, and leaves its status as it was.
        page->held += row_is_held(row) && !student->has_total;
        missing += row->status == ROW_MISSING;
        is_late |= row_is_late(row);
        has_files |= row->judged.status != ROW_MISSING;
    }
    page->missing += missing;
    page->late += is_late;
    AUTO_FREE char *files = work_href(student->href, NULL);
    if (has_files || json_array_size(student->handins))
        put(label, "files", json_string(files));
    json_t *view =
        json_pack("{so so sO*}", "student", label, "cells", cells, "changes", student->changes);
    put(view, "marks", marks_to_view(student->marks, student->mark_count));
    put(view, "awaits_marks", student->awaits_marks ? json_true() : NULL);
    if (student->has_total)
        put(view, "total",
            json_pack("{so so so*}", "score", score_to_json(student->score), "max_score",
                      score_to_json(student->max_score), "missing",
                      missing ? json_integer(missing) : NULL));
    put(page->students, student->id, view);
}

static json_t *page_to_view(struct class_page *page, const struct class_notes *notes) {
    json_t *problems = json_array(), *rows = json_array(), *row;
    for (size_t i = 0; i < page->outline->count; i++) {
        json_t *view = class_problem_to_view(page->problems[i], notes->group_lines);
        const json_t *similar = json_array_get(notes->similar, i);
        if (similar)
            put(view, "similar", similar_to_view(similar, page->students));
        json_array_append_new(problems, view);
    }
    const char *id;
    json_object_foreach(page->students, id, row) {
        json_array_append(rows, row);
    }
    json_t *figures =
        json_pack("{sI sI sI sI sI sI sb}", "students", (json_int_t)json_array_size(rows), "graded",
                  page->graded, "accepted", page->accepted, "late", page->late, "missing",
                  page->missing, "held", page->held, "any_held", page->held > 0);
    json_t *view = json_pack("{ss so so so so sb sO*}", "title", page->outline->title, "problems",
                             problems, "rows", rows, "figures", figures, "todo",
                             todo_to_view(notes->todo, page->students), "any_todo",
                             json_array_size(notes->todo) > 0, "warnings", notes->warnings);
    put(view, "marks", marks_to_view(page->outline->marks, page->outline->mark_count));
    return view;
}

void class_page_render(struct class_page *page, const struct class_notes *notes,
                       struct buffer *out) {
    const char *assignment = page->outline->title;
    AUTO_FREE char *title = xformat("%s%sClass report", assignment, *assignment ? ": " : "");
    AUTO_FREE char *style = xformat("%s%s", class_css, explanation_style());
    const struct page frame = {.title = title, .style = style, .script = class_js};
    json_auto_t *view = page_to_view(page, notes);
    page_open(&frame, out);
    template_fill(class_html, view, out);
    page_close(&frame, out);
}
