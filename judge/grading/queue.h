// The submissions to judge. Each distinct one is judged once, on all processors, and only if the
// journal does not hold its report already.
#pragma once

#include <pthread.h>

#include "grading/assignment.h"
#include "grading/matching/match.h"

// One student and one problem.
struct task {
    const struct student *student;
    size_t problem;
    struct match match;
    struct hash key;
    struct span report; // in the journal; empty until it is judged
};

// Never called by two threads at once.
typedef void progress_callback(size_t done, size_t total, void *context);

// Starts as {.course, .class, .progress, .context}.
struct queue {
    struct assignment *assignment;
    const struct class *class;
    progress_callback *progress;
    void *context;
    struct task *tasks; // a problem at a time for each student, in the order they were added
    size_t count;
    size_t judged, reused;
    struct blob_file journal;
    struct task **by_key, **pending;
    size_t keyed_count, pending_count;
    pthread_mutex_t lock;
};
#define AUTO_QUEUE AUTO(queue_free)

bool queue_add(struct queue *queue, const struct student *student, struct error *error);
// A submission on which the judge fails becomes a ROW_JUDGE_ERROR, and the rest go on.
bool queue_run(struct queue *queue, const char *journal_path, struct error *error);
void queue_free(struct queue *queue);
