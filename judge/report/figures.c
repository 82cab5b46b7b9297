#include "report/report.h"

#include "problem/declared/answer.h"
#include "value/value.h"

enum {
    PART_LEVELS = 3,
    PART_NODES = (1 << PART_LEVELS) - 1,
};

// The way to the marked item of a value: a list of indexes, of which `depth` are used up.
struct mark {
    const json_t *indexes; // NULL if the mark is elsewhere
    size_t depth;
};

static char *spell(const json_t *value) {
    struct buffer text = {0};
    buffer_add_json(&text, value);
    return buffer_take(&text);
}

static struct mark mark_within(struct mark mark, size_t index) {
    const json_t *next = json_array_get(mark.indexes, mark.depth);
    if (!next || json_integer_value(next) != (json_int_t)index)
        return (struct mark){0};
    return (struct mark){.indexes = mark.indexes, .depth = mark.depth + 1};
}

static bool is_marked(struct mark mark) {
    return mark.indexes && mark.depth == json_array_size(mark.indexes);
}

struct line {
    struct buffer text;
    size_t mark_start, mark_end;
};

static void add_part(struct line *line, const char *part, bool marked) {
    if (marked)
        line->mark_start = line->text.length;
    buffer_add(&line->text, part);
    if (marked)
        line->mark_end = line->text.length;
}

// An index counts characters only as long as none is escaped or takes several bytes.
static void add_string(struct line *line, const json_t *string, struct mark mark) {
    AUTO_FREE char *spelling = spell(string);
    size_t length = json_string_length(string);
    bool is_plain = strlen(spelling) == length + 2;
    for (const char *at = spelling; *at; at++)
        is_plain &= *at >= ' ' && *at <= '~';
    if (!is_plain) {
        add_part(line, spelling, mark.indexes);
        return;
    }
    add_part(line, "\"", false);
    for (size_t i = 0; i <= length; i++)
        add_part(line, (char[]){spelling[i + 1], '\0'}, is_marked(mark_within(mark, i)));
}

// A mark past the last item is put on the closing bracket.
static void add_value(struct line *line, const json_t *value, struct mark mark) {
    if (json_is_string(value) && !is_marked(mark)) {
        add_string(line, value, mark);
        return;
    }
    if (!json_is_array(value) || is_marked(mark)) {
        AUTO_FREE char *spelling = spell(value);
        add_part(line, spelling, mark.indexes);
        return;
    }
    size_t count = json_array_size(value);
    add_part(line, "[", false);
    for (size_t i = 0; i < count; i++) {
        add_part(line, i ? ", " : "", false);
        add_value(line, json_array_get(value, i), mark_within(mark, i));
    }
    add_part(line, "]", mark_within(mark, count).indexes);
}

static json_t *line_of(const json_t *value, struct mark mark) {
    struct line line = {0};
    add_value(&line, value, mark);
    AUTO_FREE char *text = buffer_take(&line.text);
    return json_pack("{ss% ss% ss}", "before", text, line.mark_start, "mark",
                     text + line.mark_start, line.mark_end - line.mark_start, "after",
                     text + line.mark_end);
}

static const char *path_label_at(const json_t *explanation, size_t row, size_t col) {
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

static bool is_grid(const json_t *value) {
    size_t cols = json_array_size(json_array_get(value, 0));
    for (size_t row = 0; row < json_array_size(value); row++) {
        const json_t *cells = json_array_get(value, row);
        if (json_array_size(cells) != cols || json_is_array(json_array_get(cells, 0)))
            return false;
    }
    return cols > 0;
}

// A visible character needs no quotes in a cell of its own.
static char *spell_cell(const json_t *cell) {
    const char *letter = json_string_length(cell) == 1 ? json_string_value(cell) : "";
    return *letter > ' ' && *letter <= '~' ? xstrdup(letter) : spell(cell);
}

// `with_path` is the explanation whose path crosses this grid, or NULL.
static json_t *grid_of(const json_t *grid, struct mark mark, const json_t *with_path) {
    json_t *rows = json_array();
    size_t digits = 0, cols = json_array_size(json_array_get(grid, 0));
    for (size_t row = 0; row < json_array_size(grid); row++) {
        json_t *cells = json_array();
        for (size_t col = 0; col < cols; col++) {
            AUTO_FREE char *value = spell_cell(json_array_get(json_array_get(grid, row), col));
            digits = MAX(digits, strlen(value));
            json_array_append_new(cells,
                                  json_pack("{ss ss* sb}", "value", value, "label",
                                            path_label_at(with_path, row, col), "marked",
                                            is_marked(mark_within(mark_within(mark, row), col))));
        }
        json_array_append_new(rows, cells);
    }
    return json_pack("{so si si si ss}", "rows", rows, "height", (int)json_array_size(grid),
                     "width", (int)cols, "digits", (int)digits, "caption",
                     member_string(with_path, "path_caption"));
}

static json_t *list_of(const json_t *value, struct mark mark) {
    const json_t *list = json_is_object(value) ? json_object_get(value, "values") : value;
    json_t *nodes = json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        AUTO_FREE char *number = spell(json_array_get(list, i));
        json_array_append_new(nodes, json_pack("{ss sb}", "value", number, "marked",
                                               is_marked(mark_within(mark, i))));
    }
    AUTO_FREE char *end =
        list == value ? xstrdup("NULL")
                      : xformat("back to node %.0f (counting from 0)", member_number(value, "pos"));
    return json_pack("{so ss sb}", "nodes", nodes, "end", end, "marks_end",
                     is_marked(mark_within(mark, json_array_size(list))));
}

