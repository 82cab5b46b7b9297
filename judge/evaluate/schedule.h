// Which case a free worker runs next.
//
// A failure skips the rest of its group, so a second worker in one group may be wasted. Workers
// therefore spread over the groups first, and a run is called off once an earlier case of its group
// has failed. A case that cannot be judged calls everything off, but only once no earlier case of
// its group can still make it unwanted.
#pragma once

#include <pthread.h>

#include "problem/problem.h"

struct lane {
    size_t next, end; // cases from `end` on are not wanted
    size_t running;
    bool is_broken; // its last wanted case could not be judged
};

enum case_end {
    CASE_GOES_ON,
    CASE_ENDS_GROUP,
    CASE_NOT_JUDGED,
};

struct worker {
    size_t current;
    struct stop stop;
};

struct schedule {
    pthread_mutex_t lock;
    const struct problem *problem;
    struct lane *lanes; // one a group
    struct worker *workers;
    size_t worker_count;
};
#define AUTO_SCHEDULE AUTO(schedule_free)

struct schedule schedule_make(const struct problem *problem, size_t worker_count);
void schedule_free(struct schedule *schedule);
// Sets the worker's current case; false when none is left.
bool schedule_take(struct schedule *schedule, struct worker *worker);
void schedule_finish(struct schedule *schedule, const struct worker *worker, enum case_end end);
