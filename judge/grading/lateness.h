// When work is late, and what that costs.
#pragma once

#include <time.h>

#include "base/error.h"
#include "base/json.h"

// What a download or a roster says about the time of one hand-in. All zero is "nothing".
struct handin_time {
    bool is_marked_late;
    bool is_extended;     // the student has a deadline of their own
    time_t time;          // 0 if it is not known
    int64_t seconds_late; // by the system's own deadline; 0 if it is not known
};

struct lateness {
    int days; // 0 for work on time; a started day counts
    bool is_assumed;
};

// `percent` is 0 for an assignment that has no such policy.
struct late_policy {
    double percent, max; // shares of the points earned
    bool per_day;
};

// `due` is 0 if the assignment names none.
struct lateness lateness_of(struct handin_time timing, time_t due);
// The share of the points that is taken off, from 0 to 100.
double late_penalty_percent(struct late_policy policy, int days);
json_t *late_policy_to_json(struct late_policy policy);
struct late_policy late_policy_from_json(const json_t *json);

// "2026-03-08T23:59", in local time unless an offset follows. Gives the last second of the minute
// or day that it names.
bool parse_due(const char *text, time_t *due);
// Blackboard's "2026-03-08-21-14-05".
struct handin_time timing_from_blackboard(const char *stamp);
// The English cells "Status" and "Last modified (submission)" of a worksheet.
struct handin_time timing_from_moodle(const char *status, const char *modified);
