// The queue is the store's unfinished attempts, so a restart loses none of it.
#include "serve/child.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parallel.h"
#include "base/scratch.h"

// After this many failures of the host, the student is told that there is no verdict yet.
#define PATIENCE 3
// The same for a fault of the problem, which the catalogue may take a while to find too.
#define PATIENCE_WITH_PROBLEM 6
#define FIRST_PAUSE_MS 1000.0
#define LONGEST_PAUSE_MS 300000.0

struct workers {
    const struct server *server;
    int stop;
    pthread_t *threads;
    int count;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t changed;
    bool is_stopping;
    json_t *running;  // {ATTEMPT: its student}
    json_t *turns;    // {STUDENT: the number of their last turn}
    json_t *setbacks; // {ATTEMPT: {"count", "until"}}, under `course`
    json_int_t turn;
    const struct course *course;
    bool is_settled; // every hand-in that counts has been judged by its rules
};

// Starts as {0}.
struct task {
    struct attempt attempt;
    const struct course *course;
    int jobs, setbacks;
};

static bool is_running_for(const struct workers *workers, const char *student) {
    const char *id;
    json_t *owner;
    json_object_foreach(workers->running, id, owner) {
        if (equal(json_string_value(owner), student))
            return true;
    }
    return false;
}

static bool may_start(const struct workers *workers, const struct attempt *attempt) {
    return !json_object_get(workers->running, attempt->id) &&
           member_number(json_object_get(workers->setbacks, attempt->id), "until") <= now_ms();
}

static double last_turn(const struct workers *workers, const struct attempt *attempt) {
    return member_number(workers->turns, attempt->student);
}

// A student has one worker at most, so their endless loops leave the others free. The guests of a
// practice server cannot be told apart.
static struct attempt *next_in_turn(const struct workers *workers, const struct attempts *queue) {
    struct attempt *next = NULL;
    for (struct attempt *item = queue->items; item < queue->items + queue->count; item++)
        if (may_start(workers, item) &&
            !(*item->student && is_running_for(workers, item->student)) &&
            (!next || last_turn(workers, item) < last_turn(workers, next)))
            next = item;
    return next;
}

// One worker is left for whoever hands in meanwhile.
static struct attempt *next_outdated(struct workers *workers, struct attempts *counting) {
    AUTO_FREE char *trouble = catalogue_trouble(workers->server->catalogue);
    const struct attempt_filter filter = {.only_hand_ins = true, .only_counting = true};
    struct error unused;
    if (workers->is_settled || trouble ||
        (int)json_object_size(workers->running) >= MAX(1, workers->count - 1) ||
        !store_list(workers->server->store, filter, counting, &unused))
        return NULL;
    workers->is_settled = true;
    for (struct attempt *item = counting->items; item < counting->items + counting->count; item++) {
        const struct offer *offer = course_find(workers->course, item->problem);
        if (!offer || item->status != ATTEMPT_DONE || equal(item->rules.hex, offer->rules.hex))
            continue;
        workers->is_settled = false;
        if (may_start(workers, item))
            return item;
    }
    return NULL;
}

static bool take_task(struct workers *workers, struct task *task) {
    const struct course *course = catalogue_course(workers->server->catalogue);
    if (course != workers->course) {
        workers->course = course;
        workers->is_settled = false;
        json_object_clear(workers->setbacks);
    }
    AUTO_ATTEMPTS struct attempts queue = {0}, counting = {0};
    struct error unused;
    if (!store_list(workers->server->store, (struct attempt_filter){.only_unfinished = true},
                    &queue, &unused))
        return false;
    struct attempt *next = next_in_turn(workers, &queue);
    int jobs = next ? MAX(1, workers->count / (int)queue.count) : 1;
    if (next)
        put(workers->turns, next->student, json_integer(++workers->turn));
    else if (!(next = next_outdated(workers, &counting)))
        return false;
    put(workers->running, next->id,
        string_to_json(next->status == ATTEMPT_DONE ? "" : next->student));
    *task = (struct task){
        .attempt = *next,
        .course = course,
        .jobs = jobs,
        .setbacks = (int)member_number(json_object_get(workers->setbacks, next->id), "count")};
    *next = (struct attempt){0};
    return true;
}

