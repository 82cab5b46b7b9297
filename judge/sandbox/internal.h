// What the sandbox's own files share. Other folders include sandbox.h.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/types.h>

#include "base/blob.h"
#include "base/memory.h"
#include "sandbox/sandbox.h"

// protocol.c: What the judge and a supervisor say to each other. Both are the same program, so
// structs travel as they are. Pointers cannot, since a supervisor that replaced a dead one has
// other addresses.

// A run has one program, or the two of a pair.
enum {
    SOLUTION,
    INTERACTOR,
    MAX_PROGRAMS,
};

// The descriptors that come with a request: the streams, then these. An unused one is -1.
enum {
    SLOT_EXECUTABLE = STREAM_COUNT,
    SLOT_RULESET,
    SLOT_TRANSCRIPT, // of a pair, or the asks of `struct typing`
    SLOT_LINES,
    SLOT_FILES,  // of a tree, from tree_pack
    SLOT_FOLDER, // a socket, on which a tree's working folder is sent back
    SLOT_COUNT,
};

// The lists of strings in a request.
enum list {
    LIST_FOLDER, // one string or none
    LIST_ARGUMENTS,
    LIST_ENVIRONMENT,
    LIST_READABLE,
    LIST_COPIED,  // what is readable in a tree, and comes with its files instead of being mounted
    LIST_SECRETS, // for a tree
    LIST_PROGRAM, // a tree's `program`, or none
    LIST_COUNT,
};

// One program to run.
struct request {
    struct profile profile;
    struct limits limits;
    bool output_limit_is_fatal, errors_limit_is_fatal;
    bool has_interactor; // its request is the next message
    uint64_t accepting_statuses;
    int64_t transcript_bytes;
    int descriptors[SLOT_COUNT];
    size_t list_sizes[LIST_COUNT];
    size_t text_bytes;
    char text[64 * KIB]; // the lists' strings, each ending in NUL; only the used part is sent
};

// An outcome, with numbers in place of its pointers.
struct packed_outcome {
    struct outcome outcome;
    int broken_rule;     // an index into the policy, or one of the two below
    int capped_resource; // an RLIMIT_ constant, or -1
};
enum {
    NO_RULE = -1,
    FOREIGN_ABI_RULE = -2,
};

struct reply {
    bool ran;
    struct packed_outcome programs[MAX_PROGRAMS];
    bool interactor_ended_first, deadlocked, transcript_is_cut;
    struct error error;
};

// Lists are added in their order. False if the strings do not fit.
bool request_add_list(struct request *request, enum list list, const char *const words[]);
struct strings request_list(const struct request *request, enum list list);
// NULL if there is none.
const char *request_folder(const struct request *request);
// The traits of policy.h.
unsigned request_traits(const struct request *request);

bool send_request(int socket, const struct request *request);
void send_cancel(int socket);
// Skips a cancel that came too late. False when the judge has gone.
bool receive_request(int socket, struct request *request);

bool send_descriptor(int socket, int descriptor);
// -1 if none is waiting.
int receive_descriptor(int socket);

struct outcome unpack_outcome(const struct packed_outcome *packed);

// proc.c: What the kernel tells a supervisor about its running child.

struct proc_status {
    bool known;  // false on a host without /proc
    bool asleep; // in every thread
    int threads; // with those that are ending
    pid_t live;  // one that has not ended, as the first may have; /proc knows its memory and files
    int64_t mapped_bytes, resident_bytes, page_table_bytes;
};

enum activity {
    ACTIVITY_RUNNING,  // or ready to
    ACTIVITY_SLEEPING, // by its own choice
    ACTIVITY_READING,
    ACTIVITY_WRITING,
    ACTIVITY_POLLING, // or asleep in a call that the host keeps secret
};
#define ACTIVITY_COUNT (ACTIVITY_POLLING + 1)

// Reads the start of a file of /proc/PID, as a string. A thread's id serves as a pid in all these.
bool proc_read(pid_t pid, const char *name, char *text, size_t size);
struct proc_status proc_status(pid_t pid);
// For a process that proc_status has found asleep.
enum activity proc_activity(pid_t pid);
enum activity proc_thread_activity(pid_t id);
// What several do together, if each activity that is `seen` is that of one of them.
enum activity joint_activity(const bool seen[ACTIVITY_COUNT]);
double proc_cpu_ms(pid_t pid);
// Copies a string out of its memory. Returns 0 or an errno.
int proc_read_string(pid_t pid, uint64_t address, char *string, size_t size);
// The same, into its memory.
int proc_write(pid_t pid, uint64_t address, const void *bytes, size_t size);
// Sets bits of a word in its memory, if the host allows that.
void proc_set_bits(pid_t pid, uint64_t address, unsigned long bits);
// The path, free of links, of a descriptor of its, or of AT_FDCWD. NULL if that cannot be told.
char *proc_path(pid_t pid, int descriptor);

// tasks.c: The same about each thread of a process.

struct task {
    pid_t id;
    bool asleep, is_ending, has_ended;
    unsigned long user_ticks; // the time that its own code has run
};

struct tasks {
    struct task *items; // those that are alive
    size_t count;
    int ending;
};
#define AUTO_TASKS AUTO(tasks_free)

struct tasks tasks_list(pid_t pid);
void tasks_free(struct tasks *tasks);
bool task_read(pid_t id, struct task *task);
bool task_is_running(pid_t id);
// It has not begun to end.
bool task_is_living(pid_t id);
// It waits for a lock, a condition or the like, with no timeout.
bool task_awaits_another(pid_t id);
bool task_catches(pid_t id, int signal);
// 0 if the process may still go on by itself, or if that cannot be told. Otherwise a number that
// changes whenever a thread runs: if it is seen again, only another process could wake this one.
uint64_t tasks_stuck_mark(pid_t pid);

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
    int error_number; // why the host failed, or 0
};

