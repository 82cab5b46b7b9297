// The teacher's pages: how the class stands, and one student's hand-ins and link.
#include "base/embed.h"
#include "report/html/html.h"
#include "report/report.h"
#include "serve/serve.h"

EMBED(teacher_class_html, "judge/serve/templates/teacher_class.html");
EMBED(teacher_student_html, "judge/serve/templates/teacher_student.html");

#define FAILURES_SHOWN 12
#define PASSED (-1)

// The students whose hand-ins for one problem went wrong in one way.
struct failure_group {
    char *kind, *case_name;
    bool has_score;
    json_t *badge;
    json_t *stuck;              // those whose last hand-in it is
    json_int_t past;            // how many others met it earlier
    const struct person *added; // the last to be counted, since nobody counts twice
    size_t order;
};

struct problem_tally {
    json_int_t handed_in, accepted;
    struct failure_group *groups;
    size_t count;
    json_t *cases; // {NAME: how many fail it, or PASSED if anybody passes}; or NULL
};

struct class_tally {
    const struct request *request;
    struct problem_tally *problems; // one for each offer
    json_t *students;
    json_int_t hand_ins, late, idle;
};

static void class_tally_free(struct class_tally *tally) {
    for (size_t i = 0; i < tally->request->course->count; i++) {
        struct problem_tally *problem = &tally->problems[i];
        for (size_t k = 0; k < problem->count; k++) {
            free(problem->groups[k].kind);
            free(problem->groups[k].case_name);
            json_decref(problem->groups[k].badge);
            json_decref(problem->groups[k].stuck);
        }
        free(problem->groups);
        json_decref(problem->cases);
    }
    free(tally->problems);
    json_decref(tally->students);
}

static json_t *label_of(const struct person *student, const char *href) {
    return student_label(student->id, student->name, href);
}

static bool is_accepted(const struct attempt *attempt) {
    const struct gist *gist = &attempt->gist;
    return attempt->status == ATTEMPT_DONE && gist->has_score && equal(gist->verdict, "AC") &&
           gist->score >= gist->max_score;
}

static struct failure_group *group_of(struct problem_tally *problem, const struct course *course,
                                      const struct attempt *attempt) {
    const struct gist *gist = &attempt->gist;
    const char *kind = gist->failure ?: "", *case_name = gist->case_name ?: "";
    for (size_t i = 0; i < problem->count; i++) {
        struct failure_group *group = &problem->groups[i];
        if (equal(group->case_name, case_name) && equal(group->kind, kind) &&
            group->has_score == gist->has_score)
            return group;
    }
    json_auto_t *view = attempt_to_view(course, attempt);
    struct failure_group *group = PUSH(problem->groups, problem->count);
    *group = (struct failure_group){.kind = xstrdup(kind),
                                    .case_name = xstrdup(case_name),
                                    .has_score = gist->has_score,
                                    .badge = json_incref(json_object_get(view, "badge")),
                                    .stuck = json_array(),
                                    .order = problem->count};
    return group;
}

static bool is_stale(const struct attempt *attempt, const struct offer *offer) {
    return !equal(attempt->rules.hex, offer->rules.hex);
}

static bool may_have_unpassed(const struct problem_tally *problem) {
    const char *name;
    const json_t *count;
    json_object_foreach(problem->cases, name, count) {
        if (json_integer_value(count) != PASSED)
            return true;
    }
    return !json_object_size(problem->cases);
}

// A bad test may lie behind everybody's first failure. Reports are large, so they are read only
// until each case has been passed.
static bool count_cases(struct store *store, const struct attempt *attempt,
                        struct problem_tally *problem, struct error *error) {
    json_auto_t *shown = NULL;
    if (may_have_unpassed(problem) && !store_read_shown(store, attempt->id, &shown, error))
        return false;
    problem->cases = problem->cases ?: json_object();
    const json_t *item;
    size_t i;
    json_array_foreach(json_object_get(json_object_get(shown, "report"), "cases"), i, item) {
        const char *name = member_string(item, "name");
        json_int_t count = json_integer_value(json_object_get(problem->cases, name));
        bool is_passed = count == PASSED || verdict_in(item) == VERDICT_AC;
        put(problem->cases, name,
            json_integer(is_passed ? PASSED : count + verdict_is_rejection(verdict_in(item))));
    }
    return true;
}

// One student's failure says nothing about a test.
static json_t *unpassed_to_view(const struct problem_tally *problem) {
    json_t *list = json_array(), *count;
    const char *name;
    json_object_foreach(problem->cases, name, count) {
        if (json_integer_value(count) > 1 && json_array_size(list) < FAILURES_SHOWN)
            json_array_append_new(list, json_pack("{ss sO}", "name", name, "count", count));
    }
    return list;
}

