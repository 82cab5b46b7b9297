#include "report/formats/formats.h"

#include "base/utf8.h"
#include "report/report.h"

enum {
    WIDEST = 76,
    // Of a long answer, so much is shown before its first difference.
    LEAD_IN = 40,
    LABEL_WIDTH = sizeof "expected" - 1,
};

static int member_int(const json_t *object, const char *key) {
    return (int)member_number(object, key);
}

static bool is_marked(const json_t *item) {
    return json_is_true(json_object_get(item, "marked"));
}

static int widest_member(const json_t *items, const char *key) {
    int width = (int)strlen(member_string(items, key));
    for (size_t i = 0; i < json_array_size(items); i++) {
        int item = widest_member(json_array_get(items, i), key);
        width = MAX(width, item);
    }
    return width;
}

static void draw_cells(const struct terminal *terminal, const json_t *cells, int width) {
    for (size_t col = 0; col < json_array_size(cells); col++) {
        const json_t *cell = json_array_get(cells, col);
        if (json_object_get(cell, "label") || is_marked(cell))
            terminal_write(terminal, STYLE_MARK, "[%*s]", width, member_string(cell, "value"));
        else
            terminal_write(terminal, STYLE_PLAIN, " %*s ", width, member_string(cell, "value"));
    }
}

static void draw_labels(const struct terminal *terminal, const json_t *cells, int width) {
    for (size_t col = 0; col < json_array_size(cells); col++) {
        const char *label = member_string(json_array_get(cells, col), "label");
        terminal_write(terminal, *label ? STYLE_MARK : STYLE_FAINT, " %*s", width,
                       *label ? label : ".");
    }
}

// The path's labels go in a second grid: beside the first if both fit, or else below it.
static void draw_grid(const struct terminal *terminal, const char *name, const json_t *grid) {
    const json_t *rows = json_object_get(grid, "rows");
    const char *caption = member_string(grid, "caption");
    AUTO_FREE char *title = xformat("%s%s", name, *caption ? ", [best path]" : "");
    int cols = member_int(grid, "width"), digits = member_int(grid, "digits");
    int grid_width = cols * (digits + 2), left = MAX(grid_width, (int)strlen(title)) + 3;
    int label_width = widest_member(rows, "label");
    bool beside = *caption && left + cols * (label_width + 1) <= WIDEST;
    terminal_write(terminal, STYLE_FAINT, "  %-*s %s", beside ? left : 0, title,
                   beside ? caption : "");
    terminal_newline(terminal);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        terminal_write(terminal, STYLE_PLAIN, "  ");
        draw_cells(terminal, json_array_get(rows, row), digits);
        if (beside) {
            terminal_write(terminal, STYLE_PLAIN, "%*s", left - grid_width, "");
            draw_labels(terminal, json_array_get(rows, row), label_width);
        }
        terminal_newline(terminal);
    }
    for (size_t row = 0; *caption && !beside && row <= json_array_size(rows); row++) {
        terminal_write(terminal, STYLE_FAINT, row ? " " : "  %s", caption);
        if (row)
            draw_labels(terminal, json_array_get(rows, row - 1), label_width);
        terminal_newline(terminal);
    }
}

// Writes the filler until the cursor is at the column.
static void fill_to(const struct terminal *terminal, const char *filler, int column, int *cursor) {
    for (; *cursor < column; ++*cursor)
        terminal_write(terminal, STYLE_PLAIN, "%s", filler);
}

// Each node has a column of its own, and reaches out to above its children.
static void draw_node(const struct terminal *terminal, const json_t *node, int step, int *cursor) {
    AUTO_FREE char *text = xformat(is_marked(node) ? "[%s]" : " %s ", member_string(node, "value"));
    int middle = (step - 1) / 2, length = (int)strlen(text);
    int start = member_int(node, "x") * step + middle - (length - 1) / 2;
    if (json_object_get(node, "left")) {
        fill_to(terminal, " ", member_int(node, "left") * step + middle, cursor);
        fill_to(terminal, "┌", *cursor + 1, cursor);
    }
    fill_to(terminal, json_object_get(node, "left") ? "─" : " ", start, cursor);
    terminal_write(terminal, is_marked(node) ? STYLE_MARK : STYLE_PLAIN, "%s", text);
    *cursor += length;
    if (json_object_get(node, "right")) {
        fill_to(terminal, "─", member_int(node, "right") * step + middle, cursor);
        fill_to(terminal, "┐", *cursor + 1, cursor);
    }
}

