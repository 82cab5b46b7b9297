#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/queue.h>
#include <time.h>

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

bool should_stop(const struct stop *stop) {
    return stop && (stop->requested || (stop->deadline_ms > 0 && now_ms() > stop->deadline_ms));
}

int processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

struct loop {
    parallel_task *task;
    void *context;
    size_t count, next, running;
    size_t failed_index;
    struct error *error;
    struct loop *outer; // the loop whose idle threads may join in; or NULL
    LIST_ENTRY(loop) open;
};

// Tasks are long, so one lock does for every loop.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, loop) open_loops;
static _Thread_local struct loop *current;

// The loop itself while it has tasks to start, and then one inside it that has; or NULL.
static struct loop *find_work(struct loop *loop) {
    if (loop->next < loop->count)
        return loop;
    for (struct loop *inner = LIST_FIRST(&open_loops); inner; inner = LIST_NEXT(inner, open))
        if (inner->outer == loop && inner->next < inner->count)
            return inner;
    return NULL;
}

// The caller holds the lock, which is free while the task runs.
static void run_next_task(struct loop *loop) {
    size_t index = loop->next++;
    loop->running++;
    struct loop *before = current;
    current = loop;
    pthread_mutex_unlock(&lock);
    struct error error;
    bool ran = loop->task(index, loop->context, &error);
    pthread_mutex_lock(&lock);
    current = before;
    if (!ran && index < loop->failed_index) {
        loop->next = loop->count;
        loop->failed_index = index;
        *loop->error = error;
    }
    if (--loop->running == 0)
        pthread_cond_broadcast(&changed);
}

static void *take_tasks(void *argument) {
    struct loop *loop = argument;
    pthread_mutex_lock(&lock);
    for (struct loop *work; (work = find_work(loop)) || loop->running;)
        if (work)
            run_next_task(work);
        else
            pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void open_loop(struct loop *loop) {
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&open_loops, loop, open);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void close_loop(struct loop *loop) {
    pthread_mutex_lock(&lock);
    LIST_REMOVE(loop, open);
    pthread_mutex_unlock(&lock);
}

static bool run_loop(struct loop loop, int jobs) {
    loop.failed_index = loop.count;
    open_loop(&loop);
    size_t wanted = MIN(loop.count, (size_t)jobs), started = 0;
    AUTO_FREE pthread_t *threads = xcalloc(wanted, sizeof *threads);
    // Where the host refuses a thread, the others do its share.
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, take_tasks, &loop) == 0)
        started++;
    take_tasks(&loop);
    while (started)
        pthread_join(threads[--started], NULL);
    close_loop(&loop);
    return loop.failed_index == loop.count;
}

bool parallel_for(size_t count, int jobs, parallel_task *task, void *context, struct error *error) {
    return run_loop((struct loop){task, context, count, .error = error}, jobs);
}

bool parallel_for_with_help(size_t count, int jobs, parallel_task *task, void *context,
                            struct error *error) {
    return run_loop((struct loop){task, context, count, .error = error, .outer = current}, jobs);
}