// What failed under an earlier version of the problem says nothing about this one.
static bool count_failures(struct class_tally *tally, size_t index, const struct person *student,
                           const struct attempts *hand_ins, struct error *error) {
    const struct course *course = tally->request->course;
    const struct offer *offer = &course->offers[index];
    struct problem_tally *problem = &tally->problems[index];
    const struct attempt *last = NULL;
    for (size_t i = hand_ins->count; i-- > 0;) {
        const struct attempt *attempt = &hand_ins->items[i];
        if (!equal(attempt->problem, offer->id))
            continue;
        last = last ?: attempt;
        if (attempt->status != ATTEMPT_DONE || is_accepted(attempt) ||
            (attempt != last && is_stale(attempt, offer)))
            continue;
        struct failure_group *group = group_of(problem, course, attempt);
        if (attempt == last) {
            AUTO_FREE char *href = xformat("%s/attempts/%s", tally->request->home, attempt->id);
            json_array_append_new(group->stuck, label_of(student, href));
        } else if (group->added != student) {
            group->past++;
        }
        group->added = student;
    }
    problem->handed_in += last != NULL;
    problem->accepted += last && is_accepted(last);
    return !last || last->status != ATTEMPT_DONE || is_stale(last, offer) ||
           count_cases(tally->request->server->store, last, problem, error);
}

static bool read_hand_ins(const struct request *request, const struct person *student,
                          struct attempts *hand_ins, struct error *error) {
    struct attempt_filter filter = {.student = student->id, .only_hand_ins = true};
    return store_list(request->server->store, filter, hand_ins, error);
}

static bool count_student(struct class_tally *tally, const struct person *student,
                          struct error *error) {
    const struct request *request = tally->request;
    AUTO_ATTEMPTS struct attempts hand_ins = {0};
    if (!read_hand_ins(request, student, &hand_ins, error))
        return false;
    for (size_t i = 0; i < request->course->count; i++)
        if (!count_failures(tally, i, student, &hand_ins, error))
            return false;

    json_t *row = standing_to_view(request->course, &hand_ins, student->id);
    json_auto_t *href = link_to(request, "students", student->id);
    put(row, "label", label_of(student, json_string_value(href)));
    put(row, "has_work", json_boolean(hand_ins.count));
    json_array_append_new(tally->students, row);
    tally->hand_ins += (json_int_t)hand_ins.count;
    tally->idle += hand_ins.count == 0;
    tally->late += json_object_get(row, "late") != NULL;
    return true;
}

static int commonest_first(const void *left, const void *right) {
    const struct failure_group *a = left, *b = right;
    if (json_array_size(a->stuck) != json_array_size(b->stuck))
        return json_array_size(a->stuck) < json_array_size(b->stuck) ? 1 : -1;
    if (a->past != b->past)
        return a->past < b->past ? 1 : -1;
    return a->order < b->order ? -1 : 1;
}

static json_t *count_if_any(json_int_t count) {
    return count ? json_integer(count) : NULL;
}

static json_t *group_to_view(const struct failure_group *group, json_int_t handed_in) {
    json_int_t count = (json_int_t)json_array_size(group->stuck);
    const char *kind = *group->kind ? group->kind : member_string(group->badge, "title");
    return json_pack("{so so sO sO sI sI sb so*}", "kind", message_to_html(kind), "case",
                     string_to_json(group->case_name), "badge", group->badge, "stuck", group->stuck,
                     "count", count, "of", handed_in, "is_one", count == 1, "past",
                     count_if_any(group->past));
}

// Adds the groups that have no score to `unscored`.
static json_t *problem_to_view(const struct offer *offer, struct problem_tally *problem,
                               json_t *unscored) {
    if (problem->count)
        qsort(problem->groups, problem->count, sizeof *problem->groups, commonest_first);
    json_t *failures = json_array();
    json_int_t others = 0;
    for (size_t i = 0; i < problem->count; i++) {
        const struct failure_group *group = &problem->groups[i];
        json_auto_t *view = group_to_view(group, problem->handed_in);
        put(view, "problem", string_to_json(offer->title));
        if (!group->has_score && json_array_size(group->stuck))
            json_array_append(unscored, view);
        else if (group->has_score && json_array_size(failures) < FAILURES_SHOWN)
            json_array_append(failures, view);
        else
            others += (json_int_t)json_array_size(group->stuck);
    }
    return json_pack("{so so so sI sI so so* so}", "id", string_to_json(offer->id), "title",
                     string_to_json(offer->title), "points", score_to_json(offer->points),
                     "handed_in", problem->handed_in, "accepted", problem->accepted, "failures",
                     failures, "others", count_if_any(others), "unpassed",
                     unpassed_to_view(problem));
}

