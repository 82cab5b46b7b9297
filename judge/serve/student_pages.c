// The pages of a student: the assignment, a problem with its editor, and one attempt.
#include <ctype.h>

#include "base/embed.h"
#include "serve/serve.h"

EMBED(serve_home_html, "judge/serve/templates/home.html");
EMBED(serve_problem_html, "judge/serve/templates/problem.html");
EMBED(serve_attempt_html, "judge/serve/templates/attempt.html");

// A name may hold any character.
json_t *link_to(const struct request *request, const char *kind, const char *name) {
    AUTO_BUFFER struct buffer link = {0};
    buffer_printf(&link, "%s/%s/", request->home, kind);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        buffer_printf(&link, isalnum(*at) || strchr("-_.", *at) ? "%c" : "%%%02X", *at);
    return json_string(link.data);
}

// It is rounded down, so that nobody is told of more time than they have.
static char *describe_span(int64_t seconds) {
    if (seconds >= 2 * (int64_t)DAY)
        return xformat("%d days", (int)(seconds / DAY));
    if (seconds >= 2 * (int64_t)HOUR)
        return xformat("%d hours", (int)(seconds / HOUR));
    if (seconds >= 2 * (int64_t)MINUTE)
        return xformat("%d minutes", (int)(seconds / MINUTE));
    return xstrdup("under 2 minutes");
}

json_t *due_to_view(const struct course *course) {
    if (!course->due)
        return NULL;
    // The clocks may change before the deadline, so the offset is the one that holds then.
    time_t now = time(NULL), near = course->due - (course_clock(course, now) - now);
    int64_t offset = course_clock(course, near) - near, left = course->due - offset - now;
    int minutes = (int)(llabs(offset) / MINUTE);
    AUTO_FREE char *from_utc =
        xformat("UTC%s%02d:%02d", offset < 0 ? "−" : "+", minutes / 60, minutes % 60);
    AUTO_FREE char *place = replace_all(course->zone.name, "_", " ");
    AUTO_FREE char *span = describe_span(llabs(left));
    const char *tone = left < DAY ? "limit" : "none";
    int grace = course->late.grace_minutes;
    bool is_past = left + grace * (int64_t)MINUTE < 0;
    return json_pack("{so so* so so so* ss}", "time", clock_to_view(course->due), "grace",
                     grace ? json_sprintf("%d minute%s", grace, grace == 1 ? "" : "s") : NULL,
                     "zone",
                     strchr(place, '/') ? json_sprintf("%s, %s", strrchr(place, '/') + 1, from_utc)
                                        : json_string(offset ? from_utc : "UTC"),
                     "distance", json_sprintf(left < 0 ? "%s ago" : "in %s", span), "seconds",
                     left > 0 && left < 2 * (int64_t)MINUTE ? json_integer(left) : NULL, "tone",
                     is_past ? "bad" : tone);
}

static json_t *begin_view(const struct request *request, const char *title) {
    const struct person *person = &request->person;
    return json_pack("{so so so*}", "title", string_to_json(title), "name",
                     string_to_json(*person->name ? person->name : person->id), "due",
                     due_to_view(request->course));
}

bool page_home(const struct request *request, struct reply *reply, struct error *error) {
    const struct course *course = request->course;
    AUTO_ATTEMPTS struct attempts hand_ins = {0};
    struct attempt_filter filter = {.student = request->person.id, .only_hand_ins = true};
    if (!store_list(request->server->store, filter, &hand_ins, error))
        return false;
    const char *title = *course->title ? course->title : "Problems";
    json_auto_t *view = begin_view(request, title);
    json_t *standing = standing_to_view(course, &hand_ins, request->person.id);
    json_t *problems = json_object_get(standing, "problems");
    for (size_t i = 0; i < course->count; i++)
        put(json_array_get(problems, i), "href",
            link_to(request, "problems", course->offers[i].id));
    put(view, "problems", json_incref(problems));
    put(view, "standing", standing);
    if (course->due && course->late.percent > 0)
        put(view, "policy", late_policy_to_json(course->late));
    put(view, "marks", json_incref(course->marks));
    page_fill(request, title, serve_home_html, view, reply);
    return true;
}