// An item of `levels` is a number, null, or a node that is spelt already: {"value", "has_more"}.
static json_t *tree_of(const json_t *levels, struct mark mark) {
    size_t count = json_array_size(levels);
    AUTO_FREE struct tree_entry *entries = xcalloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) // each node holds its own index
        entries[i] = (struct tree_entry){.number = (int64_t)i,
                                         .is_null = json_is_null(json_array_get(levels, i))};
    AUTO_VALUE struct value tree = {0};
    if (!tree_from_entries(entries, count, &tree) || !tree.count)
        return NULL;
    AUTO_FREE struct tree_node *order = tree_levels(tree.depths, tree.count);
    json_t *nodes = json_array();
    size_t digits = 0;
    for (size_t i = 0, child = 1; i < tree.count; i++) {
        size_t index = tree.cells[order[i].place];
        const json_t *item = json_array_get(levels, index);
        AUTO_FREE char *value =
            json_is_object(item) ? xstrdup(member_string(item, "value")) : spell(item);
        digits = MAX(digits, strlen(value));
        json_t *node =
            json_pack("{ss si si sb}", "value", value, "x", (int)order[i].place, "y",
                      (int)order[i].depth, "marked", is_marked(mark_within(mark, index)));
        put(node, "has_more", json_incref(json_object_get(item, "has_more")));
        if (order[i].has_left)
            put(node, "left", json_integer(order[child++].place));
        if (order[i].has_right)
            put(node, "right", json_integer(order[child++].place));
        json_array_append_new(nodes, node);
    }
    return json_pack("{so si si si}", "nodes", nodes, "width", (int)tree.count, "height",
                     (int)order[tree.count - 1].depth + 1, "digits", (int)digits);
}

// A place in a tree's level-order list. The places past its end are empty.
struct tree_slot {
    size_t parent, left; // the right child follows the left; 0 where the place is empty
};

static bool has_node(const json_t *levels, size_t index) {
    return index < json_array_size(levels) && !json_is_null(json_array_get(levels, index));
}

// As "left, right ×3".
static char *way_to(const struct tree_slot slots[], size_t index) {
    char *way = xstrdup("");
    while (index) {
        size_t side = index % 2, steps = 0;
        for (; index && index % 2 == side; index = slots[index].parent)
            steps++;
        AUTO_FREE char *rest = way, *times = steps > 1 ? xformat("\u00a0×%zu", steps) : xstrdup("");
        way = xformat("%s%s%s%s", side ? "left" : "right", times, *rest ? ", " : "", rest);
    }
    return way;
}

// Three levels, from the parent of the marked place down. Two trees are alike before their first
// difference, so both are cut at the same node. NULL if nothing is marked.
static json_t *part_of_tree(const json_t *levels, struct mark mark) {
    if (!json_array_size(mark.indexes))
        return NULL;
    size_t marked = (size_t)json_integer_value(json_array_get(mark.indexes, 0)), used = 1;
    AUTO_FREE struct tree_slot *slots = xcalloc(2 * json_array_size(levels) + 2, sizeof *slots);
    for (size_t i = 0; i < used; i++)
        if (has_node(levels, i)) {
            slots[i].left = used;
            slots[used].parent = slots[used + 1].parent = i;
            used += 2;
        }
    if (marked >= used)
        return NULL;
    size_t top = slots[marked].parent, queue[PART_NODES] = {top}, count = 1;
    size_t depths[PART_NODES] = {0};
    json_auto_t *items = json_array(), *place = json_array();
    for (size_t i = 0; i < count; i++) {
        size_t index = queue[i], left = slots[index].left;
        if (index == marked)
            json_array_append_new(place, json_integer((json_int_t)i));
        if (!left && index != marked) {
            json_array_append_new(items, json_null());
            continue;
        }
        bool is_last = depths[i] == PART_LEVELS - 1;
        AUTO_FREE char *value = left ? spell(json_array_get(levels, index)) : xstrdup("NULL");
        json_array_append_new(
            items,
            json_pack("{ss sb}", "value", value, "has_more",
                      is_last && left && (has_node(levels, left) || has_node(levels, left + 1))));
        for (size_t side = 0; !is_last && side < 2; side++) {
            depths[count] = depths[i] + 1;
            queue[count++] = left ? left + side : used; // which is always empty
        }
    }
    json_t *part = tree_of(items, (struct mark){.indexes = place});
    AUTO_FREE char *way = way_to(slots, top);
    put(part, "way", json_string(way));
    return part;
}

