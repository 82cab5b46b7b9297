// Any bytes as a file of unit tests, before and after the preprocessor, and as what each framework
// says of a failure.
#include "fuzz.h"
#include "lang/native/native.h"
#include "problem/unit/unit.h"

static void load(const char *text, size_t size, const struct framework *framework) {
    struct unit_tests *unit = xcalloc(1, sizeof *unit);
    struct problem problem = {.unit = unit};
    struct unit_source *source = PUSH(unit->sources, unit->source_count);
    source->file = source_from_bytes("t.c", text, size);
    source->outline = outline_of(&source->file);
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

static void read_as_students_header(const char *text) {
    AUTO_SOURCE struct source header = source_from_bytes("m.h", text, strlen(text));
    AUTO_FILESET struct fileset files = fileset_make(&header, NULL);
    AUTO_FREE char *listing = xformat("# 1 \"m.h\"\n%s", text);
    AUTO_BUILD_ATTEMPT struct build_attempt attempt = {0};
    trust_read(listing, &files, &header, &attempt);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    read_as_students_header(text);
    load(text, strlen(text), &no_framework);
    for (const char *const *header = WORDS("unity.h", "cmocka.h", "check.h"); *header; header++)
        load(text, strlen(text), framework_of_header(*header));
    return 0;
}
