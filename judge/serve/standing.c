// What a student's hand-ins come to. As in `judge grade`, the last one for each problem counts, and
// if that is late, it loses a share of its own points.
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
    return lateness_under(course->late, timing, course->due).days;
}

static json_t *days_to_view(int days) {
    AUTO_FREE char *words = describe_days(days);
    return days ? json_string(words) : NULL;
}

static bool is_scored(const struct attempt *attempt) {
    return attempt->status == ATTEMPT_DONE && attempt->gist.has_score;
}

static double points_of(const struct offer *offer, const struct attempt *attempt) {
    const struct gist *gist = &attempt->gist;
    return gist->max_score > 0 ? score_round(gist->score * offer->points / gist->max_score) : 0;
}

static double cost_of(const struct course *course, double points, int days) {
    return points - points_after_penalty(course->late, days, points);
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
        double points = points_of(offer, attempt);
        double cost = cost_of(course, points, days_late_at(course, attempt->received));
        if (cost > 0)
            put(view, "earns", json_pack("{so}", "points", score_to_json(points - cost)));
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
    double earned = 0, lost = 0, max_score = 0;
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
        int days_late = days_late_at(course, last->received);
        double points = is_scored(last) ? points_of(offer, last) : 0;
        days = MAX(days, days_late);
        earned += points;
        lost += cost_of(course, points, days_late);
        unscored += !is_scored(last);
    }
    json_t *view =
        json_pack("{so so so so* so*}", "problems", problems, "score", score_to_json(earned - lost),
                  "max_score", score_to_json(max_score), "late", days_to_view(days), "unscored",
                  unscored ? json_integer(unscored) : NULL);
    if (lost > 0)
        put(view, "penalty", json_pack("{so}", "points", score_to_json(lost)));
    return view;
}

static void describe_cost(const struct course *course, const struct offer *offer, int days,
                          struct buffer *text) {
    double percent = late_penalty_percent(course->late, days);
    if (percent == 0)
        buffer_add(text, " It will be marked as late, and your teacher decides what that costs.");
    else
        buffer_printf(text, " It loses %g%% of its points, so it can earn at most %g of %g.",
                      percent, offer->points - cost_of(course, offer->points, days), offer->points);
}

static void describe_replaced(const struct course *course, const struct offer *offer,
                              const struct attempt *last, struct buffer *text) {
    int days = days_late_at(course, last->received);
    double points = points_of(offer, last);
    buffer_printf(text, " It replaces your hand-in that was %s", days ? "late too" : "on time");
    if (is_scored(last))
        buffer_printf(text, " and earns %g", points - cost_of(course, points, days));
    buffer_add(text, ", even if it scores less.");
}

bool late_warning(const struct request *request, int agreed_days, json_t **warning,
                  struct error *error) {
    const struct course *course = request->course;
    const struct upload_form *form = request->form;
    const struct offer *offer = course_find(course, form->problem);
    int days = days_late_at(course, form->received ? form->received : time(NULL));
    *warning = NULL;
    if (!offer || days <= agreed_days)
        return true;
    AUTO_ATTEMPTS struct attempts earlier = {0};
    struct attempt_filter filter = {
        .student = request->person.id, .problem = offer->id, .only_hand_ins = true};
    if (!store_list(request->server->store, filter, &earlier, error))
        return false;
    AUTO_FREE char *late = describe_days(days);
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "The deadline has passed, and this hand-in would be %s.", late);
    describe_cost(course, offer, days, &text);
    if (earlier.count)
        describe_replaced(course, offer, &earlier.items[earlier.count - 1], &text);
    *warning = json_pack("{ss si}", "error", text.data, "days_late", days);
    return true;
}
