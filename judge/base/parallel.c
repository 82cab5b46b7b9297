#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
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
    size_t count;
    atomic_size_t next;
    pthread_mutex_t lock;
    size_t failed_index;
    struct error *error;
};

static void *take_tasks(void *argument) {
    struct loop *loop = argument;
    for (size_t index; (index = loop->next++) < loop->count;) {
        struct error error;
        if (loop->task(index, loop->context, &error))
            continue;
        loop->next = loop->count;
        pthread_mutex_lock(&loop->lock);
        if (index < loop->failed_index) {
            loop->failed_index = index;
            *loop->error = error;
        }
        pthread_mutex_unlock(&loop->lock);
    }
    return NULL;
}

bool parallel_for(size_t count, int jobs, parallel_task *task, void *context, struct error *error) {
    struct loop loop = {task, context, count, 0, PTHREAD_MUTEX_INITIALIZER, count, error};
    size_t wanted = MIN(count, (size_t)jobs), started = 0;
    AUTO_FREE pthread_t *threads = xcalloc(wanted, sizeof *threads);
    // Where the host refuses a thread, the others do its share.
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, take_tasks, &loop) == 0)
        started++;
    take_tasks(&loop);
    while (started)
        pthread_join(threads[--started], NULL);
    return loop.failed_index == count;
}