// The time-out is for a pause that ends and for a course that changes. A hand-in wakes a worker.
static bool await_task(struct workers *workers, struct task *task) {
    pthread_mutex_lock(&workers->lock);
    while (!workers->is_stopping && !take_task(workers, task)) {
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec++;
        pthread_cond_clockwait(&workers->changed, &workers->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&workers->lock);
    return *task->attempt.id;
}

static void end_task(struct workers *workers, const struct task *task, bool is_final) {
    pthread_mutex_lock(&workers->lock);
    json_object_del(workers->running, task->attempt.id);
    json_object_del(workers->setbacks, task->attempt.id);
    double pause = MIN(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * (1 << MIN(task->setbacks, 16)));
    if (!is_final && task->course == workers->course)
        put(workers->setbacks, task->attempt.id,
            json_pack("{si sf}", "count", task->setbacks + 1, "until", now_ms() + pause));
    workers->is_settled &= is_final && task->course == workers->course;
    pthread_cond_signal(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}

// The judge is given only the folder, so no name can be taken for an option or a problem.
static bool write_form(const struct workers *workers, const char *id, const char *files,
                       const char *input, struct error *error) {
    AUTO_UPLOAD_FORM struct upload_form form = {0};
    bool written = store_read_form(workers->server->store, id, &form, error) &&
                   make_folders(files, error) &&
                   write_file(input, buffer_string(&form.input), form.input.length, error);
    for (size_t i = 0; written && i < form.count; i++)
        written =
            write_below(files, form.files[i].name, blob_of_buffer(&form.files[i].bytes), error);
    return written || fail_as(error, ERROR_HOST);
}

static json_t *run_judge(const struct workers *workers, const struct task *task,
                         const struct offer *offer, struct error *error) {
    AUTO_SCRATCH struct scratch *scratch = scratch_make(NULL, error);
    if (!scratch)
        return NULL;
    AUTO_FREE char *files = path_join(scratch->path, "files");
    AUTO_FREE char *input = path_join(scratch->path, "input.in");
    if (!write_form(workers, task->attempt.id, files, input, error))
        return NULL;
    AUTO_STRINGS struct strings arguments = {0};
    strings_add_words(&arguments, WORDS("run", "--served"));
    strings_add_all(&arguments, workers->server->options->judging);
    strings_take(&arguments, xformat("--jobs=%d", task->jobs));
    strings_add_words(&arguments, WORDS("--", offer->path, files));
    json_auto_t *terms = json_pack("{ss ss sf sI si so}", "id", offer->id, "title", offer->title,
                                   "points", offer->points, "seed", (json_int_t)task->course->seed,
                                   "kind", task->attempt.kind, "input", string_to_json(input));
    json_object_update_new(terms, json_loads(offer->terms, 0, NULL));
    return child_run(&(struct errand){&arguments, terms, offer->seconds, workers->stop}, error);
}

static bool keep_ruling(const struct workers *workers, const struct attempt *attempt,
                        const json_t *ruling, struct hash rules, struct error *error) {
    const json_t *gist = json_object_get(ruling, "gist");
    struct attempt judged = *attempt;
    judged.rules = rules;
    judged.gist =
        (struct gist){.has_score = json_is_number(json_object_get(gist, "score")),
                      .score = member_number(gist, "score"),
                      .max_score = member_number(gist, "max_score"),
                      .failure = (char *)json_string_value(json_object_get(gist, "failure")),
                      .case_name = (char *)json_string_value(json_object_get(gist, "case"))};
    snprintf(judged.gist.verdict, sizeof judged.gist.verdict, "%s", member_string(gist, "verdict"));
    return store_finish(workers->server->store, &judged, json_object_get(ruling, "shown"), error);
}

static bool give_up(const struct workers *workers, const struct attempt *attempt,
                    const struct offer *offer, const char *message, const char *cause) {
    json_auto_t *ruling = ruling_of_failure(offer, message, cause);
    struct error unused;
    return keep_ruling(workers, attempt, ruling, (struct hash){0}, &unused);
}

// While the teacher's files do not load, an attempt waits for them. A ruling that is only outdated
// is better than none, and stays.
static void bear_failure(const struct workers *workers, const struct task *task,
                         const struct offer *offer, const struct error *error, bool is_overdue) {
    const struct attempt *attempt = &task->attempt;
    AUTO_FREE char *trouble = catalogue_trouble(workers->server->catalogue);
    bool is_stopping = is_stopped_within(workers->stop, 0);
    if (!task->setbacks && !is_stopping)
        server_tell(workers->server, "cannot judge an attempt at %s yet: %s", offer->id,
                    error->message);
    if (attempt->status == ATTEMPT_DONE)
        return;
    int patience = error->kind == ERROR_INPUT ? PATIENCE_WITH_PROBLEM : PATIENCE;
    bool waits = is_stopping || (trouble && error->kind == ERROR_INPUT) ||
                 (task->setbacks + 1 < patience && !is_overdue);
    const char *message = attempt->kind == ATTEMPT_HAND_IN
                              ? "your hand-in is kept, and will be judged again later"
                              : "this could not be run just now; try again later";
    struct error unused;
    if (waits || !give_up(workers, attempt, offer, message, error->message))
        store_set_status(workers->server->store, attempt->id, ATTEMPT_QUEUED, &unused);
}

// False if it is to be tried again.
static bool do_task(const struct workers *workers, const struct task *task) {
    const struct attempt *attempt = &task->attempt;
    const struct offer *offer = course_find(task->course, attempt->problem);
    const char *gone = "this problem is no longer in the assignment";
    if (!offer)
        return give_up(workers, attempt,
                       &(struct offer){.id = attempt->problem, .title = attempt->problem}, gone,
                       gone);
    struct error error;
    if (attempt->status != ATTEMPT_DONE)
        store_set_status(workers->server->store, attempt->id, ATTEMPT_RUNNING, &error);
    double start = now_ms();
    json_auto_t *ruling = run_judge(workers, task, offer, &error);
    // The child may have loaded files that changed after the course did.
    bool is_current = equal(member_string(ruling, "key"), offer->key);
    if (ruling &&
        keep_ruling(workers, attempt, ruling, is_current ? offer->rules : (struct hash){0}, &error))
        return is_current;
    bear_failure(workers, task, offer, &error, now_ms() - start >= 1000.0 * offer->seconds);
    return false;
}

static void *work(void *argument) {
    struct workers *workers = argument;
    for (struct task task = {0}; await_task(workers, &task); task = (struct task){0}) {
        end_task(workers, &task, do_task(workers, &task));
        attempt_free(&task.attempt);
    }
    return NULL;
}

bool workers_start(struct server *server, struct error *error) {
    int jobs = MAX(1, server->options->jobs), failure = 0;
    int stop = eventfd(0, EFD_CLOEXEC);
    if (stop < 0)
        return fail_errno(error, ERROR_HOST, "cannot start the workers");
    struct workers *workers = xmalloc(sizeof *workers);
    *workers = (struct workers){.server = server,
                                .stop = stop,
                                .threads = xcalloc(jobs, sizeof(pthread_t)),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER,
                                .running = json_object(),
                                .turns = json_object(),
                                .setbacks = json_object()};
    pthread_mutex_lock(&workers->lock);
    while (workers->count < jobs &&
           !(failure = pthread_create(&workers->threads[workers->count], NULL, work, workers)))
        workers->count++;
    pthread_mutex_unlock(&workers->lock);
    if (failure) {
        workers_stop(workers);
        return fail(error, ERROR_HOST, "cannot start a thread: %s", strerror(failure));
    }
    server->workers = workers;
    return true;
}

void workers_wake(struct workers *workers) {
    pthread_mutex_lock(&workers->lock);
    pthread_cond_signal(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}

// Before a student's second attempt, every other student gets two turns at most.
size_t workers_ahead_of(struct workers *workers, const struct attempt *attempt) {
    AUTO_ATTEMPTS struct attempts queue = {0};
    struct error unused;
    if (!store_list(workers->server->store, (struct attempt_filter){.only_unfinished = true},
                    &queue, &unused))
        return 0;
    size_t place = 0, own = 0, ahead = 0;
    for (; place < queue.count && !equal(queue.items[place].id, attempt->id); place++)
        own += equal(queue.items[place].student, attempt->student);
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < queue.count; i++) {
        const struct attempt *item = &queue.items[i];
        size_t round = (size_t)member_number(seen, item->student);
        put(seen, item->student, json_integer((json_int_t)round + 1));
        ahead += item->status == ATTEMPT_QUEUED && (round < own || (round == own && i < place));
    }
    return ahead;
}

void workers_stop(struct workers *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    eventfd_write(workers->stop, 1);
    for (int i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    close(workers->stop);
    json_decref(workers->running);
    json_decref(workers->turns);
    json_decref(workers->setbacks);
    free(workers->threads);
    free(workers);
}
