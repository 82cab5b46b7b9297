// A run that is a tree of processes.
//
//   supervisor -- exec --> bubblewrap -- namespaces --> init -- fork, seccomp, exec --> first
//   process
//
// The namespaces and the filter confine the tree. Its files travel by descriptor (pack.c) to a file
// system in memory, where only the host's tools and libraries are mounted (view.c). The supervisor
// starts it (start.c), and follows each process and thread with ptrace (tracer.c). That serves
// to count them, to add up what they use (usage.c), to see what they wait for (waiting.c), to see
// them crash, and to name the calls that the filter stops. Without a tracer, those calls fail.
#pragma once

#include "runtime/plan.h"
#include "sandbox/internal.h"

// A process or a thread. Its numbers are the host's.
struct tracee {
    pid_t id, process;
    pid_t lender;    // the task whose memory it runs in, from vfork until exec; or 0
    int fault;       // the last signal of a crash that the student's program drew on itself; or 0
    bool is_stopped; // by job control
    bool is_unborn;  // there is no room for it yet
    bool is_held;    // it has been left stopped, until it is born, or `awaited` is
    pid_t awaited;
    uint64_t mask_address; // where the sched_getaffinity that it is making puts the answer; or 0
    pid_t origin;          // the topmost process above it that ran the student's program; or 0
    bool is_orphan;        // that one has ended by itself
};

enum {
    MAX_SHARED_SIZES = 256
};

// The sizes of the blocks of shared memory that were ever mapped.
struct shared_sizes {
    int64_t largest[MAX_SHARED_SIZES]; // in falling order
    size_t count;
    int64_t total, largest_file;
};

struct tracer {
    pid_t first;
    int channel, gifts[GIFT_COUNT];
    ino_t outer_pipes[STREAM_COUNT];
    dev_t program_device;
    ino_t program_inode;
    pid_t latest_run; // the process that last executed that program, and has run no other; or 0
    struct tracee *tasks;
    size_t task_count;
    bool has_executed, first_has_ended, has_settled;
    bool has_set_timer;
    bool lost_a_process; // to a SIGKILL that none of them sent
    double ended_cpu_ms; // of the processes that are gone
    int64_t given_bytes, given_files;
    struct shared_sizes shared;
    int64_t pipe_bytes;
    unsigned samples;
};

// host.c: What the host has.

#define COPY_FORMAT "/.copies/%zu" // where the tree has each path of LIST_COPIED

// NULL if it is not installed.
char *host_find_bubblewrap(void);

// view.c: What a tree sees of the host.

// Adds bubblewrap's options for the file system.
void view_add_options(const struct request *request, struct strings *options);

// tracer.c: Deals with each stop and death of a task.

struct tracee *tracer_find(const struct tracer *tracer, pid_t id);
// Lets new tasks begin, as far as there is room, and ends a tree that has asked for far too many.
void tracer_make_room(struct watch *watch);

// usage.c: What a running tree uses.

// Notes a mapping with MAP_SHARED that the task is about to make.
void usage_note_shared(struct tracer *tracer, pid_t task, int descriptor, int64_t bytes);
// What the file system holds now does not count toward the limits.
void usage_start(struct tracer *tracer);
// Those that have been born, and have not begun to exit.
int usage_count_living(const struct tracer *tracer);
int usage_count_left_behind(const struct tracer *tracer);
// These are operations of `struct run_kind`.
struct proc_status tree_sample(struct watch *watch);
double tree_cpu_ms(const struct watch *watch);
bool tree_folder_is_over(const struct watch *watch);

// waiting.c: What a tree's tasks wait for. These are operations of `struct run_kind` too.

uint64_t tree_stuck_mark(const struct watch *watch);
enum activity tree_activity(const struct watch *watch);
bool tree_tell_of_deadlock(struct watch *watch);
