// One launched program: the limits that rlimits cannot enforce, and how it ended.
//
// The wall limit counts time on a processor and time seen asleep. Time in the run queue is neither,
// so a busy host cannot make a solution late.
#pragma once

#include "sandbox/folder.h"
#include "sandbox/launch.h"
#include "sandbox/proc.h"

struct watch {
    const struct request *request;
    struct child child;
    struct packed_outcome *result;
    struct mapped_files mapped;
    struct proc_status status; // at the last sample
    double asleep_ms, elapsed_ms;
    bool running; // launched and not yet reaped
    bool killed, killed_itself, starved;
    int wait_status;
};

// Kills the program. The first reason given is the one that is kept.
void watch_kill(struct watch *watch, enum ending ending);
// Records a call that failed only because of the sandbox. `path` may be NULL.
void watch_note_denial(struct watch *watch, const char *call, const char *path);
// Takes a new sample. A program that only waits for the supervisor's answer is not asleep.
void watch_sample(struct watch *watch);
// Charges `gap_ms` by the last sample, and kills a program that is over a limit. Returns the CPU
// time that it has left.
double watch_enforce(struct watch *watch, double gap_ms);
void watch_check_output(struct watch *watch);
// Reaps the program if it has ended, or waits for that if it was killed. True once it is gone.
bool watch_reap(struct watch *watch);
// Completes the result of a reaped program. False if the host is to blame for it.
bool watch_conclude(struct watch *watch, struct error *error);
void watch_free(struct watch *watch);
