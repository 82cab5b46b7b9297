// Properties of what grading stores and computes.
#include "base/utf8.h"
#include "check.h"
#include "grading/download/names.h"
#include "grading/matching/handin.h"
#include "grading/results/results.h"

static const char *const pieces[] = {"int x", "\n", "\"",   "/*", "*/", "//", "\\",
                                     "'",     "é",  "\xB3", "-1", ".c", "%"};

static bool a_stored_file_comes_back_as_it_was(struct random *random) {
    AUTO_BUFFER struct buffer bytes = jumble(random, pieces, COUNT(pieces)), again = {0};
    AUTO(blob_store_close) struct blob_store blobs = {0};
    AUTO(handin_free)
    struct handin handin = {.timing = {.time = random_below(random, 2000000000)}}, loaded = {0};
    struct submitted_file file = {.name = "a.c", .is_kept = true};
    struct error error;
    REQUIRE(store_open_temporary(&blobs, &error) &&
            blob_store_add(&blobs, blob_of_buffer(&bytes), &file.bytes, &error));
    handin_add_file(&handin, file);
    json_auto_t *stored = handin_to_json(&handin, &error);
    AUTO_BUFFER struct buffer line = {0};
    buffer_add_json(&line, stored);
    json_auto_t *read = json_loads(line.data, 0, NULL);
    REQUIRE(handin_from_json(read, &blobs, &loaded, &error) && loaded.file_count == 1);
    REQUIRE(loaded.files->is_kept && loaded.timing.time == handin.timing.time);
    REQUIRE(store_read(loaded.files->bytes, &again, &error));
    REQUIRE(again.length == bytes.length &&
            !memcmp(buffer_string(&again), bytes.data, bytes.length));
    return true;
}

static bool undecoded_names_stay_apart(struct random *random) {
    char a[] = {'x', (char)(0x80 + random_below(random, 128)), '\0'};
    char b[] = {'x', (char)(0x80 + random_below(random, 128)), '\0'};
    AUTO_FREE char *left = name_spell_bytes(a), *right = name_spell_bytes(b);
    REQUIRE(utf8_valid(left, strlen(left)) && equal(left, right) == equal(a, b));
    return true;
}

static double total_of(int score, int days, struct late_policy late, double add) {
    struct adjustment adjustment = {
        .student = "a", .problem = WHOLE_ASSIGNMENT, .add = add, .file = "", .comment = ""};
    const struct outline outline = {.problems = &(struct outline_problem){.max_score = 50},
                                    .count = 1};
    json_auto_t *record = json_pack("{ss s[{ss si si si}]}", "id", "a", "rows", "status", "graded",
                                    "score", score, "max_score", 100, "days_late", days);
    const struct adjustments adjustments = {.items = &adjustment, .count = 1};
    const struct grade_rules rules = {
        .outline = &outline, .late = late, .adjustments = &adjustments};
    AUTO_TRANSCRIPT struct transcript student = transcript_parse(record);
    AUTO_TOTAL struct total total = total_compute(&rules, &student);
    return total.score;
}

static bool a_later_day_never_pays_and_the_cap_holds(struct random *random) {
    const struct late_policy late = {.percent = (double)random_below(random, 101),
                                     .max = (double)random_below(random, 101),
                                     .per_day = random_below(random, 2)};
    int score = (int)random_below(random, 101), days = (int)random_below(random, 20);
    REQUIRE(total_of(score, 0, late, 0) == score / 2.0);
    REQUIRE(total_of(score, days + 1, late, 0) <= total_of(score, days, late, 0));
    REQUIRE(total_of(score, days, late, 0) >= score / 2.0 * (100 - late.max) / 100 - 0.006);
    REQUIRE(total_of(score, days, late, -1000) == 0);
    return true;
}

// Each day late ends at the hour of the deadline, whichever offset spells it and whatever the date.
static bool days_late_follow_the_clock_of_the_zone(struct random *random) {
    const char *zone = "America/New_York";
    time_t instant = 1000000000 + random_below(random, 1000000000);
    int hours = (int)random_below(random, 24) - 11, days = (int)random_below(random, 200);
    time_t shifted = instant + hours * 3600, later = clock_at(instant, zone) + days * 86400;
    char local[32], stamp[32];
    strftime(local, sizeof local, "%Y-%m-%dT%H:%M:%S", gmtime(&shifted));
    strftime(stamp, sizeof stamp, "%Y-%m-%d-%H-%M-%S", gmtime(&later));
    AUTO_FREE char *text = xformat("%s%+03d:00", local, hours);
    clock_time due;
    REQUIRE(parse_due(text, NULL, &due) && due == shifted);
    REQUIRE(parse_due(text, zone, &due) &&
            (instant - due == 4 * 3600 || instant - due == 5 * 3600));
    struct handin_time timing = timing_from_blackboard(stamp);
    REQUIRE(lateness_under((struct late_policy){0}, timing, due).days == days);
    timing.time++;
    REQUIRE(lateness_under((struct late_policy){0}, timing, due).days == days + 1);
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"a stored file comes back as it was", a_stored_file_comes_back_as_it_was, 300},
        {"undecoded names stay apart", undecoded_names_stay_apart, 1000},
        {"a later day never pays, and the cap holds", a_later_day_never_pays_and_the_cap_holds,
         1000},
        {"days late follow the clock of the zone", days_late_follow_the_clock_of_the_zone, 1000},
    };
    return check_all(properties, COUNT(properties));
}
