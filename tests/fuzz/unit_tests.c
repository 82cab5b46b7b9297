// Any bytes as a file of unit tests, and as what each framework says of a failure.
#include "fuzz.h"
#include "problem/unit/unit.h"

static void load(const char *text, size_t size, const struct framework *framework) {
    struct unit_tests *unit = xcalloc(1, sizeof *unit);
    struct problem problem = {.unit = unit};
    struct unit_source *source = PUSH(unit->sources, unit->source_count);
    source->file = source_from_bytes("t.c", text, size);
    source->outline =
        file_outline_make(buffer_string(&source->file.text), source->file.text.length);
    source->framework = framework;
    struct error error;
    if (unit_list_tests(unit, &problem.build.provided, &error))
        unit_provide(unit, &problem.build, &error);
    unit_free(&problem);
    recipe_free(&problem.build);
    if (framework->read_line)
        framework->read_line(text);
    free(framework->read_values(text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    load(text, strlen(text), &no_framework);
    for (const char *const *header = WORDS("unity.h", "cmocka.h", "check.h"); *header; header++)
        load(text, strlen(text), framework_of_header(*header));
    return 0;
}
