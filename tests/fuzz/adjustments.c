// Any bytes as adjustments.csv, for a class of two with one problem and one mark.
#include <assert.h>
#include <unistd.h>

#include "base/files.h"
#include "fuzz.h"
#include "grading/results/adjustments.h"

static char path[] = "/tmp/judge-fuzz-XXXXXX";

static void clean_up(void) {
    remove_tree(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct folder folder;
    if (!folder.path) {
        folder.path = mkdtemp(path);
        assert(folder.path);
        atexit(clean_up);
    }
    struct error error;
    AUTO_FREE char *file = path_join(path, ADJUSTMENTS_FILE);
    const struct outline outline = {.problems =
                                        &(struct outline_problem){.id = "1", .title = "Twice"},
                                    .count = 1,
                                    .marks = &(struct hand_mark){.name = "style"},
                                    .mark_count = 1};
    json_auto_t *names = json_pack("{ss ss}", "11", "Quill, Ada", "12", "Bo");
    AUTO_ADJUSTMENTS struct adjustments adjustments = {.separator = ','};
    if (!write_file(file, data, size, &error) ||
        !adjustments_read(&folder, &outline, &adjustments, &error) ||
        !adjustments_resolve(&adjustments, names, &(struct roster){0}, &error))
        return 0;
    for (const struct adjustment *row = adjustments.items;
         adjustments.count && row < adjustments.items + adjustments.count; row++) {
        assert(row->is_group || json_object_get(names, row->student));
        assert(!row->place.line || (row->place.line > 0 && row->place.file && *row->comment));
    }
    json_decref(adjustments_suggest(&adjustments, (struct suggestion){.student = "11"}));
    return 0;
}
