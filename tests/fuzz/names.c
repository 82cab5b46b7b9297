// Any bytes as the name of an entry in a download.
#include <assert.h>

#include "base/files.h"
#include "base/utf8.h"
#include "grading/download/names.h"
#include "grading/lateness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_reading(const char *path, struct origin origin) {
    const char *const fields[] = {origin.id, origin.name, origin.file};
    for (size_t i = 0; i < COUNT(fields); i++)
        assert(utf8_valid(fields[i], strlen(fields[i])));
    assert(*origin.id && !strchr(origin.id, '/'));
    assert(ends_with(path, origin.file));
    if (origin.layout == LAYOUT_BRIGHTSPACE) {
        assert(!*origin.attempt || timing_from_blackboard(origin.attempt).time);
        assert(starts_with(path, origin.folder) && !strchr(origin.folder, '/'));
    }
    AUTO_FREE char *page = name_for_file(origin.id);
    assert(*page && *page != '.' && *page != '-' && strlen(page) < 100);
    assert(!strpbrk(page, "/\\:%#?\"<> "));
}

static void check_origin(const char *path) {
    AUTO_ORIGIN struct origin origin = origin_of(path);
    check_reading(path, origin);
    for (enum layout layout = LAYOUT_CANVAS; layout < LAYOUT_COUNT; layout++)
        for (size_t split = 0; split < 2; split++) {
            AUTO_ORIGIN struct origin other = {0};
            if (origin_read(path, layout, split, &other))
                check_reading(path, other);
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *raw = xstrndup((const char *)data, size);
    bool undecoded = false;
    AUTO_FREE char *path = name_clean(raw, &undecoded);
    assert(utf8_valid(path, strlen(path)) && !strchr(path, '\\'));
    AUTO_FREE char *plain = name_without_counter(path_name(path));
    assert(strlen(plain) <= strlen(path));
    if (!*path || name_escapes(path) || name_is_junk(path))
        return 0;
    AUTO_FREE char *folder = xformat("%s/", path);
    check_origin(path);
    check_origin(folder);
    return 0;
}
