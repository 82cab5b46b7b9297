// A student's source for the feedback page: coloured, numbered, and marked where the report points.
#pragma once

#include "base/json.h"

// {"name", "lines": [{"number", "code", "mark", "remarks"}], "cut_after"}; "code" is markup.
json_t *listing_to_json(const json_t *report, const char *name, const char *source);