static json_t *figure_of(const char *title, const json_t *value, const char *type,
                         struct mark mark) {
    json_t *figure = json_pack("{ss so}", "title", title, "line", line_of(value, mark));
    if ((json_is_array(value) || json_is_object(value)) && equal(type, "ListNode"))
        put(figure, "list", list_of(value, mark));
    if (equal(type, "TreeNode")) {
        put(figure, "tree", tree_of(value, mark));
        put(figure, "part", part_of_tree(value, mark));
    }
    return figure;
}

static const json_t *calls_of(const json_t *explanation) {
    if (!equal(member_string(explanation, "answer_type"), "calls"))
        return NULL;
    return json_object_get(json_object_get(explanation, "input"), "calls");
}

json_t *input_figures(const json_t *explanation) {
    json_t *figures = json_array();
    const json_t *with_path = explanation, *value;
    const char *name;
    json_object_foreach(json_object_get(explanation, "input"), name, value) {
        const char *type = member_string(json_object_get(explanation, "input_types"), name);
        if (value == calls_of(explanation))
            continue;
        if (ends_with(type, "Node[]") && json_array_size(value)) {
            AUTO_FREE char *item_type = xstrndup(type, strlen(type) - strlen("[]"));
            for (size_t i = 0; i < json_array_size(value); i++) {
                AUTO_FREE char *title = xformat("%s[%zu]", name, i);
                json_array_append_new(figures, figure_of(title, json_array_get(value, i), item_type,
                                                         (struct mark){0}));
            }
            continue;
        }
        json_t *figure = figure_of(name, value, type, (struct mark){0});
        if (is_grid(value)) {
            put(figure, "grid", grid_of(value, (struct mark){0}, with_path));
            with_path = NULL; // the path is through the first grid
        }
        json_array_append_new(figures, figure);
    }
    return figures;
}

json_t *answer_figure(const json_t *explanation, const char *key) {
    const json_t *value = json_object_get(explanation, key);
    if (!value || json_is_null(value) || (calls_of(explanation) && json_is_array(value)))
        return NULL;
    if (json_object_get(explanation, "answers_described"))
        return json_pack("{ss s{sO}}", "title", key, "line", "before", value);
    const struct mark mark = {
        .indexes = json_object_get(json_object_get(explanation, "first_difference"), key)};
    const char *type = member_string(explanation, "answer_type");
    json_t *figure = figure_of(key, value, type, mark);
    // The two are drawn as grids only if they can then be compared cell by cell.
    const json_t *expected = json_object_get(explanation, "expected"),
                 *got = json_object_get(explanation, "got");
    bool are_alike =
        is_grid(expected) && is_grid(got) && json_array_size(expected) == json_array_size(got) &&
        json_array_size(json_array_get(expected, 0)) == json_array_size(json_array_get(got, 0));
    if (are_alike && ends_with(type, "[][]") && !json_object_get(explanation, "answer_note"))
        put(figure, "grid", grid_of(value, mark, NULL));
    return figure;
}

static json_t *result_of(const json_t *explanation, const char *key, size_t index) {
    const json_t *result = json_array_get(json_object_get(explanation, key), index);
    AUTO_FREE char *spelling =
        result && !json_is_null(result) ? spell_briefly(result) : xstrdup("");
    return json_string(spelling);
}

json_t *call_rows(const json_t *explanation) {
    const json_t *calls = calls_of(explanation);
    if (!calls)
        return NULL;
    const struct mark mark = {
        .indexes = json_object_get(json_object_get(explanation, "first_difference"), "got")};
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(calls); i++) {
        AUTO_FREE char *call = spell_call(json_array_get(calls, i));
        json_array_append_new(rows, json_pack("{ss so so sb}", "call", call, "expected",
                                              result_of(explanation, "expected", i), "got",
                                              result_of(explanation, "got", i), "differs",
                                              is_marked(mark_within(mark, i))));
    }
    return rows;
}
