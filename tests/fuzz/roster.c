// Any bytes as a roster in CSV, with and without --id-column.
#include <assert.h>

#include "base/files.h"
#include "fuzz.h"
#include "grading/roster/roster.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error;
    AUTO_CLOSE int file = memory_file(data, size, &error);
    AUTO_FREE char *path = xformat("/proc/self/fd/%d", file);
    for (int is_chosen = 0; is_chosen < 2; is_chosen++) {
        roster_choose_id_column(is_chosen ? "Section" : NULL);
        AUTO_ROSTER struct roster roster = {0};
        if (!roster_read(path, NULL, &roster, &error))
            continue;
        for (size_t i = 0; i < roster.count; i++)
            assert(*roster.members[i].id);
        AUTO_BUFFER struct buffer upload = {0};
        if (roster_grade_heading(&roster))
            upload_render(&(struct upload){.roster = &roster}, &upload);
    }
    return 0;
}
