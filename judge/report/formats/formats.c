#include "report/formats/formats.h"

#include "report/formats/gradescope.h"
#include "report/formats/junit.h"
#include "report/formats/tap.h"
#include "report/formats/text.h"

static void render_json(const json_t *report, bool colour, struct buffer *out) {
    (void)colour;
    buffer_add_indented_json(out, report);
}

static const struct format formats[] = {
    {.name = "json", .audience = AUDIENCE_TEACHER, .render = render_json},
    {.name = "text", .audience = AUDIENCE_TEACHER, .render = render_text},
    {.name = "junit", .audience = AUDIENCE_TEACHER, .render = render_junit},
    {.name = "tap", .audience = AUDIENCE_TEACHER, .render = render_tap},
    {.name = "gradescope", .audience = AUDIENCE_STUDENT, .render = render_gradescope},
};

const struct format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT(formats); i++)
        if (equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}