void keyboard_start(struct keyboard *keyboard, const struct request *request, int listener);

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
// Each stands in for its namesake of a single process.
struct proc_status tree_sample(struct watch *watch);
enum activity tree_activity(const struct watch *watch);
uint64_t tree_stuck_mark(const struct watch *watch);
double tree_cpu_ms(const struct watch *watch);
bool tree_folder_is_over(const struct watch *watch);
// Sends WIRE_DEADLOCK_SIGNAL, once, to all that catch it. False if nobody was told.
bool tree_tell_of_deadlock(struct watch *watch);
// Deals with what its processes have done. True once they are all gone.
bool tree_reap(struct watch *watch);
// To a SIGKILL that none of them sent.
bool tree_lost_a_process(const struct watch *watch);
// False if its first program could not be executed.
bool tree_conclude(const struct watch *watch, struct error *error);
void tree_free(struct tracer *tracer);

// referral.c: Rules on the system calls that the seccomp filter refers to the supervisor. With
// one thread, nothing about a call can change while it waits for the answer. With more, its memory
// and descriptors can, so no secret may then rest on looking at them and letting the call through.

// Answers the call that is waiting on the program's listener. That may end the run.
void referral_answer(struct watch *watch);
// Rules again on the calls that were put off.
void referral_retry(struct watch *watch);

// paths.c: The supervisor's rulings on calls that take a path. Landlock decides what may be opened
// or changed. These hide what it does not, note what it will deny, and give a few harmless files.

struct call {
    const char *name;
    const struct seccomp_data *data;
    pid_t thread;
};

// What becomes of a call.
struct reaction {
    enum {
        REACTION_UNDECIDED,
        REACTION_LET_THROUGH,
        REACTION_FAIL,   // with `number` as its errno; with 0, it seems to work
        REACTION_GIVE,   // it returns a copy of the supervisor's descriptor `number`
        REACTION_RETURN, // it returns `number`
        REACTION_LATER,
    } kind;
    int number;
};
#define UNDECIDED ((struct reaction){REACTION_UNDECIDED, 0})
#define LET_THROUGH ((struct reaction){REACTION_LET_THROUGH, 0})
#define LATER ((struct reaction){REACTION_LATER, 0})
#define RETURN(value) ((struct reaction){REACTION_RETURN, value})
#define FAIL_WITH(error_number) ((struct reaction){REACTION_FAIL, error_number})

// In the order of SUPPLY, WATCH_PATH, WATCH_READ and WATCH_FOLDER, which policy.h describes.
struct reaction paths_supply(struct watch *watch, const struct call *call);
struct reaction paths_look(struct watch *watch, const struct call *call, int error_outside);
struct reaction paths_read(struct watch *watch, const struct call *call);
struct reaction paths_change(struct watch *watch, const struct call *call);
// status.c: Makes a call like stat for a program, and puts the result in its memory.
struct reaction status_of_path(const struct call *call, const char *path);
struct reaction status_of_descriptor(const struct call *call);
// For WATCH_THREAD and WATCH_CPUS, in threads.c.
struct reaction threads_start(struct watch *watch, const struct call *call);
struct reaction threads_tell_processors(const struct watch *watch, const struct call *call);
// For WATCH_INPUT and WATCH_SEEK, in keyboard.c.
struct reaction keyboard_read(struct watch *watch, const struct call *call);
struct reaction keyboard_seek(const struct watch *watch, const struct call *call);

// dialogue.c: Passes on what the two programs of a pair print.
//
//   speaker --pipe--> supervisor --> the speaker's output file --> supervisor --pipe--> listener
//
// The file is the queue, so a speaker never waits for its listener, and the output limit is on the
// size of a file, as for any run. The supervisor holds each read end open, so nobody gets
// SIGPIPE, and a listener sees the end of its input only when the supervisor decides so.

// What one program says to the other.
struct relay {
    int spoken[2], heard[2]; // pipes
    int queue;
    off_t queued, delivered;
    bool is_over; // the speaker has closed its output, or has ended
};

struct dialogue {
    struct relay channels[MAX_PROGRAMS]; // by speaker
    int transcript;
    int64_t transcript_room;
    bool transcript_is_cut;
    int unfinished_line; // the speaker whose line the transcript ends in, or -1
    bool has_moved;      // bytes have passed since the caller last cleared this
};

// Call dialogue_close even if this fails.
bool dialogue_open(struct dialogue *dialogue, const struct request requests[MAX_PROGRAMS],
                   struct error *error);
void dialogue_close(struct dialogue *dialogue);
// Puts a program's ends of the pipes among its streams.
void dialogue_connect(const struct dialogue *dialogue, int side, int streams[STREAM_COUNT]);
// Call once that program has been launched.
void dialogue_connected(struct dialogue *dialogue, int side);

// What to poll for, so that dialogue_relay is called when it has work.
void dialogue_events(const struct dialogue *dialogue, int speaker, struct pollfd events[2]);
// Moves what it can without waiting. False if the host failed.
bool dialogue_relay(struct dialogue *dialogue, int speaker, struct error *error);
// Nothing that the speaker has said so far is still on its way, or unread.
bool dialogue_is_quiet(const struct dialogue *dialogue, int speaker);
// Lets the listener see the end of its input, if the speaker is done and all is passed on.
void dialogue_hang_up(struct dialogue *dialogue, int speaker);
bool dialogue_has_hung_up(const struct dialogue *dialogue, int speaker);
