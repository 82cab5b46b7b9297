#include "author/audit.h"

#include <stdarg.h>
#include <stdio.h>

void audit_record(const struct audit *audit, const char *name, const struct strings *faults,
                  const char *summary_format, ...) {
    char summary[256];
    va_list arguments;
    va_start(arguments, summary_format);
    vsnprintf(summary, sizeof summary, summary_format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(audit->report, "checks"),
                          json_pack("{ss sb so so}", "name", name, "passed", !faults->count,
                                    "summary", json_text(summary), "faults", json_strings(faults)));
    if (faults->count)
        json_object_set_new(audit->report, "passed", json_false());
}
