// The ways to print a report.
#pragma once

#include "base/json.h"

struct format {
    const char *name;
    void (*render)(const json_t *report, bool colour, struct buffer *out);
};

// NULL if there is none of that name.
const struct format *format_named(const char *name);
