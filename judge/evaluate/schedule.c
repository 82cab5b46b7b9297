#include "evaluate/schedule.h"

struct schedule schedule_make(const struct problem *problem, size_t worker_count) {
    struct schedule schedule = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                .problem = problem,
                                .lanes = xcalloc(problem->group_count, sizeof *schedule.lanes),
                                .workers = xcalloc(worker_count, sizeof *schedule.workers),
                                .worker_count = worker_count};
    for (size_t i = 0; i < problem->group_count; i++) {
        const struct group *group = &problem->groups[i];
        schedule.lanes[i] =
            (struct lane){.next = group->first_case, .end = group->first_case + group->case_count};
    }
    return schedule;
}

void schedule_free(struct schedule *schedule) {
    free(schedule->lanes);
    free(schedule->workers);
}

bool schedule_take(struct schedule *schedule, struct worker *worker) {
    pthread_mutex_lock(&schedule->lock);
    struct lane *best = NULL;
    for (size_t i = 0; i < schedule->problem->group_count; i++) {
        struct lane *lane = &schedule->lanes[i];
        if (lane->next < lane->end && (!best || lane->running < best->running))
            best = lane;
    }
    if (best) {
        best->running++;
        worker->current = best->next++;
        worker->stop.requested = false;
    }
    pthread_mutex_unlock(&schedule->lock);
    return best;
}

static void cut_lane(struct schedule *schedule, size_t group, size_t end) {
    schedule->lanes[group].end = MIN(schedule->lanes[group].end, end);
    for (size_t i = 0; i < schedule->worker_count; i++) {
        struct worker *worker = &schedule->workers[i];
        if (schedule->problem->cases[worker->current].group == group && worker->current >= end)
            worker->stop.requested = true;
    }
}

void schedule_finish(struct schedule *schedule, const struct worker *worker, enum case_end end) {
    pthread_mutex_lock(&schedule->lock);
    size_t group = schedule->problem->cases[worker->current].group;
    struct lane *lane = &schedule->lanes[group];
    lane->running--;
    if (end != CASE_GOES_ON && worker->current < lane->end) {
        lane->is_broken = end == CASE_NOT_JUDGED;
        cut_lane(schedule, group, worker->current + 1);
    }
    bool is_final = lane->is_broken && !lane->running;
    for (size_t other = 0; is_final && other < schedule->problem->group_count; other++)
        if (other != group) {
            schedule->lanes[other].is_broken = false; // It must not cut this lane in turn.
            cut_lane(schedule, other, 0);
        }
    pthread_mutex_unlock(&schedule->lock);
}
