// Keeps the latest course that loaded, and watches the teacher's files for a change.
#include "serve/child.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define WATCH_MS 1000
// What does not load may be mended in a file that is not watched yet, or on the host.
#define WATCHES_TO_RETRY 5
#define MAX_DEPTH 12

// A request may still be reading an earlier course, so each is kept.
struct edition {
    struct course course;
    json_t *json; // which owns the course's strings
    struct edition *earlier;
};

struct catalogue {
    const struct server *server;
    int64_t seed;
    struct course_zone hosts_zone; // for a course that names none
    int stop;
    pthread_t watcher;
    bool is_watching;
    struct hash stamp;    // of the files, when they were last loaded
    pthread_mutex_t lock; // guards the rest, which only the watcher changes
    struct edition *latest;
    char *trouble;
};

static char *text_in(const json_t *object, const char *key) {
    return (char *)json_string_value(json_object_get(object, key));
}

static struct offer offer_parse(const json_t *json) {
    struct offer offer = {.id = text_in(json, "id"),
                          .title = text_in(json, "title"),
                          .path = text_in(json, "path"),
                          .points = member_number(json, "points"),
                          .statement = text_in(json, "statement"),
                          .samples = json_object_get(json, "samples"),
                          .own_input = text_in(json, "own_input"),
                          .key = text_in(json, "key"),
                          .terms = text_in(json, "terms"),
                          .given = json_object_get(json, "given"),
                          .starters = json_object_get(json, "starters"),
                          .seconds = (int)member_number(json, "seconds")};
    snprintf(offer.rules.hex, sizeof offer.rules.hex, "%s", member_string(json, "rules"));
    return offer;
}

static struct course course_parse(const json_t *json) {
    struct course course = {.title = member_string(json, "title"),
                            .seed = json_integer_value(json_object_get(json, "seed")),
                            .due = json_integer_value(json_object_get(json, "due")),
                            .late = late_policy_from_json(json_object_get(json, "late")),
                            .marks = json_object_get(json, "marks"),
                            .tries_per_hour = (int)member_number(json, "tries_per_hour"),
                            .zone = {.has_offset = json_object_get(json, "offset"),
                                     .offset = (int)member_number(json, "offset")}};
    snprintf(course.zone.name, sizeof course.zone.name, "%s", member_string(json, "zone"));
    const json_t *offer;
    size_t i;
    json_array_foreach(json_object_get(json, "offers"), i, offer) {
        *PUSH(course.offers, course.count) = offer_parse(offer);
    }
    return course;
}

const struct offer *course_find(const struct course *course, const char *id) {
    for (size_t i = 0; id && i < course->count; i++)
        if (equal(course->offers[i].id, id))
            return &course->offers[i];
    return NULL;
}

// The zone is the process's, and a request that holds an earlier course sets it for a moment.
static pthread_mutex_t zone_lock = PTHREAD_MUTEX_INITIALIZER;

clock_time course_clock(const struct course *course, time_t instant) {
    pthread_mutex_lock(&zone_lock);
    clock_time time = zone_clock(&course->zone, instant);
    pthread_mutex_unlock(&zone_lock);
    return time;
}

struct survey {
    struct digest digest;
    struct stat data; // the data folder, which may lie among the teacher's files
    int64_t last_change;
};

