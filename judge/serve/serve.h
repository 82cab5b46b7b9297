// `judge serve`: students hand in from a browser, and read why they failed.
//
// Theory of operation
//
//   http --> routes --> store <-- workers --> judge run
//              |
//            pages, api
//
// The server keeps bytes and fills templates. It never builds, runs, unpacks or parses what a
// student sent: a worker starts `judge run` for that, and keeps only what a student may see of the
// result. Grades come from `judge grade` on the data folder, and never from here.
//
// A link is /s/TOKEN, and every page of that person lies under it. There are no cookies, so no
// other site can act, or sign anybody in, through a student's browser.
#pragma once

#include "grading/lateness.h"
#include "grading/store/store.h"

struct serve_options {
    const struct strings *problems; // or one assignment file
    const struct strings *judging;  // options to pass on to `judge run`
    const char *roster, *column, *data, *listen, *cert, *key, *url; // each may be NULL
    bool behind_proxy;
    int jobs;
};

// course.c: The assignment as students see it. A course never changes; when the teacher's files do,
// another takes its place.

struct offer {
    char *id, *title, *path;
    double points;
    char *statement;   // markup; or NULL
    json_t *samples;   // [{"name", "input", "output"}]
    json_t *given;     // [{"name", "text"}]: the teacher's files that students may read
    char *own_input;   // an example of what a student may type as their input; NULL if they cannot
    json_t *starters;  // [{"name", "text", "language"}], which is "c", "cpp" or "python"
    struct hash rules; // changes with anything that could change a verdict
    char *key;         // of the problem's own files
    char *terms;       // JSON that the server only passes on to whoever judges an attempt
    int seconds;       // the most that one run may take
};

struct course {
    const char *title; // or ""
    struct offer *offers;
    size_t count;
    clock_time due; // or 0
    struct late_policy late;
    json_t *marks; // [{"name", "max_score"}], which the teacher gives after the deadline
    int tries_per_hour;
    struct course_zone zone;
    int64_t seed; // to practise on; it is never the one that grades
};

struct server {
    const struct serve_options *options;
    struct store *store;
    struct catalogue *catalogue;
    struct workers *workers;
    char *link_prefix; // what comes before a token: "http://127.0.0.1:8080/s/"
    void (*warn)(const struct error *trouble); // tells the teacher
};

// The server must have its store already.
struct catalogue *catalogue_open(const struct server *server, struct error *error);
void catalogue_close(struct catalogue *catalogue);
// The latest course. It stays valid until the catalogue is closed.
const struct course *catalogue_course(struct catalogue *catalogue);
// Why the teacher's latest change did not load; or NULL. The caller frees it.
char *catalogue_trouble(struct catalogue *catalogue);
const struct offer *course_find(const struct course *course, const char *id);
// What the course's clock showed at that instant.
clock_time course_clock(const struct course *course, time_t instant);

// workers.c: The queue. Students take turns, and hand-ins are judged again when a problem changes.

bool workers_start(struct server *server, struct error *error);
void workers_wake(struct workers *workers);
// About how many attempts will start before this one.
size_t workers_ahead_of(struct workers *workers, const struct attempt *attempt);
void workers_stop(struct workers *workers);

// What routes.c gives a page or the API, and takes back.

struct request {
    struct server *server;
    const struct course *course;
    struct person person;
    const char *home; // where this person's pages start: "/s/TOKEN", or "" for a guest
    const char *name; // the last part of the path: a problem, an attempt or a student; or NULL
    const struct upload_form *form; // of a POST
};

// Starts as {0}, which is an HTML page with status 200.
struct reply {
    unsigned status;
    const char *type;
    struct buffer body;
};

// api.c

// Takes the value.
void reply_with_json(struct reply *reply, json_t *value);
// The attempt that the path names. Unless this person may read it, the reply's status becomes 404.
bool find_attempt(const struct request *request, struct attempt *attempt, struct reply *reply,
                  struct error *error);

// False is the host's failure. The teacher's terminal gets its cause, and the client does not.
typedef bool handler(const struct request *request, struct reply *reply, struct error *error);

// student_pages.c
handler page_home;    // HOME
handler page_problem; // HOME/problems/ID
handler page_attempt; // HOME/attempts/ID
// {"time", "zone", "distance", "tone"}; NULL if nothing is due.
json_t *due_to_view(const struct course *course);
// HOME/KIND/NAME
json_t *link_to(const struct request *request, const char *kind, const char *name);

// assets.c
handler page_asset; // /assets/NAME
// Makes the reply a whole page, whose body is the template. The view gains "home" and "course".
void page_fill(const struct request *request, const char *title, const char *template, json_t *view,
               struct reply *reply);
// Makes it a 404, and returns true.
bool page_missing(const struct request *request, struct reply *reply);

// teacher_pages.c
handler page_class;   // HOME, for the teacher
handler page_student; // HOME/students/ID
handler renew_link;   // POST /api/links/ID

// standing.c: What a student's hand-ins come to, with lateness.

json_t *clock_to_view(clock_time time);
// {"id", "problem", "time", "badge": {"title", "tone"}, "is_waiting"}, and where they apply
// "score", "max_score", "late", which is such as "2 days late", and "earns": {"points"}.
json_t *attempt_to_view(const struct course *course, const struct attempt *attempt);
// {"problems": [{"id", "title", "points", "hand_ins", "counting": an attempt}], "score",
// "max_score"}, and where they apply "late", "penalty": {"points"} and "unscored".
// The attempts are oldest first, and may be anybody's.
json_t *standing_to_view(const struct course *course, const struct attempts *attempts,
                         const char *student);
// What handing in the request's form now would cost: {"error", "days_late"}. It is NULL unless that
// is more days late than the student has agreed to.
bool late_warning(const struct request *request, int agreed_days, json_t **warning,
                  struct error *error);

// limits.c

// How many more hand-ins the person may make for that problem now; -1 if there is no limit.
bool tries_left(const struct request *request, const char *problem, int *left, struct error *error);

// server.c

// Prints a line for the teacher, from any thread.
__attribute__((format(printf, 2, 3))) void server_tell(const struct server *server,
                                                       const char *format, ...);
// Serves until SIGINT or SIGTERM. `announce` prints its address, and `warn` what happens later.
bool serve(const struct serve_options *options, void (*announce)(const char *lines),
           void (*warn)(const struct error *trouble), struct error *error);
