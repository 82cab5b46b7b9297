#include "report/formats/formats.h"

#include "report/html/html.h"
#include "report/report.h"

static void render_json(const struct printout *printout, struct buffer *out) {
    buffer_add_indented_json(out, printout->report);
}

static void render_screen(const struct printout *printout, struct buffer *out) {
    render_text(printout->report, printout->colour, out);
}

// The page that `judge grade` writes, for an assignment of one problem and a student with no name.
static void render_html(const struct printout *printout, struct buffer *out) {
    json_auto_t *report = json_copy((json_t *)printout->report);
    put(report, "status", json_string(row_status_name(ROW_GRADED)));
    struct row row = row_parse(report);
    struct outline_problem problem = {
        .id = row.problem, .title = printout->problem->title ? printout->problem->title : ""};
    json_auto_t *listings = json_pack("[o]", report_listing(printout->problem, printout->source));
    const struct transcript student = {.id = "",
                                       .name = row.submission,
                                       .href = "",
                                       .rows = &row,
                                       .count = 1,
                                       .listings = listings};
    render_feedback_page(&(struct outline){.title = "", .problems = &problem, .count = 1}, &student,
                         out);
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
