#include "report/html/explanation.h"

#include <math.h>

#include "base/embed.h"
#include "base/template.h"
#include "report/formats/text_values.h"
#include "report/side_by_side.h"

EMBED(explanation_html, "judge/report/html/templates/explanation.html");
EMBED(explanation_css, "judge/report/html/templates/explanation.css");

// A value as JSON spells it, so that a printed "5" is told from the number.
static json_t *spelling_of(const json_t *value) {
    AUTO_BUFFER struct buffer text = {0};
    if (value)
        buffer_add_json(&text, value);
    return json_string(buffer_string(&text));
}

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

// `marks` is the explanation whose path crosses this grid, or NULL.
static json_t *grid_to_json(const char *name, const json_t *grid, const json_t *marks) {
    json_t *rows = json_array();
    size_t widest = 0, cols = json_array_size(json_array_get(grid, 0));
    for (size_t row = 0; row < json_array_size(grid); row++) {
        json_t *cells = json_array();
        for (size_t col = 0; col < cols; col++) {
            json_t *value = spelling_of(json_array_get(json_array_get(grid, row), col));
            const char *label = path_label_at(marks, row, col);
            widest = MAX(widest, MAX(json_string_length(value), label ? strlen(label) : 0));
            json_array_append_new(cells, json_pack("{so ss*}", "value", value, "label", label));
        }
        json_array_append_new(rows, cells);
    }
    return json_pack("{ss so si si si ss so*}", "name", name, "rows", rows, "height",
                     (int)json_array_size(grid), "width", (int)cols, "digits", (int)widest,
                     "caption", member_string(marks, "path_caption"), "path", path_to_json(marks));
}

static json_t *counterexample_to_json(const json_t *explanation) {
    if (!json_object_get(explanation, "expected"))
        return NULL;
    json_t *grids = json_array(), *others = json_array();
    const json_t *value;
    const char *name;
    json_object_foreach(json_object_get(explanation, "input"), name, value) {
        const json_t *marks = json_array_size(grids) ? NULL : explanation;
        if (json_is_array(json_array_get(value, 0)))
            json_array_append_new(grids, grid_to_json(name, value, marks));
        else
            json_array_append_new(others,
                                  json_pack("{ss so}", "name", name, "value", spelling_of(value)));
    }
    return json_pack("{so so ss so so ss}", "grids", grids, "others", others, "description",
                     member_string(explanation, "description"), "expected",
                     spelling_of(json_object_get(explanation, "expected")), "got",
                     spelling_of(json_object_get(explanation, "got")), "outcome",
                     member_string(explanation, "outcome"));
}

static json_t *text_case_to_json(const json_t *explanation) {
    if (!json_object_get(explanation, "input_text"))
        return NULL;
    json_t *view = json_deep_copy(explanation), *rows = side_by_side(explanation);
    AUTO_FREE char *legend = side_by_side_legend(rows);
    if (json_object_get(explanation, "arguments"))
        put(view, "arguments", spelling_of(json_object_get(explanation, "arguments")));
    if (json_array_size(rows))
        put(view, "lines",
            json_pack("{sO ss sO*}", "rows", rows, "legend", legend, "file",
                      json_object_get(json_object_get(explanation, "difference"), "file")));
    json_decref(rows);
    return view;
}

json_t *explanation_to_html(const json_t *explanation) {
    json_auto_t *view = json_pack("{sO* so* so*}", "explanation", explanation, "text_case",
                                  text_case_to_json(explanation), "counterexample",
                                  counterexample_to_json(explanation));
    AUTO_BUFFER struct buffer markup = {0};
    template_fill(explanation_html, view, &markup);
    return json_string(buffer_string(&markup));
}

const char *explanation_style(void) {
    return explanation_css;
}
