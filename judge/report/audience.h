// What each reader may see of a full report.
#pragma once

#include "base/json.h"

enum audience {
    AUDIENCE_TEACHER, // everything but the judge's own bookkeeping
    AUDIENCE_STUDENT, // what the problem's "show" allows
    AUDIENCE_EXAM,    // no input, answer, hint or debug output
};

// Returns a copy. Keys that it does not know, such as those of a class's row, are kept.
json_t *report_for(const json_t *report, enum audience audience);