bool page_class(const struct request *request, struct reply *reply, struct error *error) {
    const struct course *course = request->course;
    struct store *store = request->server->store;
    AUTO_PEOPLE struct people students = {0};
    AUTO_ATTEMPTS struct attempts queue = {0};
    if (!store_students(store, &students, error) ||
        !store_list(store, (struct attempt_filter){.only_unfinished = true}, &queue, error))
        return false;
    AUTO(class_tally_free)
    struct class_tally tally = {.request = request,
                                .problems = xcalloc(course->count, sizeof *tally.problems),
                                .students = json_array()};
    for (size_t i = 0; i < students.count; i++)
        if (!count_student(&tally, &students.items[i], error))
            return false;

    json_t *problems = json_array(), *unscored = json_array();
    for (size_t i = 0; i < course->count; i++)
        json_array_append_new(problems,
                              problem_to_view(&course->offers[i], &tally.problems[i], unscored));
    json_int_t count = (json_int_t)students.count;
    json_auto_t *view = json_pack("{so so sO sI sI sI sI sI sI}", "problems", problems, "unscored",
                                  unscored, "students", tally.students, "count", count, "active",
                                  count - tally.idle, "idle", tally.idle, "late", tally.late,
                                  "hand_ins", tally.hand_ins, "queued", (json_int_t)queue.count);
    AUTO_FREE char *trouble = catalogue_trouble(request->server->catalogue);
    put(view, "trouble", string_to_json(trouble));
    put(view, "any_unscored", json_boolean(json_array_size(unscored)));
    put(view, "due", due_to_view(course));
    put(view, "now", clock_to_view(course_clock(course, time(NULL))));
    page_fill(request, "The class", teacher_class_html, view, reply);
    return true;
}

static json_t *link_of(const struct server *server, const struct person *student) {
    AUTO_FREE char *link = xformat("%s%s", server->link_prefix, student->token);
    return string_to_json(link);
}

// The newest comes first, and is the one that counts.
static json_t *history_to_view(const struct request *request, const struct attempts *hand_ins,
                               const char *problem) {
    json_t *history = json_array();
    for (size_t i = hand_ins->count; i-- > 0;) {
        const struct attempt *attempt = &hand_ins->items[i];
        if (!equal(attempt->problem, problem))
            continue;
        json_t *view = attempt_to_view(request->course, attempt);
        put(view, "home", string_to_json(request->home));
        put(view, "counts", json_boolean(json_array_size(history) == 0));
        const struct gist *gist = &attempt->gist;
        const char *badge = member_string(json_object_get(view, "badge"), "title");
        if (gist->failure && (gist->case_name || !equal(gist->failure, badge))) {
            put(view, "kind", message_to_html(gist->failure));
            put(view, "case", string_to_json(gist->case_name));
        }
        json_array_append_new(history, view);
    }
    return history;
}

bool page_student(const struct request *request, struct reply *reply, struct error *error) {
    const struct course *course = request->course;
    AUTO_PEOPLE struct people students = {0};
    if (!store_students(request->server->store, &students, error))
        return false;
    const struct person *student = people_find(&students, request->name);
    if (!student)
        return page_missing(request, reply);
    AUTO_ATTEMPTS struct attempts hand_ins = {0};
    if (!read_hand_ins(request, student, &hand_ins, error))
        return false;

    json_auto_t *view = standing_to_view(course, &hand_ins, student->id);
    for (size_t i = 0; i < course->count; i++)
        put(json_array_get(json_object_get(view, "problems"), i), "history",
            history_to_view(request, &hand_ins, course->offers[i].id));
    put(view, "label", label_of(student, ""));
    put(view, "student", string_to_json(student->id));
    put(view, "link", link_of(request->server, student));
    page_fill(request, member_string(json_object_get(view, "label"), "name"), teacher_student_html,
              view, reply);
    return true;
}

bool renew_link(const struct request *request, struct reply *reply, struct error *error) {
    const struct server *server = request->server;
    AUTO_PEOPLE struct people before = {0}, after = {0};
    if (!store_students(server->store, &before, error))
        return false;
    if (people_find(&before, request->name) &&
        !(store_renew_token(server->store, request->name, error) &&
          store_write_links(server->store, server->link_prefix, error) &&
          store_students(server->store, &after, error)))
        return false;
    const struct person *student = people_find(&after, request->name);
    if (!student)
        reply->status = 404;
    reply_with_json(reply, student ? json_pack("{so}", "link", link_of(server, student))
                                   : json_pack("{ss}", "error", "No student has that id."));
    return true;
}
