#include "grading/lateness.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
};

struct lateness lateness_of(struct handin_time timing, time_t due) {
    bool by_due = due && timing.time;
    int64_t seconds = by_due ? timing.time - due : timing.seconds_late;
    if (seconds > 0)
        return (struct lateness){.days = (int)((seconds + DAY - 1) / DAY)};
    bool is_assumed = !by_due && timing.is_marked_late;
    return (struct lateness){.days = is_assumed, .is_assumed = is_assumed};
}

double late_penalty_percent(struct late_policy policy, int days) {
    return MIN(policy.percent * (policy.per_day ? days : MIN(days, 1)), policy.max);
}

json_t *late_policy_to_json(struct late_policy policy) {
    return json_pack("{sf sf sb}", "percent", policy.percent, "max", policy.max, "per_day",
                     policy.per_day);
}

struct late_policy late_policy_from_json(const json_t *json) {
    return (struct late_policy){.percent = member_number(json, "percent"),
                                .max = member_number(json, "max"),
                                .per_day = json_is_true(json_object_get(json, "per_day"))};
}

// strptime accepts 30 February.
static bool is_real_date(struct tm fields) {
    int day = fields.tm_mday;
    timegm(&fields);
    return fields.tm_mday == day;
}

// By the first format that fits. What it leaves out is taken from `defaults`.
static bool parse_time(const char *text, const char *const formats[], struct tm defaults,
                       time_t *time) {
    for (; *formats; formats++) {
        struct tm fields = defaults;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        const char *rest = strptime(text, *formats, &fields);
#pragma GCC diagnostic pop
        const char *end = rest && *rest ? strptime(rest, " %z", &fields) : rest;
        if (!end || *end || !is_real_date(fields))
            continue;
        long offset = fields.tm_gmtoff;
        fields.tm_isdst = -1;
        *time = *rest ? timegm(&fields) - offset : mktime(&fields);
        return *time > 0;
    }
    return false;
}

bool parse_due(const char *text, time_t *due) {
    return parse_time(text,
                      WORDS("%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S",
                            "%Y-%m-%d %H:%M", "%Y-%m-%d"),
                      (struct tm){.tm_hour = 23, .tm_min = 59, .tm_sec = 59}, due);
}

struct handin_time timing_from_blackboard(const char *stamp) {
    struct handin_time timing = {0};
    if (!parse_time(stamp, WORDS("%Y-%m-%d-%H-%M-%S"), (struct tm){0}, &timing.time))
        timing.time = 0;
    return timing;
}

// Adds up "2 days 3 hours".
static int64_t parse_duration(const char *text) {
    static const struct {
        const char *word;
        int seconds;
    } units[] = {
        {" year", 365 * DAY}, {" day", DAY}, {" hour", HOUR}, {" min", MINUTE}, {" sec", 1}};
    int64_t seconds = 0;
    for (char *end; (text = strpbrk(text, DIGIT_SET)); text = end) {
        int64_t count = strtol(text, &end, 10);
        for (size_t i = 0; i < COUNT(units); i++)
            if (starts_with(end, units[i].word) && count < 1000)
                seconds += count * units[i].seconds;
    }
    return seconds;
}

struct handin_time timing_from_moodle(const char *status, const char *modified) {
    // A draft was never handed in, so its time says nothing.
    if (strstr(status, "overdue"))
        return (struct handin_time){.is_marked_late = true};
    struct handin_time timing = {.is_marked_late = strstr(status, " late")};
    if (timing.is_marked_late)
        timing.seconds_late = parse_duration(status);
    // After an extension, Moodle alone knows the student's deadline.
    timing.is_extended = strstr(status, "Extension granted");
    if (timing.is_extended)
        return timing;
    const char *const *formats =
        WORDS("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M",
              "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M");
    if (!parse_time(modified, formats, (struct tm){0}, &timing.time))
        timing.time = 0;
    return timing;
}