static void draw_tree(const struct terminal *terminal, const char *name, const json_t *tree) {
    const json_t *nodes = json_object_get(tree, "nodes");
    terminal_write(terminal, STYLE_FAINT, "  %s", name);
    int cursor = 0;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        if (i == 0 || member_int(node, "y") != member_int(json_array_get(nodes, i - 1), "y")) {
            terminal_newline(terminal);
            terminal_write(terminal, STYLE_PLAIN, "   ");
            cursor = 0;
        }
        draw_node(terminal, node, member_int(tree, "digits") + 2, &cursor);
    }
    terminal_newline(terminal);
}

// False if the figure is neither a grid nor a tree, or is too wide to be drawn as one.
static bool draw_shape(const struct terminal *terminal, const json_t *figure) {
    const json_t *grid = json_object_get(figure, "grid");
    const json_t *shape = grid ? grid : json_object_get(figure, "tree");
    if (!shape || member_int(shape, "width") * (member_int(shape, "digits") + 2) > WIDEST)
        return false;
    (grid ? draw_grid : draw_tree)(terminal, member_string(figure, "title"), shape);
    return true;
}

// The figure's line, or for a list its nodes with arrows between them.
static json_t *line_for(const json_t *figure) {
    const json_t *list = json_object_get(figure, "list"), *nodes = json_object_get(list, "nodes");
    if (!list)
        return json_incref(json_object_get(figure, "line"));
    AUTO_BUFFER struct buffer before = {0};
    AUTO_BUFFER struct buffer after = {0};
    const char *mark = NULL;
    for (size_t i = 0; i <= json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        const char *value = node ? member_string(node, "value") : member_string(list, "end");
        buffer_add(mark ? &after : &before, i ? " -> " : "");
        if (node ? is_marked(node) : json_is_true(json_object_get(list, "marks_end")))
            mark = value;
        else
            buffer_add(mark ? &after : &before, value);
    }
    return json_pack("{ss ss* ss}", "before", buffer_string(&before), "mark", mark, "after",
                     buffer_string(&after));
}

static char *whole_line(const json_t *figure) {
    json_auto_t *line = line_for(figure);
    return xformat("%s%s%s", member_string(line, "before"), member_string(line, "mark"),
                   member_string(line, "after"));
}

static void write_parameter(const struct terminal *terminal, const json_t *figure) {
    if (draw_shape(terminal, figure))
        return;
    AUTO_FREE char *label = xformat("  %s =", member_string(figure, "title"));
    AUTO_FREE char *text = whole_line(figure);
    // Wrapping would change the spaces within a string.
    if (!strchr(text, '"')) {
        terminal_paragraph(terminal, label, text);
        return;
    }
    terminal_write(terminal, STYLE_PLAIN, "%s %s", label, text);
    terminal_newline(terminal);
}

// Moves back to the start of a character.
static int character_start(const char *text, int offset) {
    while (offset > 0 && utf8_continues(text[offset]))
        offset--;
    return offset;
}

static void write_answer(const struct terminal *terminal, const json_t *figure, enum style style) {
    if (!figure || draw_shape(terminal, figure))
        return;
    json_auto_t *line = line_for(figure);
    AUTO_FREE char *text = whole_line(figure);
    int length = (int)strlen(text), marked = (int)strlen(member_string(line, "mark"));
    int before = marked ? (int)strlen(member_string(line, "before")) : 0,
        room = WIDEST - LABEL_WIDTH;
    int start = marked && length > room ? character_start(text, MAX(before - LEAD_IN, 0)) : 0;
    int end =
        marked ? character_start(text, MIN(length, MAX(start + room, before + marked))) : length;
    const char *cut = start ? "..." : "";
    terminal_write(terminal, STYLE_PLAIN, "  %-*s ", LABEL_WIDTH, member_string(figure, "title"));
    terminal_write(terminal, style, "%s%.*s%s", cut, end - start, text + start,
                   end < length ? "..." : "");
    terminal_newline(terminal);
    if (!marked)
        return;
    terminal_write(terminal, STYLE_PLAIN, "  %*s ", LABEL_WIDTH + (int)strlen(cut) + before - start,
                   "");
    int cursor = 0;
    fill_to(terminal, "^", marked, &cursor);
    terminal_newline(terminal);
}

