// Work on several threads, and the means to call it off.
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"

// Work is called off when `requested` is set, or when now_ms() passes a non-zero deadline.
struct stop {
    atomic_bool requested;
    double deadline_ms;
};

// A monotonic clock.
double now_ms(void);
// False for NULL.
bool should_stop(const struct stop *stop);
// The processors that this process may run on.
int processor_count(void);

// Told of long work as it goes, from any thread. `what` is a constant, such as "inputs tried", and
// `total` is 0 where there is no known end.
typedef void progress_report(const char *what, size_t done, size_t total);

typedef bool parallel_task(size_t index, void *context, struct error *error);
// Runs task 0 to `count` - 1 on up to `jobs` threads, the caller's among them. Tasks start in
// order; after one fails no more start, and the error of the lowest index is the one returned.
bool parallel_for(size_t count, int jobs, parallel_task *task, void *context, struct error *error);
// The same, but where the caller is itself a task, each thread that its loop has no more tasks for
// joins in.
bool parallel_for_with_help(size_t count, int jobs, parallel_task *task, void *context,
                            struct error *error);
