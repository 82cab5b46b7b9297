// The ways to print a report.
#pragma once

#include "report/audience.h"

struct format {
    const char *name;
    enum audience audience;
    void (*render)(const json_t *report, bool colour, struct buffer *out);
};

// NULL if there is none of that name.
const struct format *format_named(const char *name);
