#include "report/formats/formats.h"

#include "report/html/html.h"

static void render_json(const struct printout *printout, struct buffer *out) {
    buffer_add_indented_json(out, printout->report);
}

static void render_screen(const struct printout *printout, struct buffer *out) {
    render_text(printout->report, printout->colour, out);
}

// The page that `judge grade` writes, for an assignment of one problem and a student with no name.
static void render_html(const struct printout *printout, struct buffer *out) {
    const json_t *report = printout->report;
    json_auto_t *about =
        json_pack("{s[{ss so}]}", "problems", "id", member_string(report, "problem"), "title",
                  string_to_json(printout->title ? printout->title : ""));
    json_auto_t *student =
        json_pack("{ss s[O] s[O] s[] sn}", "name", member_string(report, "submission"), "rows",
                  report, "listings", printout->listing, "changes", "total");
    render_feedback_page(about, student, out);
}

static const struct format formats[] = {
    {.name = "json", .render = render_json},
    {.name = "text", .render = render_screen},
    {.name = "junit", .render = render_junit},
    {.name = "tap", .render = render_tap},
    {.name = "gradescope", .is_for_students = true, .render = render_gradescope},
    {.name = "html", .is_for_students = true, .render = render_html},
};

const struct format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT(formats); i++)
        if (equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}
