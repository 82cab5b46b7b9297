#include "report/formats/text_values.h"

enum {
    WIDEST_PAIR = 76
};

static char *spell(const json_t *value) {
    struct buffer text = {0};
    buffer_add_json(&text, value);
    return buffer_take(&text);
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

static void draw_cells(const struct terminal *terminal, const json_t *grid, size_t row,
                       const json_t *marks) {
    const json_t *cells = json_array_get(grid, row);
    int width = widest(grid);
    for (size_t col = 0; col < json_array_size(cells); col++) {
        long long cell = json_integer_value(json_array_get(cells, col));
        if (path_label_at(marks, row, col))
            terminal_write(terminal, STYLE_MARK, "[%*lld]", width, cell);
        else
            terminal_write(terminal, STYLE_PLAIN, " %*lld ", width, cell);
    }
}

static void draw_labels(const struct terminal *terminal, size_t row, size_t cols,
                        const json_t *marks) {
    int width = widest(json_object_get(marks, "path_labels"));
    for (size_t col = 0; col < cols; col++) {
        const char *label = path_label_at(marks, row, col);
        terminal_write(terminal, label ? STYLE_MARK : STYLE_FAINT, " %*s", width,
                       label ? label : ".");
    }
}

// The path's labels go in a second grid: beside the first if both fit, or else below it.
static void draw_grid(const struct terminal *terminal, const char *name, const json_t *grid,
                      const json_t *marks) {
    size_t rows = json_array_size(grid), cols = json_array_size(json_array_get(grid, 0));
    const char *caption = member_string(marks, "path_caption");
    AUTO_FREE char *title = xformat("%s%s", name, *caption ? ", [best path]" : "");
    int grid_width = (int)cols * (widest(grid) + 2), left = MAX(grid_width, (int)strlen(title)) + 3;
    int label_width = widest(json_object_get(marks, "path_labels")) + 1;
    bool beside = *caption && left + (int)cols * label_width <= WIDEST_PAIR;
    terminal_write(terminal, STYLE_FAINT, "  %-*s %s", beside ? left : 0, title,
                   beside ? caption : "");
    terminal_newline(terminal);
    for (size_t row = 0; row < rows; row++) {
        terminal_write(terminal, STYLE_PLAIN, "  ");
        draw_cells(terminal, grid, row, marks);
        if (beside) {
            terminal_write(terminal, STYLE_PLAIN, "%*s", left - grid_width, "");
            draw_labels(terminal, row, cols, marks);
        }
        terminal_newline(terminal);
    }
    for (size_t row = 0; *caption && !beside && row <= rows; row++) {
        terminal_write(terminal, STYLE_FAINT, row ? " " : "  %s", caption);
        if (row)
            draw_labels(terminal, row - 1, cols, marks);
        terminal_newline(terminal);
    }
}

static void write_input(const struct terminal *terminal, const json_t *explanation) {
    const json_t *marks = explanation, *value;
    const char *name;
    json_object_foreach(json_object_get(explanation, "input"), name, value) {
        size_t cols = json_array_size(json_array_get(value, 0));
        if (cols && cols * (widest(value) + 2) <= WIDEST_PAIR) {
            draw_grid(terminal, name, value, marks);
        } else if (json_is_array(value)) {
            AUTO_FREE char *label = xformat("  %s =", name);
            AUTO_FREE char *spelling = spell(value);
            terminal_paragraph(terminal, label, spelling);
        } else {
            AUTO_FREE char *spelling = spell(value);
            terminal_write(terminal, STYLE_PLAIN, "  %s = %s", name, spelling);
            terminal_newline(terminal);
        }
        if (cols)
            marks = NULL; // the path is through the first grid
    }
}

void write_counterexample(const struct terminal *terminal, const json_t *explanation) {
    const char *description = member_string(explanation, "description");
    const json_t *got = json_object_get(explanation, "got");
    terminal_newline(terminal);
    if (*description)
        terminal_paragraph(terminal, "It fails on this large input:", description);
    else
        terminal_paragraph(terminal, "It fails on this input:", "");
    write_input(terminal, explanation);
    AUTO_FREE char *expected = spell(json_object_get(explanation, "expected"));
    AUTO_FREE char *answer = got ? spell(got) : NULL;
    terminal_write(terminal, STYLE_PLAIN, "  expected ");
    terminal_write(terminal, STYLE_GOOD, "%s", expected);
    terminal_write(terminal, STYLE_PLAIN, got ? ", got " : ", but it crashed");
    if (got)
        terminal_write(terminal, STYLE_BAD, "%s", answer);
    terminal_newline(terminal);
}
