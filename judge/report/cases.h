// Questions about the cases of a report.
#pragma once

#include "base/json.h"
#include "evaluate/verdict.h"

// Of a report, a group or a case.
enum verdict verdict_in(const json_t *object);
// False if the judge failed, or the result is held for a teacher.
bool report_has_grade(const json_t *report);
// The cases, after one named "compile" (for a JE, "judge"), so that there is always a test to fail.
// Each broken rule follows as a failed one, and so does a rule that the program kept from being
// checked.
json_t *steps_of(const json_t *report);

struct group_cases {
    int count, passed;
    const json_t *first_failure; // NULL if none failed
};

struct group_cases cases_of_group(const json_t *report, const json_t *group);
// Whether an "explanation" has an input on which the submission fails.
bool shows_failing_input(const json_t *explanation);
