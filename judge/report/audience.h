// What each reader may see of a full report.
#pragma once

#include "base/json.h"

enum audience {
    AUDIENCE_TEACHER, // everything but the judge's own bookkeeping
    AUDIENCE_STUDENT, // what the problem's "show" allows
};

// Returns a copy. The report may be a class's row. In an exam, neither reader gets an input, an
// answer, a hint or anything that the program printed.
json_t *report_for(const json_t *report, enum audience audience, bool is_exam);
