// What a student's hand-ins come to. As in `judge grade`, the last one for each problem counts, and
// the latest of those decides what share of the whole assignment's points is taken off.
#include "report/html/html.h"
#include "serve/serve.h"

json_t *clock_to_view(clock_time time) {
    char text[64];
    struct tm fields;
    strftime(text, sizeof text, "%a %-d %b %Y, %H:%M:%S", gmtime_r(&(time_t){time}, &fields));
    return json_string(text);
}

static int days_late_at(const struct course *course, time_t instant) {
    struct handin_time timing = {.time = course_clock(course, instant)};
    return lateness_of(timing, course->due).days;
}

static json_t *days_to_view(int days) {
    return days ? json_sprintf("%d day%s late", days, days == 1 ? "" : "s") : NULL;
}

static bool is_scored(const struct attempt *attempt) {
    return attempt->status == ATTEMPT_DONE && attempt->gist.has_score;
}

static double points_of(const struct offer *offer, const struct attempt *attempt) {
    const struct gist *gist = &attempt->gist;
    return gist->max_score > 0 ? score_round(gist->score * offer->points / gist->max_score) : 0;
}

static struct standing badge_of(const struct attempt *attempt) {
    if (attempt->status != ATTEMPT_DONE)
        return (struct standing){attempt->status == ATTEMPT_QUEUED ? "Waiting" : "Running", "none"};
    if (!attempt->gist.has_score || !*attempt->gist.verdict)
        return (struct standing){"No score", "open"};
    return standing_of_verdict(verdict_from_id(attempt->gist.verdict));
}

json_t *attempt_to_view(const struct course *course, const struct attempt *attempt) {
    const struct offer *offer = course_find(course, attempt->problem);
    json_t *view = json_pack("{ss so so so so* sb}", "id", attempt->id, "problem",
                             string_to_json(attempt->problem), "time",
                             clock_to_view(course_clock(course, attempt->received)), "badge",
                             standing_to_json(badge_of(attempt)), "late",
                             days_to_view(days_late_at(course, attempt->received)), "is_waiting",
                             attempt->status != ATTEMPT_DONE);
    if (offer && is_scored(attempt)) {
        put(view, "score", score_to_json(points_of(offer, attempt)));
        put(view, "max_score", score_to_json(offer->points));
    }
    return view;
}

static const struct attempt *last_hand_in(const struct attempts *attempts, const char *student,
                                          const char *problem, json_int_t *count) {
    const struct attempt *last = NULL;
    for (size_t i = 0; i < attempts->count; i++) {
        const struct attempt *attempt = &attempts->items[i];
        if (attempt->kind == ATTEMPT_HAND_IN && equal(attempt->student, student) &&
            equal(attempt->problem, problem)) {
            last = attempt;
            ++*count;
        }
    }
    return last;
}

json_t *standing_to_view(const struct course *course, const struct attempts *attempts,
                         const char *student) {
    json_t *problems = json_array();
    double earned = 0, max_score = 0;
    int days = 0, unscored = 0;
    for (size_t i = 0; i < course->count; i++) {
        const struct offer *offer = &course->offers[i];
        json_int_t count = 0;
        const struct attempt *last = last_hand_in(attempts, student, offer->id, &count);
        json_array_append_new(problems,
                              json_pack("{so so so sI so*}", "id", string_to_json(offer->id),
                                        "title", string_to_json(offer->title), "points",
                                        score_to_json(offer->points), "hand_ins", count, "counting",
                                        last ? attempt_to_view(course, last) : NULL));
        max_score += offer->points;
        if (!last)
            continue;
        days = MAX(days, days_late_at(course, last->received));
        if (is_scored(last))
            earned += points_of(offer, last);
        else
            unscored++;
    }
    double percent = late_penalty_percent(course->late, days);
    double left = score_round(earned * (100 - percent) / 100);
    json_t *view =
        json_pack("{so so so so* so*}", "problems", problems, "score", score_to_json(left),
                  "max_score", score_to_json(max_score), "late", days_to_view(days), "unscored",
                  unscored ? json_integer(unscored) : NULL);
    put(view, "earned", score_to_json(earned));
    if (percent > 0)
        put(view, "penalty",
            json_pack("{sf so}", "percent", percent, "points", score_to_json(earned - left)));
    return view;
}

static void describe_cost(const json_t *standing, double percent, struct buffer *text) {
    double before = member_number(json_object_get(standing, "penalty"), "percent");
    double earned = member_number(standing, "earned");
    if (percent == 0) {
        buffer_add(text, " It will be marked as late, and your teacher decides what that costs.");
    } else if (percent == before) {
        buffer_printf(text, " Late work already costs you %g%% of your points, and that stays so.",
                      percent);
    } else {
        buffer_printf(text, " It costs %g%% of your points for the whole assignment", percent);
        if (before > 0)
            buffer_printf(text, ", in place of %g%%", before);
        if (earned > 0)
            buffer_printf(text, ": %g of the %g that you have so far",
                          score_round(earned - score_round(earned * (100 - percent) / 100)),
                          earned);
        buffer_add(text, ".");
    }
}

bool late_warning(const struct request *request, int agreed_days, json_t **warning,
                  struct error *error) {
    const struct course *course = request->course;
    const char *student = request->person.id;
    int days = days_late_at(course, time(NULL));
    *warning = NULL;
    if (days <= agreed_days)
        return true;
    AUTO_ATTEMPTS struct attempts counting = {0};
    struct attempt_filter filter = {
        .student = student, .only_hand_ins = true, .only_counting = true};
    if (!store_list(request->server->store, filter, &counting, error))
        return false;
    json_int_t count = 0;
    const struct attempt *last = last_hand_in(&counting, student, request->form->problem, &count);
    json_auto_t *standing = standing_to_view(course, &counting, student);
    json_auto_t *late = days_to_view(days);
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "The deadline has passed, and this hand-in would be %s.",
                  json_string_value(late));
    describe_cost(standing, late_penalty_percent(course->late, days), &text);
    if (last && !days_late_at(course, last->received)) {
        const struct offer *offer = course_find(course, last->problem);
        buffer_add(&text, " It replaces your hand-in that was on time");
        if (offer && is_scored(last))
            buffer_printf(&text, " and scored %g of %g", points_of(offer, last), offer->points);
        buffer_add(&text, ", even if it scores less.");
    }
    *warning = json_pack("{ss si}", "error", text.data, "days_late", days);
    return true;
}
