#include "report/formats.h"

#include "report/gradescope.h"
#include "report/junit.h"
#include "report/tap.h"
#include "report/text.h"

static void render_json(const json_t *report, bool colour, struct text *out) {
    (void)colour;
    json_add_laid_out(out, report, 2);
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