static int64_t nanoseconds_of(struct timespec time) {
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// No program can set the time of a file's change back, so that alone tells of any edit.
static void survey_path(struct survey *survey, const char *path, int depth) {
    struct stat status;
    if (stat(path, &status) != 0 ||
        (status.st_dev == survey->data.st_dev && status.st_ino == survey->data.st_ino))
        return;
    digest_string(&survey->digest, path);
    if (!S_ISDIR(status.st_mode)) {
        digest_integer(&survey->digest, nanoseconds_of(status.st_ctim));
        digest_integer(&survey->digest, status.st_size);
    }
    survey->last_change = MAX(survey->last_change, nanoseconds_of(status.st_ctim));
    AUTO_STRINGS struct strings names = {0};
    if (S_ISDIR(status.st_mode) && depth < MAX_DEPTH)
        list_folder(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *inner = path_join(path, names.items[i]);
        if (!equal(names.items[i], ".git"))
            survey_path(survey, inner, depth + 1);
    }
}

static struct survey survey_files(const struct catalogue *catalogue) {
    struct survey survey = {.digest = digest_begin()};
    const char *data = catalogue->server->options->data;
    if (data)
        (void)stat(data, &survey.data);
    const json_t *path;
    size_t i;
    json_array_foreach(json_object_get(catalogue->latest->json, "watched"), i, path) {
        survey_path(&survey, json_string_value(path), 0);
    }
    return survey;
}

static void publish(struct catalogue *catalogue, json_t *json) {
    if (catalogue->latest && json_equal(catalogue->latest->json, json))
        return;
    struct edition *edition = xmalloc(sizeof *edition);
    *edition = (struct edition){course_parse(json), json_incref(json), catalogue->latest};
    pthread_mutex_lock(&zone_lock);
    zone_adopt(*edition->course.zone.name ? &edition->course.zone : &catalogue->hosts_zone);
    pthread_mutex_unlock(&zone_lock);
    pthread_mutex_lock(&catalogue->lock);
    catalogue->latest = edition;
    pthread_mutex_unlock(&catalogue->lock);
}

static bool load(struct catalogue *catalogue, struct error *error) {
    const struct serve_options *options = catalogue->server->options;
    AUTO_STRINGS struct strings arguments = {0};
    strings_add(&arguments, "describe");
    strings_add_all(&arguments, options->judging);
    strings_add(&arguments, "--");
    strings_add_all(&arguments, options->problems);
    json_auto_t *terms = json_pack("{sI}", "seed", (json_int_t)catalogue->seed);
    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    json_auto_t *json = child_run(
        &(struct errand){.arguments = &arguments, .terms = terms, .stop = catalogue->stop}, error);
    if (json)
        publish(catalogue, json);
    if (!catalogue->latest)
        return false;
    // The child may have missed a change that was made while it ran.
    struct survey survey = survey_files(catalogue);
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    bool is_stale =
        survey.last_change >= nanoseconds_of(start) && survey.last_change <= nanoseconds_of(end);
    catalogue->stamp = is_stale ? (struct hash){0} : digest_end(&survey.digest);
    return json;
}

static void reload(struct catalogue *catalogue) {
    const struct edition *before = catalogue->latest;
    struct error error;
    bool loaded = load(catalogue, &error);
    if (is_stopped_within(catalogue->stop, 0))
        return;
    AUTO_FREE char *old = catalogue->trouble;
    pthread_mutex_lock(&catalogue->lock);
    catalogue->trouble = loaded ? NULL : xstrdup(error.message);
    pthread_mutex_unlock(&catalogue->lock);
    if (loaded && (old || catalogue->latest != before))
        server_tell(catalogue->server, "the assignment has changed, and is loaded again");
    else if (!loaded && !(old && equal(old, error.message)))
        server_tell(catalogue->server,
                    "the assignment does not load, so its last good version stays up: %s",
                    error.message);
}

static void *watch(void *argument) {
    struct catalogue *catalogue = argument;
    for (unsigned turn = 1; !is_stopped_within(catalogue->stop, WATCH_MS); turn++) {
        struct survey survey = survey_files(catalogue);
        if (!equal(digest_end(&survey.digest).hex, catalogue->stamp.hex) ||
            (catalogue->trouble && turn % WATCHES_TO_RETRY == 0))
            reload(catalogue);
    }
    return NULL;
}

static bool start(struct catalogue *catalogue, struct error *error) {
    if (catalogue->stop < 0)
        return fail_errno(error, ERROR_HOST, "cannot watch the assignment");
    if (!store_practice_seed(catalogue->server->store, &catalogue->seed, error) ||
        !load(catalogue, error))
        return false;
    int failure = pthread_create(&catalogue->watcher, NULL, watch, catalogue);
    catalogue->is_watching = failure == 0;
    return failure == 0 || fail(error, ERROR_HOST, "cannot start a thread: %s", strerror(failure));
}

struct catalogue *catalogue_open(const struct server *server, struct error *error) {
    struct catalogue *catalogue = xmalloc(sizeof *catalogue);
    *catalogue = (struct catalogue){
        .server = server, .stop = eventfd(0, EFD_CLOEXEC), .lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(catalogue->hosts_zone.name, sizeof catalogue->hosts_zone.name, "%s",
             getenv("TZ") ?: ":/etc/localtime");
    if (start(catalogue, error))
        return catalogue;
    catalogue_close(catalogue);
    return NULL;
}

void catalogue_close(struct catalogue *catalogue) {
    if (!catalogue)
        return;
    eventfd_write(catalogue->stop, 1);
    if (catalogue->is_watching)
        pthread_join(catalogue->watcher, NULL);
    for (struct edition *edition = catalogue->latest, *next; edition; edition = next) {
        next = edition->earlier;
        free(edition->course.offers);
        json_decref(edition->json);
        free(edition);
    }
    close_indirect(&catalogue->stop);
    free(catalogue->trouble);
    free(catalogue);
}

const struct course *catalogue_course(struct catalogue *catalogue) {
    pthread_mutex_lock(&catalogue->lock);
    const struct course *course = &catalogue->latest->course;
    pthread_mutex_unlock(&catalogue->lock);
    return course;
}

char *catalogue_trouble(struct catalogue *catalogue) {
    pthread_mutex_lock(&catalogue->lock);
    char *trouble = catalogue->trouble ? xstrdup(catalogue->trouble) : NULL;
    pthread_mutex_unlock(&catalogue->lock);
    return trouble;
}
