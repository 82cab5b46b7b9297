#include "author/verify/verification.h"

#include <stdarg.h>
#include <stdio.h>

void verification_record(const struct verification *verification, const char *name,
                         const struct strings *faults, const char *summary_format, ...) {
    char summary[256];
    va_list arguments;
    va_start(arguments, summary_format);
    vsnprintf(summary, sizeof summary, summary_format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(verification->report, "checks"),
                          json_pack("{ss sb so so}", "name", name, "passed", !faults->count,
                                    "summary", string_to_json(summary), "faults",
                                    strings_to_json(faults)));
    if (faults->count)
        json_object_set_new(verification->report, "passed", json_false());
}
