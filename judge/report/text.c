#include "report/text.h"

#include "evaluate/verdict.h"
#include "report/cases.h"
#include "report/pen.h"

enum {
    LOG_LINES = 16,
    WARNING_LINES = 5,
    DEBUG_LINES = 5,
    WIDEST_PAIR = 76
};

static enum ink ink_of(enum verdict verdict) {
    return verdict == VERDICT_AC ? INK_GOOD : verdict == VERDICT_SKIPPED ? INK_FAINT : INK_BAD;
}

static char *spell(const json_t *value) {
    struct text text = {0};
    json_add_line(&text, value);
    return text_take(&text);
}

const char *path_label_at(const json_t *explanation, size_t row, size_t col) {
    const json_t *path = json_object_get(explanation, "path");
    for (size_t i = 0; i < json_array_size(path); i++) {
        const json_t *cell = json_array_get(path, i);
        if (json_integer_value(json_array_get(cell, 0)) == (json_int_t)row &&
            json_integer_value(json_array_get(cell, 1)) == (json_int_t)col)
            return json_string_value(
                json_array_get(json_object_get(explanation, "path_labels"), i));
    }
    return NULL;
}

static int widest(const json_t *value) {
    AUTO_FREE char *spelling = json_is_integer(value) ? spell(value) : NULL;
    int width = (int)(spelling ? strlen(spelling) : json_string_length(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        int item = widest(json_array_get(value, i));
        width = MAX(width, item);
    }
    return width;
}

static void draw_cells(const struct pen *pen, const json_t *grid, size_t row, const json_t *marks) {
    const json_t *cells = json_array_get(grid, row);
    int width = widest(grid);
    for (size_t col = 0; col < json_array_size(cells); col++) {
        long long cell = json_integer_value(json_array_get(cells, col));
        if (path_label_at(marks, row, col))
            pen_write(pen, INK_MARK, "[%*lld]", width, cell);
        else
            pen_write(pen, INK_PLAIN, " %*lld ", width, cell);
    }
}

static void draw_labels(const struct pen *pen, size_t row, size_t cols, const json_t *marks) {
    int width = widest(json_object_get(marks, "path_labels"));
    for (size_t col = 0; col < cols; col++) {
        const char *label = path_label_at(marks, row, col);
        pen_write(pen, label ? INK_MARK : INK_FAINT, " %*s", width, label ? label : ".");
    }
}

// The path's labels go in a second grid: beside the first if both fit, or else below it.
static void draw_grid(const struct pen *pen, const char *name, const json_t *grid,
                      const json_t *marks) {
    size_t rows = json_array_size(grid), cols = json_array_size(json_array_get(grid, 0));
    const char *caption = json_get_string(marks, "path_caption");
    AUTO_FREE char *title = xformat("%s%s", name, *caption ? ", [best path]" : "");
    int grid_width = (int)cols * (widest(grid) + 2), left = MAX(grid_width, (int)strlen(title)) + 3;
    int label_width = widest(json_object_get(marks, "path_labels")) + 1;
    bool beside = *caption && left + (int)cols * label_width <= WIDEST_PAIR;
    pen_write(pen, INK_FAINT, "  %-*s %s", beside ? left : 0, title, beside ? caption : "");
    pen_newline(pen);
    for (size_t row = 0; row < rows; row++) {
        pen_write(pen, INK_PLAIN, "  ");
        draw_cells(pen, grid, row, marks);
        if (beside) {
            pen_write(pen, INK_PLAIN, "%*s", left - grid_width, "");
            draw_labels(pen, row, cols, marks);
        }
        pen_newline(pen);
    }
    for (size_t row = 0; *caption && !beside && row <= rows; row++) {
        pen_write(pen, INK_FAINT, row ? " " : "  %s", caption);
        if (row)
            draw_labels(pen, row - 1, cols, marks);
        pen_newline(pen);
    }
}

static void write_input(const struct pen *pen, const json_t *explanation) {
    const json_t *marks = explanation, *value;
    const char *name;
    json_object_foreach(json_object_get(explanation, "input"), name, value) {
        size_t cols = json_array_size(json_array_get(value, 0));
        if (cols && cols * (widest(value) + 2) <= WIDEST_PAIR) {
            draw_grid(pen, name, value, marks);
        } else if (json_is_array(value)) {
            AUTO_FREE char *label = xformat("  %s =", name);
            AUTO_FREE char *spelling = spell(value);
            pen_paragraph(pen, label, spelling);
        } else {
            AUTO_FREE char *spelling = spell(value);
            pen_write(pen, INK_PLAIN, "  %s = %s", name, spelling);
            pen_newline(pen);
        }
        if (cols)
            marks = NULL; // the path is through the first grid
    }
}

static void write_counterexample(const struct pen *pen, const json_t *explanation) {
    const char *description = json_get_string(explanation, "description");
    const json_t *got = json_object_get(explanation, "got");
    pen_newline(pen);
    if (*description)
        pen_paragraph(pen, "It fails on this large input:", description);
    else
        pen_paragraph(pen, "It fails on this input:", "");
    write_input(pen, explanation);
    AUTO_FREE char *expected = spell(json_object_get(explanation, "expected"));
    AUTO_FREE char *answer = got ? spell(got) : NULL;
    pen_write(pen, INK_PLAIN, "  expected ");
    pen_write(pen, INK_GOOD, "%s", expected);
    pen_write(pen, INK_PLAIN, got ? ", got " : ", but it crashed");
    if (got)
        pen_write(pen, INK_BAD, "%s", answer);
    pen_newline(pen);
}

static void write_fault(const struct pen *pen, const json_t *fault) {
    int line = (int)json_get_number(fault, "line");
    AUTO_FREE char *label = line ? xformat("Line %d:", line) : xstrdup("Fault:");
    AUTO_FREE char *sentence =
        xformat("%s: %s", json_get_string(fault, "kind"), json_get_string(fault, "detail"));
    pen_newline(pen);
    pen_paragraph(pen, label, sentence);
    pen_quote(pen, json_get_string(fault, "source"), 1);
}

static void write_quoted(const struct pen *pen, const char *title, const char *log, size_t lines) {
    if (!*log)
        return;
    pen_newline(pen);
    pen_paragraph(pen, title, "");
    pen_quote(pen, log, lines);
}

static void write_timings(const struct pen *pen, const json_t *timings) {
    for (size_t i = 0; i < json_array_size(timings); i++) {
        const json_t *timing = json_array_get(timings, i);
        pen_write(pen, INK_PLAIN, "  %14s %8.1f ms", json_get_string(timing, "size"),
                  json_get_number(timing, "time_ms"));
        pen_newline(pen);
    }
}

void render_explanation(const json_t *explanation, bool colour, struct text *out) {
    const struct pen pen = {out, colour};
    if (json_object_get(explanation, "expected"))
        write_counterexample(&pen, explanation);
    if (json_object_get(explanation, "fault"))
        write_fault(&pen, json_object_get(explanation, "fault"));
    if (json_object_get(explanation, "hint")) {
        pen_newline(&pen);
        pen_paragraph(&pen, "Hint:", json_get_string(explanation, "hint"));
    }
    write_timings(&pen, json_object_get(json_object_get(explanation, "timing"), "measured"));
    write_quoted(&pen,
                 "What it printed on that input:", json_get_string(explanation, "debug_output"),
                 DEBUG_LINES);
}

void render_headline(const json_t *report, bool colour, struct text *out) {
    const struct pen pen = {out, colour};
    enum verdict verdict = verdict_in(report);
    pen_write(&pen, ink_of(verdict), "%s (%s)", verdict_title(verdict), verdict_id(verdict));
    if (verdict != VERDICT_JE)
        pen_write(&pen, INK_BOLD, "  %.0f/%.0f", json_get_number(report, "score"),
                  json_get_number(report, "max_score"));
    pen_write(&pen, INK_FAINT, "  %s on problem %s", json_get_string(report, "submission"),
              json_get_string(report, "problem"));
    pen_newline(&pen);
}

static void write_groups(const struct pen *pen, const json_t *groups) {
    int width = 0;
    for (size_t i = 0; i < json_array_size(groups); i++)
        width = MAX(width, (int)strlen(json_get_string(json_array_get(groups, i), "name")));
    pen_newline(pen);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const char *id = json_get_string(group, "verdict");
        double points = json_get_number(group, "max_score");
        pen_write(pen, INK_PLAIN, "  %-*s  ", width, json_get_string(group, "name"));
        pen_write(pen, ink_of(verdict_from_id(id)), "%-*s", points > 0 ? 3 : 0, id);
        if (points > 0)
            pen_write(pen, INK_PLAIN, " %3.0f/%.0f", json_get_number(group, "score"), points);
        pen_newline(pen);
    }
}

void render_text(const json_t *report, bool colour, struct text *out) {
    const struct pen pen = {out, colour};
    const json_t *explanation = json_object_get(report, "explanation");
    const json_t *notes = json_object_get(report, "notes");
    bool ran = json_array_size(json_object_get(report, "cases"));
    render_headline(report, colour, out);
    pen_paragraph(&pen, "", json_get_string(report, "message"));
    if (ran)
        write_groups(&pen, json_object_get(report, "groups"));
    render_explanation(explanation, colour, out);
    if (!json_object_get(explanation, "expected"))
        write_quoted(&pen, "Debug output:", json_get_string(report, "debug_output"), DEBUG_LINES);
    write_quoted(&pen,
                 "The compiler says:", json_get_string(json_object_get(report, "compile"), "log"),
                 ran ? WARNING_LINES : LOG_LINES);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        if (i == 0)
            pen_newline(&pen);
        const char *note = json_string_value(json_array_get(notes, i));
        pen_paragraph(&pen, "Note:", note ? note : "");
    }
}
