#include "report/html/html.h"

#include <math.h>

#include "base/embed.h"
#include "base/template.h"
#include "report/report.h"

EMBED(counterexample_html, "judge/report/html/templates/counterexample.html");
EMBED(figure_html, "judge/report/html/templates/figure.html");

// A figure's measures, in pixels.
enum {
    DIGIT_WIDTH = 9,
    CELL_WIDTH = 67,
    NODE_HEIGHT = 30,
    LEVEL_HEIGHT = 50,
    MARGIN = 2,
    STUB_HEIGHT = 14,  // of the line that says that a node has more below it
    PHONE_WIDTH = 340, // past this, two answers are cut down to where they differ
    PAPER_WIDTH = 600, // past this, a tree or a grid is also written out
};

// In units of cells, with the centre of the first at 0,0. An arrow lies between each two steps.
static json_t *path_to_json(const json_t *explanation) {
    const json_t *path = json_object_get(explanation, "path");
    if (!json_array_size(path))
        return NULL;
    json_t *points = json_array(), *arrows = json_array();
    double last_x = 0, last_y = 0;
    for (size_t i = 0; i < json_array_size(path); i++) {
        double y = json_number_value(json_array_get(json_array_get(path, i), 0));
        double x = json_number_value(json_array_get(json_array_get(path, i), 1));
        json_array_append_new(points, json_pack("{sf sf}", "x", x, "y", y));
        if (i)
            json_array_append_new(
                arrows, json_pack("{sf sf sf}", "x", (x + last_x) / 2, "y", (y + last_y) / 2,
                                  "angle", round(atan2(y - last_y, x - last_x) * 180 / M_PI)));
        last_x = x;
        last_y = y;
    }
    // A line of one point is not drawn, but one from a point to itself is.
    if (json_array_size(points) == 1)
        json_array_append(points, json_array_get(points, 0));
    return json_pack("{so so}", "points", points, "arrows", arrows);
}

static void lay_out_grid(json_t *grid, const json_t *explanation) {
    int cell = MAX(CELL_WIDTH, ((int)member_number(grid, "digits") + 3) * DIGIT_WIDTH);
    put(grid, "is_wide", json_boolean(member_number(grid, "width") * cell > PAPER_WIDTH));
    if (!*member_string(grid, "caption"))
        return;
    put(grid, "path", path_to_json(explanation));
    const json_t *labels = json_object_get(explanation, "path_labels");
    for (size_t i = 0; i < json_array_size(labels); i++) {
        size_t length = json_string_length(json_array_get(labels, i));
        put(grid, "digits",
            json_integer(MAX((json_int_t)length, (json_int_t)member_number(grid, "digits"))));
    }
}

static int node_width(const json_t *tree) {
    return MAX(NODE_HEIGHT, (int)member_number(tree, "digits") * DIGIT_WIDTH + 14);
}

static int tree_width(const json_t *tree) {
    int width = node_width(tree);
    return 2 * (MARGIN + width / 2) + ((int)member_number(tree, "width") - 1) * (width * 3 / 4);
}

static void lay_out_tree(json_t *tree) {
    int width = node_width(tree), stub = 0;
    int step = width * 3 / 4, left = MARGIN + width / 2, top = MARGIN + NODE_HEIGHT / 2;
    const json_t *nodes = json_object_get(tree, "nodes");
    json_t *edges = json_array();
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = json_array_get(nodes, i);
        int x = left + (int)member_number(node, "x") * step;
        int y = top + (int)member_number(node, "y") * LEVEL_HEIGHT;
        for (const char *const *side = WORDS("left", "right"); *side; side++)
            if (json_object_get(node, *side))
                json_array_append_new(edges,
                                      json_pack("{si si si si}", "x1", x, "y1", y, "x2",
                                                left + (int)member_number(node, *side) * step, "y2",
                                                y + LEVEL_HEIGHT));
        if (json_is_true(json_object_get(node, "has_more"))) {
            stub = STUB_HEIGHT;
            put(tree, "has_stubs", json_true());
            put(node, "stub",
                json_pack("{si si si}", "x", x, "y1", y, "y2", y + NODE_HEIGHT / 2 + stub));
        }
        json_object_update_new(node, json_pack("{si si si si si si}", "x", x, "y", y, "box_x",
                                               x - width / 2, "box_y", y - NODE_HEIGHT / 2, "width",
                                               width, "height", NODE_HEIGHT));
    }
    json_object_update_new(
        tree, json_pack("{so si sb si}", "edges", edges, "width", tree_width(tree), "is_wide",
                        tree_width(tree) > PAPER_WIDTH, "height",
                        stub + 2 * top + ((int)member_number(tree, "height") - 1) * LEVEL_HEIGHT));
}

// Either both are cut down or neither is, so that they can be compared.
static void cut_wide_trees(json_t *expected, json_t *got) {
    if (!json_object_get(expected, "part") || !json_object_get(got, "part") ||
        MAX(tree_width(json_object_get(expected, "tree")),
            tree_width(json_object_get(got, "tree"))) <= PHONE_WIDTH)
        return;
    json_t *const figures[] = {expected, got};
    for (size_t i = 0; i < COUNT(figures); i++) {
        json_t *part = json_object_get(figures[i], "part");
        put(part, "is_part", json_true());
        json_object_set(figures[i], "tree", part);
    }
}

// Adds "markup" to the figure, which may be NULL, and returns it.
static json_t *with_markup(json_t *figure, const json_t *explanation) {
    if (!figure)
        return NULL;
    json_t *grid = json_object_get(figure, "grid"), *tree = json_object_get(figure, "tree");
    if (grid)
        lay_out_grid(grid, explanation);
    if (tree)
        lay_out_tree(tree);
    json_t *shape = grid ? grid : tree;
    if (!shape)
        shape = json_object_get(figure, "list");
    if (shape) {
        json_object_set(shape, "title", json_object_get(figure, "title"));
        json_object_set(shape, "line", json_object_get(figure, "line"));
        json_object_del(figure, "line");
    }
    AUTO_BUFFER struct buffer markup = {0};
    template_fill(figure_html, figure, &markup);
    put(figure, "markup", json_stringn(markup.data, markup.length - 1)); // without its last newline
    return figure;
}

json_t *counterexample_to_html(const json_t *explanation) {
    if (!json_object_get(explanation, "expected"))
        return NULL;
    json_auto_t *inputs = input_figures(explanation);
    json_t *grids = json_array(), *others = json_array();
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        json_t *figure = with_markup(json_array_get(inputs, i), explanation);
        json_array_append(json_object_get(figure, "grid") ? grids : others, figure);
    }
    json_auto_t *view =
        json_pack("{sO so so}", "explanation", explanation, "grids", grids, "others", others);
    json_t *rows = call_rows(explanation);
    put(view, "calls", rows ? json_pack("{so}", "rows", rows) : NULL);
    json_t *expected = answer_figure(explanation, "expected");
    json_t *got = answer_figure(explanation, "got");
    cut_wide_trees(expected, got);
    put(view, "expected", with_markup(expected, explanation));
    put(view, "got", with_markup(got, explanation));
    put(view, "has_stubs",
        json_boolean(json_object_get(json_object_get(expected, "tree"), "has_stubs") ||
                     json_object_get(json_object_get(got, "tree"), "has_stubs")));
    put(view, "crashed", json_boolean(!json_object_get(explanation, "got")));
    AUTO_BUFFER struct buffer markup = {0};
    template_fill(counterexample_html, view, &markup);
    return json_string(buffer_string(&markup));
}
