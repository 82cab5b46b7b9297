#include "report/html/html.h"

#include "base/embed.h"
#include "base/template.h"
#include "report/report.h"

EMBED(explanation_html, "judge/report/html/templates/explanation.html");
EMBED(explanation_css, "judge/report/html/templates/explanation.css");

// A value as JSON spells it, so that a printed "5" is told from the number.
static json_t *spelling_of(const json_t *value) {
    AUTO_BUFFER struct buffer text = {0};
    if (value)
        buffer_add_json(&text, value);
    return json_string(buffer_string(&text));
}

static json_t *text_case_to_json(const json_t *explanation) {
    if (!json_object_get(explanation, "input_text"))
        return NULL;
    json_t *view = json_deep_copy(explanation), *rows = side_by_side(explanation);
    const json_t *difference = json_object_get(explanation, "difference");
    AUTO_FREE char *legend = side_by_side_legend(rows);
    if (json_object_get(explanation, "arguments"))
        put(view, "arguments", spelling_of(json_object_get(explanation, "arguments")));
    if (json_object_get(explanation, "environment"))
        put(view, "environment", spelling_of(json_object_get(explanation, "environment")));
    if (json_array_size(rows))
        put(view, "lines",
            json_pack("{sO ss sO* sO*}", "rows", rows, "legend", legend, "file",
                      json_object_get(difference, "file"), "stream",
                      json_object_get(difference, "stream")));
    else
        put(view, "printed", json_incref(json_object_get(explanation, "got_text")));
    json_decref(rows);
    return view;
}

json_t *sentence_to_html(const char *sentence) {
    AUTO_BUFFER struct buffer markup = {0};
    for (bool is_code = false; *sentence; is_code = !is_code) {
        size_t length = strcspn(sentence, "`");
        AUTO_FREE char *text = xstrndup(sentence, length);
        buffer_add(&markup, is_code ? "<code>" : "");
        html_escape(text, &markup);
        buffer_add(&markup, is_code ? "</code>" : "");
        sentence += length + (sentence[length] == '`');
    }
    return json_string(buffer_string(&markup));
}

static const char *classes_of(const char *role) {
    if (equal(role, "cause"))
        return "bad fault";
    return equal(role, "hint") ? "hint" : "limit";
}

static json_t *advice_to_json(const json_t *explanation) {
    json_t *advice = advice_of(explanation);
    for (size_t i = 0; i < json_array_size(advice); i++) {
        json_t *item = json_array_get(advice, i);
        put(item, "classes", json_string(classes_of(member_string(item, "role"))));
        put(item, "markup", sentence_to_html(member_string(item, "text")));
    }
    return advice;
}

json_t *explanation_to_html(const json_t *explanation) {
    json_auto_t *view = json_pack("{sO* so* so*}", "explanation", explanation, "text_case",
                                  text_case_to_json(explanation), "counterexample",
                                  counterexample_to_html(explanation));
    put(view, "advice", advice_to_json(explanation));
    AUTO_BUFFER struct buffer markup = {0};
    template_fill(explanation_html, view, &markup);
    return json_string(buffer_string(&markup));
}

const char *explanation_style(void) {
    return explanation_css;
}