static void write_calls(const struct terminal *terminal, const json_t *rows) {
    int call_width = widest_member(rows, "call"), width = widest_member(rows, "expected");
    width = MAX(width, LABEL_WIDTH);
    terminal_write(terminal, STYLE_FAINT, "  %*s  %-*s  %s", call_width, "", width, "expected",
                   widest_member(rows, "got") ? "got" : "");
    terminal_newline(terminal);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool differs = json_is_true(json_object_get(row, "differs"));
        terminal_write(terminal, STYLE_PLAIN, "  %-*s  ", call_width, member_string(row, "call"));
        terminal_write(terminal, differs ? STYLE_GOOD : STYLE_PLAIN, "%-*s  ", width,
                       member_string(row, "expected"));
        terminal_write(terminal, differs ? STYLE_BAD : STYLE_PLAIN, "%s%s",
                       member_string(row, "got"), differs ? "  <- the first difference" : "");
        terminal_newline(terminal);
    }
}

// What became of a run that gave no answer, to follow "it".
static char *describe_outcome(const json_t *explanation) {
    const char *outcome = member_string(explanation, "outcome");
    if (starts_with(outcome, "over the CPU") || starts_with(outcome, "idle"))
        return xstrdup("did not finish");
    if (!*outcome || starts_with(outcome, "killed by"))
        return xstrdup("crashed");
    return xformat("gave no answer: %s", outcome);
}

// Two scalars fit in one sentence.
static void write_scalars(const struct terminal *terminal, const json_t *expected,
                          const json_t *got, const char *outcome) {
    AUTO_FREE char *right = whole_line(expected);
    AUTO_FREE char *given = whole_line(got);
    terminal_write(terminal, STYLE_PLAIN, "  expected ");
    terminal_write(terminal, STYLE_GOOD, "%s", right);
    terminal_write(terminal, STYLE_PLAIN, got ? ", got " : ", but it ");
    terminal_write(terminal, got ? STYLE_BAD : STYLE_PLAIN, "%s", got ? given : outcome);
    terminal_newline(terminal);
}

void write_counterexample(const struct terminal *terminal, const json_t *explanation) {
    const char *description = member_string(explanation, "description");
    terminal_newline(terminal);
    terminal_paragraph(
        terminal,
        *description ? "It fails on this large input:" : "It fails on this input:", description);
    json_auto_t *inputs = input_figures(explanation);
    for (size_t i = 0; i < json_array_size(inputs); i++)
        write_parameter(terminal, json_array_get(inputs, i));
    json_auto_t *calls = call_rows(explanation);
    if (calls)
        write_calls(terminal, calls);
    json_auto_t *expected = answer_figure(explanation, "expected");
    json_auto_t *got = answer_figure(explanation, "got");
    AUTO_FREE char *outcome = describe_outcome(explanation);
    const char *note = member_string(explanation, "answer_note");
    bool has_note = *note && json_object_get(explanation, "got");
    if (!json_object_get(explanation, "answer_type") && !has_note) {
        write_scalars(terminal, expected, got, outcome);
        return;
    }
    write_answer(terminal, expected, STYLE_GOOD);
    write_answer(terminal, got, STYLE_BAD);
    AUTO_FREE char *ending = xformat("It %s.", outcome);
    if (!json_object_get(explanation, "got"))
        terminal_paragraph(terminal, " ", ending);
    else if (has_note)
        terminal_paragraph(terminal, " ", note);
}
