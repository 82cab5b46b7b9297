// What the sandbox's own files share. Other folders include sandbox.h.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/types.h>

#include "base/blob.h"
#include "base/memory.h"
#include "sandbox/proc.h"
#include "sandbox/protocol.h"

// supervisor.c: A supervisor's life: shed what it inherited, then launch and watch one request at a
// time.
enum supervisor_start {
    // A fork, while the judge is still small. It prepares for the job that is likely to come first.
    FORK_FOR_TOOL,
    FORK_FOR_PROGRAM,
    // A new copy of the judge's executable, which has none of the data that the judge has loaded.
    EXEC_AFRESH,
};

// Starts a process that serves `socket` until that closes. -1, with errno, on failure.
pid_t supervisor_start(int socket, enum supervisor_start how);

// filter.c: The policy as a BPF program: built once through libseccomp, installed for every run.
struct filter {
    struct sock_filter *template, *code;
    unsigned short length;
    bool notifies; // it refers what it does not settle to the supervisor
    uint64_t launch_key;
};

// `traits` are those of policy.h.
bool filter_build(struct filter *filter, unsigned traits, bool notifies, struct error *error);
// Confines the caller, and proves it by a refusal. Safe between vfork and exec.
bool filter_enter(struct filter *filter, int *listener);

// folder.c: Measures a running program's working folder against its limits. A removed file takes
// room for as long as it is open or mapped, so such files count too.

// The files that a program has mapped. Nothing shows when a mapping goes, so they are held, and
// count, until the run ends.
struct mapped_files {
    int *descriptors;
    size_t count;
    bool too_many;
    bool is_watched; // a call that maps a file has been seen, so every such call is
};

void mapped_files_add(struct mapped_files *mapped, pid_t pid, int its_descriptor);
void mapped_files_free(struct mapped_files *mapped);
// False for a request whose folder has no limits. `pid` is 0 once the program is gone.
bool folder_is_over(const struct request *request, pid_t pid, const struct mapped_files *mapped);

// landlock.c: Landlock: which files a process can reach. glibc has no wrappers for these calls.

// 0, with errno, if the kernel has none.
int landlock_abi(void);
// A ruleset that denies all but reading and running the job's `readable`, and making, changing and
// removing plain files in its `folder`. Paths that do not exist are skipped. -1 on failure.
int landlock_ruleset(int abi, const struct job *job, struct error *error);
// Confines the caller, and proves it by a denial. Safe between vfork and exec.
bool landlock_enter(int ruleset);

// launch.c: Starts a request's program with all its confinement in place.
struct child {
    pid_t pid;
    int listener;          // for seccomp notifications, or -1
    int capped_resource;   // an rlimit that the host holds below what was asked, or -1
    struct tracer *tracer; // for a tree, whose `pid` is bubblewrap's; or NULL
};

struct command {
    struct strings arguments, environment;
    const struct filter *filter;
};

struct rlimit_wish {
    int resource;
    bool may_fail_run; // if the host's hard limit is lower
    uint64_t value;
};

// Returns how many there are.
size_t launch_limits(const struct request *request, struct rlimit_wish wishes[]);
bool launch_reset_signals(const struct profile *profile);

// The caller's own descriptors 0 to 3 must be copies of `placeholder`, and are so again afterwards.
bool launch(const struct request *request, const int streams[STREAM_COUNT], int placeholder,
            struct child *child, struct error *error);
// The most that the request's program may map.
int64_t launch_address_bytes(const struct request *request);
// Builds the filter for those traits of policy.h ahead of its first use.
void launch_prepare(unsigned traits);

// monitor.c: The supervisor's event loop: launches one program or a pair, and follows them to their
// end.

// `socket` becomes readable when the run is to be cancelled, and `deaths` is a signalfd for
// SIGCHLD. The programs are gone and reaped on return. False, with the reply's error filled in,
// if the host failed.
bool monitor(const struct request *requests, int socket, int deaths, struct reply *reply);

// pool.c: The judge's supervisors: started early, lent to threads, and replaced when they die.
bool pool_start(int count, struct error *error);
void pool_stop(void);
// Has a free supervisor carry out the requests, which are one or those of a pair.
bool pool_run(const struct request *requests, const struct stop *stop, struct reply *reply,
              struct error *error);

