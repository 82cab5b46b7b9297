#include "report/formats/formats.h"

#include "report/formats/gradescope.h"
#include "report/formats/junit.h"
#include "report/formats/tap.h"
#include "report/formats/text.h"

static void render_json(const json_t *report, bool colour, struct buffer *out) {
    (void)colour;
    buffer_add_indented_json(out, report, 2);
}

static const struct format formats[] = {
    {"json", render_json},
    {"text", render_text},
    {"junit", render_junit},
    {"tap", render_tap},
    {"gradescope", render_gradescope},
};

const struct format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT(formats); i++)
        if (equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}