// As text, for an attribute that the script reads.
static json_t *starters_to_view(const struct offer *offer) {
    AUTO_FREE char *text = json_dumps(offer->starters, JSON_ENSURE_ASCII);
    return json_string(text);
}

// Newest first.
static json_t *hand_ins_to_view(const struct request *request, const struct attempts *hand_ins) {
    json_t *list = json_array();
    for (size_t i = hand_ins->count; i-- > 0;) {
        json_t *item = attempt_to_view(request->course, &hand_ins->items[i]);
        put(item, "href", link_to(request, "attempts", hand_ins->items[i].id));
        put(item, "counts", json_boolean(i + 1 == hand_ins->count));
        json_array_append_new(list, item);
    }
    return list;
}

// It leaves out the token, so that a draft outlasts a new link and gives no link away.
static json_t *draft_key(const struct request *request, const struct offer *offer) {
    struct digest digest = digest_begin();
    digest_string(&digest, request->course->title);
    digest_string(&digest, request->person.id);
    digest_string(&digest, offer->id);
    return json_string(digest_end(&digest).hex);
}

bool page_problem(const struct request *request, struct reply *reply, struct error *error) {
    const struct offer *offer = course_find(request->course, request->name);
    if (!offer)
        return page_missing(request, reply);
    AUTO_ATTEMPTS struct attempts hand_ins = {0};
    struct attempt_filter filter = {
        .student = request->person.id, .problem = offer->id, .only_hand_ins = true};
    int left;
    if (!store_list(request->server->store, filter, &hand_ins, error) ||
        !tries_left(request, offer->id, &left, error))
        return false;
    json_auto_t *view = begin_view(request, offer->title);
    put(view, "id", string_to_json(offer->id));
    put(view, "points", score_to_json(offer->points));
    put(view, "statement", string_to_json(offer->statement));
    put(view, "samples", json_incref(offer->samples));
    put(view, "given", json_incref(offer->given));
    put(view, "takes_input", json_boolean(offer->own_input));
    put(view, "own_input", string_to_json(offer->own_input));
    put(view, "starters", starters_to_view(offer));
    put(view, "draft", draft_key(request, offer));
    put(view, "hand_ins", hand_ins_to_view(request, &hand_ins));
    if (left >= 0)
        put(view, "tries",
            json_pack("{si si}", "left", left, "per_hour", request->course->tries_per_hour));
    page_fill(request, offer->title, serve_problem_html, view, reply);
    return true;
}

bool page_attempt(const struct request *request, struct reply *reply, struct error *error) {
    struct store *store = request->server->store;
    bool is_teacher = request->person.role == ROLE_TEACHER;
    AUTO_ATTEMPT struct attempt attempt = {0};
    if (!find_attempt(request, &attempt, reply, error))
        return false;
    if (reply->status)
        return page_missing(request, reply);
    json_auto_t *shown = NULL;
    if (attempt.status == ATTEMPT_DONE && !store_read_shown(store, attempt.id, &shown, error))
        return false;
    const struct offer *offer = course_find(request->course, attempt.problem);
    const char *title = offer ? offer->title : attempt.problem;
    json_auto_t *view = json_pack("{so so so so* sO*}", "title", string_to_json(title), "attempt",
                                  attempt_to_view(request->course, &attempt), "back",
                                  is_teacher ? json_string(request->home)
                                             : link_to(request, "problems", attempt.problem),
                                  "student", is_teacher ? string_to_json(attempt.student) : NULL,
                                  "html", json_object_get(shown, "html"));
    page_fill(request, title, serve_attempt_html, view, reply);
    return true;
}
