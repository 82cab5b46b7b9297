// Questions about the cases of a report.
#pragma once

#include "base/json.h"

struct group_cases {
    int count, passed;
    const json_t *first_failure; // NULL if none failed
};

struct group_cases cases_of_group(const json_t *report, const json_t *group);
