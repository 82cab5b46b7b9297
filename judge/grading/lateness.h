// When work is late, and what that costs.
//
// A download's times name no zone. So every time here is a reading of the course's own clock,
// counted in seconds as if that were UTC. The host's zone then plays no part, and each day late
// ends at the hour of the deadline, even where the clocks change.
#pragma once

#include <time.h>

#include "base/error.h"
#include "base/json.h"

// 0 is a time that is not known.
typedef int64_t clock_time;

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
};

// What a download or a roster says about the time of one hand-in. All zero is "nothing".
struct handin_time {
    bool is_marked_late, is_marked_on_time;
    bool is_extended; // the assignment's deadline is not this student's
    clock_time time;
    clock_time own_due;   // the system's deadline for this student
    int64_t seconds_late; // by the system's own deadline; 0 if it is not known
};

struct lateness {
    int days; // 0 for work on time; a started day counts
    bool is_assumed;
    bool is_disputed; // the system and the deadline disagree on how late it is
    int days_marked;  // by the system alone
};

// `percent` is 0 for an assignment that has no such policy.
struct late_policy {
    double percent, max; // shares of the points earned
    bool per_day;
    int grace_minutes; // work that is no later than this is on time
};

// The course's clock: a named zone, or else the offset in `due`, or else the host's zone.
struct course_zone {
    char name[64]; // or ""
    bool has_offset;
    int offset; // in seconds east of UTC
};

// Past the policy's grace, the days count from the deadline itself.
struct lateness lateness_under(struct late_policy policy, struct handin_time timing,
                               clock_time due);
// The share of the points that is taken off, from 0 to 100.
double late_penalty_percent(struct late_policy policy, int days);
// What is left of the points after that.
double points_after_penalty(struct late_policy policy, int days, double points);
// "on time" or "2 days late".
char *describe_days(int days);
json_t *late_policy_to_json(struct late_policy policy);
struct late_policy late_policy_from_json(const json_t *json);

// Whether the host knows a name such as "America/New_York".
bool is_time_zone(const char *zone);
// What the clock showed at that instant in the zone, or with NULL in the host's own. Only the
// latter is thread-safe.
clock_time clock_at(time_t instant, const char *zone);
// The same for the course's clock. It is thread-safe once the zone is adopted.
clock_time zone_clock(const struct course_zone *zone, time_t instant);
// Makes a named zone the process's own.
void zone_adopt(const struct course_zone *zone);
// "2026-03-08T23:59" gives the last second of the minute or day that it names. An offset after it
// is that of the course's clock, unless there is a `zone`.
bool parse_due(const char *text, const char *zone, clock_time *due);
// The instant that such a text names by its offset; 0 if it has none.
time_t due_instant(const char *text);
// Blackboard's "2026-03-08-21-14-05".
struct handin_time timing_from_blackboard(const char *stamp);
// The English cell "Due date" of a worksheet.
clock_time moodle_due(const char *cell);
// Its cells "Status" and "Last modified (submission)".
struct handin_time timing_from_moodle(const char *status, const char *modified, clock_time own_due,
                                      bool is_override);
