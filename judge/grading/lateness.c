#include "grading/lateness.h"

#include "base/files.h"

#define ZONES_FOLDER "/usr/share/zoneinfo"
#define MOODLE_EXTENSION "Extension granted"

static int days_started(int64_t seconds, int grace) {
    return seconds > grace ? (int)((seconds + DAY - 1) / DAY) : 0;
}

// The system knows of no grace, so it marks as late what came within it.
static bool mark_is_forgiven(struct handin_time timing, clock_time due, int grace) {
    // It counts from the start of the deadline's minute, and the judge from the end.
    if (timing.seconds_late)
        return grace && timing.seconds_late < grace + MINUTE;
    return due && timing.time > due && timing.time - due <= grace;
}

struct lateness lateness_under(struct late_policy policy, struct handin_time timing,
                               clock_time due) {
    int grace = policy.grace_minutes * MINUTE;
    if (timing.is_extended || !due)
        due = timing.own_due;
    int marked = mark_is_forgiven(timing, due, grace)
                     ? 0
                     : MAX(days_started(timing.seconds_late, 0), timing.is_marked_late);
    if (!due || !timing.time)
        return (struct lateness){.days = marked, .is_assumed = marked && !timing.seconds_late};
    int days = days_started(timing.time - due, grace);
    int by_own_due = timing.own_due ? days_started(timing.time - timing.own_due, grace) : days;
    if (by_own_due != days)
        return (struct lateness){.days = days, .is_disputed = true, .days_marked = by_own_due};
    return (struct lateness){.days = days,
                             .is_disputed =
                                 days ? timing.is_marked_on_time : timing.is_marked_late && marked,
                             .days_marked = marked};
}

double late_penalty_percent(struct late_policy policy, int days) {
    return MIN(policy.percent * (policy.per_day ? days : MIN(days, 1)), policy.max);
}

double points_after_penalty(struct late_policy policy, int days, double points) {
    return score_round(points * (100 - late_penalty_percent(policy, days)) / 100);
}

char *describe_days(int days) {
    return days ? xformat("%d day%s late", days, days == 1 ? "" : "s") : xstrdup("on time");
}

json_t *late_policy_to_json(struct late_policy policy) {
    return json_pack("{sf sf sb so*}", "percent", policy.percent, "max", policy.max, "per_day",
                     policy.per_day, "grace_minutes",
                     policy.grace_minutes ? json_integer(policy.grace_minutes) : NULL);
}

struct late_policy late_policy_from_json(const json_t *json) {
    return (struct late_policy){.percent = member_number(json, "percent"),
                                .max = member_number(json, "max"),
                                .per_day = json_is_true(json_object_get(json, "per_day")),
                                .grace_minutes = (int)member_number(json, "grace_minutes")};
}

// strptime accepts 30 February.
static bool is_real_date(struct tm fields) {
    int day = fields.tm_mday;
    timegm(&fields);
    return fields.tm_mday == day;
}

// The C library would take any other name for UTC.
bool is_time_zone(const char *zone) {
    AUTO_FREE char *path = xformat("%s/%s", getenv("TZDIR") ? getenv("TZDIR") : ZONES_FOLDER, zone);
    AUTO_BUFFER struct buffer rules = {0};
    struct error unused;
    return equal(zone, "UTC") ||
           (!strchr(zone, '.') && *zone != '/' && read_file(path, MIB, &rules, &unused) &&
            starts_with(buffer_string(&rules), "TZif"));
}

static void choose_zone(const char *zone) {
    if (zone)
        setenv("TZ", zone, true);
    else
        unsetenv("TZ");
    tzset();
}

clock_time clock_at(time_t instant, const char *zone) {
    AUTO_FREE char *hosts_zone = getenv("TZ") ? xstrdup(getenv("TZ")) : NULL;
    if (zone)
        choose_zone(zone);
    struct tm fields;
    clock_time time = instant && localtime_r(&instant, &fields) ? timegm(&fields) : 0;
    if (zone)
        choose_zone(hosts_zone);
    return time;
}

static bool is_foreign(const struct course_zone *zone) {
    const char *own = getenv("TZ");
    return *zone->name && !(own && equal(own, zone->name));
}

clock_time zone_clock(const struct course_zone *zone, time_t instant) {
    return zone->has_offset ? instant + zone->offset
                            : clock_at(instant, is_foreign(zone) ? zone->name : NULL);
}

void zone_adopt(const struct course_zone *zone) {
    if (is_foreign(zone))
        choose_zone(zone->name);
}

// By the first format that fits. What it leaves out is taken from `defaults`.
static clock_time parse_time(const char *text, const char *const formats[], struct tm defaults,
                             const char *zone) {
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
        clock_time time = timegm(&fields);
        if (*rest && zone)
            time = clock_at(time - offset, zone);
        return MAX(time, 0);
    }
    return 0;
}

static const struct tm end_of_day = {.tm_hour = 23, .tm_min = 59, .tm_sec = 59};

bool parse_due(const char *text, const char *zone, clock_time *due) {
    *due = parse_time(text,
                      WORDS("%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S",
                            "%Y-%m-%d %H:%M", "%Y-%m-%d"),
                      end_of_day, zone);
    return *due;
}

time_t due_instant(const char *text) {
    clock_time in_utc, elsewhere;
    // Only a time with an offset reads differently in another zone.
    return parse_due(text, "UTC0", &in_utc) && parse_due(text, "EST5", &elsewhere) &&
                   in_utc != elsewhere
               ? in_utc
               : 0;
}

struct handin_time timing_from_blackboard(const char *stamp) {
    return (struct handin_time){
        .time = parse_time(stamp, WORDS("%Y-%m-%d-%H-%M-%S"), (struct tm){0}, NULL)};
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

static clock_time parse_moodle_time(const char *text, struct tm defaults) {
    return parse_time(text,
                      WORDS("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p",
                            "%A, %d %B %Y, %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M"),
                      defaults, NULL);
}

clock_time moodle_due(const char *cell) {
    cell += strspn(cell, ":- ");
    AUTO_FREE char *date =
        xstrndup(cell, strstr(cell, " - ") ? (size_t)(strstr(cell, " - ") - cell) : strlen(cell));
    return parse_moodle_time(date, end_of_day);
}

struct handin_time timing_from_moodle(const char *status, const char *modified, clock_time own_due,
                                      bool is_override) {
    // A draft was never handed in, so its time says nothing.
    if (strstr(status, "overdue"))
        return (struct handin_time){.is_marked_late = true};
    bool is_late = strstr(status, " late");
    const char *extension = strstr(status, MOODLE_EXTENSION);
    if (extension)
        own_due = moodle_due(extension + strcspn(extension, ":"));
    return (struct handin_time){.is_marked_late = is_late,
                                .is_marked_on_time = !is_late && starts_with(status, "Submitted"),
                                .is_extended = extension || is_override,
                                .time = parse_moodle_time(modified, (struct tm){0}),
                                .own_due = own_due,
                                .seconds_late = is_late ? parse_duration(status) : 0};
}
