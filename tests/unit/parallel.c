// Loops inside a loop: each task runs once, and idle threads help only where they are asked to.
#include "base/parallel.h"

#include <semaphore.h>
#include <time.h>

#include "check.h"

enum {
    MAX_TASKS = 6,
    PATIENCE_SECONDS = 60,
};

struct nest {
    size_t outer_count, inner_count, failing; // `failing` is an inner index, or none of them
    int jobs;
    bool takes_help;
    atomic_int runs[MAX_TASKS][MAX_TASKS], at_once[MAX_TASKS], all_at_once;
    atomic_bool was_crowded;
};

struct row {
    struct nest *nest;
    size_t index;
};

static bool run_inner(size_t index, void *context, struct error *error) {
    const struct row *row = context;
    struct nest *nest = row->nest;
    bool has_company = ++nest->at_once[row->index] > 1;
    if (++nest->all_at_once > nest->jobs || (has_company && !nest->takes_help))
        nest->was_crowded = true;
    nest->runs[row->index][index]++;
    nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    nest->all_at_once--;
    nest->at_once[row->index]--;
    return index < nest->failing || fail(error, ERROR_HOST, "%zu.%zu", row->index, index);
}

static bool run_outer(size_t index, void *context, struct error *error) {
    struct row row = {context, index};
    return (row.nest->takes_help ? parallel_for_with_help : parallel_for)(row.nest->inner_count, 1,
                                                                          run_inner, &row, error);
}

static bool each_task_runs_once(struct random *random) {
    struct nest nest = {0};
    nest.outer_count = 1 + random_below(random, MAX_TASKS);
    nest.inner_count = random_below(random, MAX_TASKS + 1);
    nest.failing = random_below(random, 3L * MAX_TASKS);
    nest.jobs = 1 + (int)random_below(random, 4);
    nest.takes_help = random_below(random, 3);
    struct error error;
    bool ran = parallel_for(nest.outer_count, nest.jobs, run_outer, &nest, &error);
    REQUIRE(ran == (nest.failing >= nest.inner_count) && !nest.was_crowded);
    AUTO_FREE char *first_failure = xformat("0.%zu", nest.failing);
    REQUIRE(ran || equal(error.message, first_failure));
    for (size_t i = 0; i < nest.outer_count; i++)
        for (size_t j = 0; j < nest.inner_count; j++)
            REQUIRE(nest.runs[i][j] == 1 || (!ran && nest.runs[i][j] == 0));
    return true;
}

// The first task cannot end until another thread has run the second.
static bool meet(size_t index, void *context, struct error *error) {
    const struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_SECONDS};
    return (index ? sem_post(context) : sem_timedwait(context, &deadline)) == 0 ||
           fail(error, ERROR_HOST, "no help came");
}

static bool ask_for_help(size_t index, void *context, struct error *error) {
    return index || parallel_for_with_help(2, 1, meet, context, error);
}

static bool idle_thread_helps(struct random *random) {
    sem_t met;
    sem_init(&met, 0, 0);
    struct error error;
    REQUIRE(parallel_for(2 + random_below(random, 3), 2, ask_for_help, &met, &error));
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"each task runs once, on no more threads than there are jobs", each_task_runs_once, 1000},
        {"a thread with no task left helps another's", idle_thread_helps, 200},
    };
    return check_all(properties, COUNT(properties));
}