// keyboard.c: Carries out `struct typing`. The program's input is a file that grows by a line just
// before a read would find its end, so no read ever waits.
struct keyboard {
    struct blob_reader lines;
    struct blob typed;
    struct ask last;
    pid_t reader; // the thread that was last let through, or 0
    off_t reader_place;
    bool has_threads;
    int64_t printed_alone; // on both streams, before its first thread started
    int error_number;      // why the host failed, or 0
};

void keyboard_start(struct keyboard *keyboard, const struct request *request, int listener);
void keyboard_note_thread(struct keyboard *keyboard, const struct request *request);

// threads.c: What a program that may start threads is given, how they are counted, and how their
// deadlock is found.
struct threads {
    struct task *parents; // those that may be in the middle of starting a thread
    size_t parent_count;
    bool lacks_room; // one waits to be started
    double idle_ms;  // how long all have slept meanwhile
    uint64_t mark;
    int stuck_samples;
    int asked; // how many were sent WIRE_DEADLOCK_SIGNAL
};

struct watch;
// How many the program is told that there are, whatever the host has.
int threads_processors(const struct limits *limits);
// What their stacks and heaps map, beyond address_space_bytes.
int64_t threads_address_bytes(const struct limits *limits);
void threads_environment(const struct limits *limits, struct strings *environment);
// Bounds the caller's threads on a host where no supervisor is asked before each start.
void threads_restrain(const struct limits *limits);
// Prepares the caller's own streams. Safe between vfork and exec.
bool threads_share_streams(bool is_typed);
void threads_note_call(struct threads *threads, pid_t caller);
// Kills a program that has far too many, at a glance.
void threads_stop_flood(struct watch *watch);
// Goes by the last sample, and kills a program that has too many threads or a deadlock.
void threads_enforce(struct watch *watch, double gap_ms);
// The real cause of an ending.
enum ending threads_ending(const struct threads *threads, enum ending ending);

// watch.c: One launched program: the limits that rlimits cannot enforce, and how it ended.
//
// The wall limit counts time on a processor and time seen asleep. Time in the run queue is neither,
// so a busy host cannot make a solution late.
struct watch {
    const struct request *request;
    struct child child;
    struct packed_outcome *result;
    struct mapped_files mapped;
    struct keyboard keyboard;
    struct threads threads;
    struct seccomp_notif *put_off; // calls that have no answer yet
    size_t put_off_count;
    struct proc_status status; // at the last sample
    double asleep_ms, elapsed_ms;
    bool running; // launched and not yet reaped
    bool killed, killed_itself, starved;
    int wait_status;
};

// What differs between watching one process (process.c) and watching a tree (tree/).
struct run_kind {
    struct proc_status (*sample)(struct watch *watch);
    double (*cpu_ms)(const struct watch *watch);
    bool (*folder_is_over)(const struct watch *watch);
    // As proc_activity describes it.
    enum activity (*activity)(const struct watch *watch);
    // As tasks_stuck_mark describes it.
    uint64_t (*stuck_mark)(const struct watch *watch);
    // Sends WIRE_DEADLOCK_SIGNAL, once, to all that catch it. False if nobody was told.
    bool (*tell_of_deadlock)(struct watch *watch);
    // Deals with what its processes have done. True once they are all gone.
    bool (*reap)(struct watch *watch);
    // By a SIGKILL that neither it nor the supervisor sent.
    bool (*was_killed_from_outside)(const struct watch *watch);
    // Fails if its program could not be executed. NULL if the launch would have failed then.
    bool (*check_start)(const struct watch *watch, struct error *error);
};

extern const struct run_kind process_run, tree_run;

static inline const struct run_kind *run_kind_of(const struct watch *watch) {
    return watch->child.tracer ? &tree_run : &process_run;
}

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

// tree/: A run that is a tree of processes. tree/tree.h has the theory.

// The paths of the host's that concern a tree.
struct tree_paths {
    struct strings mounted, copied, secrets;
};
#define AUTO_TREE_PATHS AUTO(tree_paths_free)

// These three are for the judge's side.
struct tree_paths tree_paths_of(const struct job *job);
void tree_paths_free(struct tree_paths *paths);
// A file that holds all the tree's files; -1 on failure.
int tree_pack(const struct tree *tree, const struct tree_paths *paths, struct error *error);

// Call tree_free even if this fails.
bool tree_launch(const struct request *request, const struct command *command,
                 const int streams[STREAM_COUNT], struct child *child, struct error *error);
void tree_free(struct tracer *tracer);
