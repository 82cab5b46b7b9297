// The work of a run: each student's files are matched to the problems, and then judged. Both steps
// use all processors. Each distinct submission is judged once, and only if the journal does not
// hold its report already.
#pragma once

#include "grading/matching/matching.h"
#include "grading/results/journal.h"

// One selection of files, to be judged.
struct task {
    const struct selection *selection;
    struct hash key;
    char *failure;   // why the judge could not do it; or NULL
    char *for_staff; // as in struct error; or NULL
};

// One student and one problem.
struct slot {
    struct match match;
    struct task *tasks; // one if it is to be graded, and then one a choice if those are judged
    size_t task_count;
};

// Starts with the fields down to `progress` set.
struct queue {
    struct assignment *assignment;
    const struct class *class;
    const struct adjustments *adjustments;
    struct journal *journal;
    bool judges_choices; // so that `merge`, which judges nothing, can let the teacher pick
    progress_report *progress;
    const struct student **students;
    size_t count;
    struct slot *slots; // a problem at a time for each student
    atomic_size_t judged;
    size_t reused;
};
#define AUTO_QUEUE AUTO(queue_free)

void queue_add(struct queue *queue, const struct student *student);
// A submission on which the judge fails gets a `failure`, and the rest go on.
bool queue_run(struct queue *queue, struct error *error);
void queue_free(struct queue *queue);
