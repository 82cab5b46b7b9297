// Whatever order runs finish in, every case up to a group's first failure is run, once, to its end.
#include "evaluate/schedule.h"
#include "check.h"

enum {
    GROUPS = 4,
    GROUP_SIZE = 6,
    CASES = GROUPS * GROUP_SIZE,
    MAX_WORKERS = 6
};

static bool no_needed_case_is_lost(struct random *random) {
    struct group groups[GROUPS];
    struct case_plan cases[CASES];
    bool fails[CASES], busy[MAX_WORKERS] = {0};
    int completed[CASES] = {0};
    for (size_t i = 0; i < CASES; i++) {
        groups[i / GROUP_SIZE] =
            (struct group){.first_case = i - i % GROUP_SIZE, .case_count = GROUP_SIZE};
        cases[i] = (struct case_plan){.group = i / GROUP_SIZE};
        fails[i] = random_below(random, 5) == 0;
    }
    const struct problem problem = {
        .groups = groups, .cases = cases, .group_count = GROUPS, .case_count = CASES};
    size_t workers = 1 + random_below(random, MAX_WORKERS);
    AUTO_SCHEDULE struct schedule schedule = schedule_make(&problem, workers);
    for (int step = 0; step < 40 * CASES; step++) {
        size_t chosen = random_below(random, (int64_t)workers);
        struct worker *worker = &schedule.workers[chosen];
        if (busy[chosen]) {
            bool called_off = worker->stop.requested;
            completed[worker->current] += !called_off;
            schedule_finish(&schedule, worker,
                            !called_off && fails[worker->current] ? CASE_ENDS_GROUP : CASE_GOES_ON);
        }
        busy[chosen] = schedule_take(&schedule, worker);
    }
    for (size_t group = 0; group < GROUPS; group++) {
        size_t at = groups[group].first_case;
        do
            REQUIRE(completed[at] == 1);
        while (!fails[at++] && at % GROUP_SIZE);
        REQUIRE(schedule.lanes[group].end == at);
    }
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"no case before a failure is lost or repeated", no_needed_case_is_lost, 1000},
    };
    return check_all(properties, COUNT(properties));
}
