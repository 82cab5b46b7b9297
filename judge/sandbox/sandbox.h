// Runs one program, or a pair that talk, under confinement and limits. Needs no privilege.
//
// Theory of operation
//
//   judge thread  <-- socket -->  supervisor  -- clone(VM|VFORK|FILES), exec -->  program
//
// sandbox_start forks one supervisor for each job that may run at once, before any data is loaded:
// a program inherits its spawner's peak memory, so the spawner must stay small. A thread borrows a
// supervisor (pool.c) and sends it a request with the descriptors that the program gets (job.c).
// The supervisor (supervisor.c) spawns a child that drops its rights and execs (launch.c): rlimits,
// then Landlock (landlock.c), then the seccomp filter (policy.c, filter.c). So not one instruction
// of the program runs unconfined. The job's profile says what those layers let through.
//
// The supervisor then follows the program (monitor.c). It samples time, memory, output and the
// working folder (watch.c, proc.c, folder.c), rules on each system call that the filter refers to
// it (referral.c, paths.c, keyboard.c), and passes on what the two of a pair say (dialogue.c). Its
// reply on the socket is the only word on how the run ended; the program holds no descriptor that
// leads there.
//
// A run that needs processes or loopback is confined by namespaces in Landlock's place, and has a
// filter that refers nothing; tree/tree.h describes it.
//
// The socket also carries the request to cancel. When it closes, for whatever reason, the
// supervisor kills the program and exits. If the supervisor dies, the kernel kills the program,
// that one run fails, and the pool starts another supervisor.
#pragma once

#include "base/blob.h"
#include "base/parallel.h"
#include "base/strings.h"

// What a problem's "allow" adds. Threads need only seccomp. With either of the others, the run is a
// tree of processes in namespaces of its own.
struct allowances {
    bool threads;
    bool processes; // with threads, pipes, signals, folders and the standard tools
    bool loopback;  // sockets, on a network that holds only this run
};

static inline bool needs_tree(struct allowances may) {
    return may.processes || may.loopback;
}

// What a program may do beyond computing and using its streams. {0} allows the least.
// A job that has a working folder may also read, write, rename and remove the files in it.
struct profile {
    bool reads_files;            // those in the job's `readable`
    bool lists_folders;          // those in the job's `readable`
    bool reserves_address_space; // without limit, as a sanitizer must; touched pages still count
    // A part of the host's toolchain. No call of its goes to the supervisor, so a forbidden one
    // only fails, and the size of its folder is not limited.
    bool is_tool;
    bool is_unconfined; // it has limits, and nothing else
    struct allowances may;
};
// A static program.
#define PROFILE_STATIC ((struct profile){0})
// A sanitizer build, which loads its libraries.
#define PROFILE_SANITIZED ((struct profile){.reads_files = true, .reserves_address_space = true})
// An interpreter with its library, or a checker with the files that it is to compare.
#define PROFILE_READER ((struct profile){.reads_files = true, .lists_folders = true})
// One step of the compiler, on a stranger's text.
#define PROFILE_TOOL ((struct profile){.reads_files = true, .is_tool = true})
// The host's own tools on the judge's own text.
#define PROFILE_TRUSTED ((struct profile){.is_tool = true, .is_unconfined = true})

struct limits {
    int cpu_ms;
    int wall_ms; // running and sleeping count; waiting for a processor does not
    int64_t memory_bytes;
    int64_t stack_bytes;
    int64_t output_bytes; // for each stream, and for each file of a tool's
    int64_t cutoff_bytes; // a lower limit for standard output, where its limit is fatal; or 0
    // For all that is in the working folder, with what was removed from it but is still in use.
    int64_t folder_bytes;
    int folder_files;
    int processes; // with threads, alive at once; unused where neither is allowed
};

enum {
    STREAM_INPUT,
    STREAM_OUTPUT,
    STREAM_ERRORS,
    STREAM_ANSWERS,
    STREAM_COUNT,
};

// Input that is given a line at a time, whenever the program reads and has used up the last line.
// STREAM_INPUT must then be an empty file, open for writing too.
struct typing {
    int lines; // a file with the whole input
    int asks;  // an empty file, which receives a `struct ask` for each such read
};

struct ask {
    int64_t output_bytes, error_bytes; // how much the program had printed by then
    int64_t line_bytes;                // what it was given; 0 at the end of the input
    bool is_among_threads; // it has printed since it started a thread, so maybe not in this one
};

// What a tree of processes starts with. Its working folder is in memory, and is no folder of the
// host's, so the job has no `folder`. The job's `executable` is unused: arguments[0] is a standard
// tool's absolute path, or "./NAME" for one of these files. The limits are on the whole tree.
// Those on the folder bound what the run adds, there and in /tmp and /dev/shm, for a tool too. It
// ends with its first process, and takes no `typing`. Only one of a pair can be a tree.
struct tree {
    const struct named_blob *files; // named as for workdir_make
    size_t file_count;
    const char *program; // the one of them that is the student's, whose crash is noted; or NULL
    // Receives a descriptor of the working folder as the run left it, for the caller to close; or
    // is NULL. What is in it is a stranger's work, so no link in it may be followed.
    int *folder;
};

struct job {
    struct profile profile;
    int executable; // a descriptor; unused if arguments[0] is an absolute path
    const struct strings *arguments;
    const struct strings *environment; // NAME=VALUE, of which the first counts; or NULL
    const char *folder;                // the working folder, which must hold no link; or NULL
    const struct strings *readable;    // absolute paths of files and folders, or NULL
    int streams[STREAM_COUNT];         // files that become descriptors 0 to 3
    const struct typing *typing;       // or NULL
    const struct tree *tree;           // set exactly if the profile needs one
    struct limits limits;
    bool output_limit_is_fatal; // otherwise output past the limit is dropped
    bool errors_limit_is_fatal; // the same for standard error
    const struct stop *stop;    // or NULL
};

enum ending {
    ENDED_EXIT,
    ENDED_SIGNAL,
    ENDED_FORBIDDEN_CALL,
    ENDED_CPU_LIMIT,
    ENDED_WALL_LIMIT,
    ENDED_MEMORY_LIMIT,
    ENDED_OUTPUT_LIMIT,
    ENDED_FOLDER_LIMIT,
    ENDED_PROCESS_LIMIT,
    ENDED_DEADLOCK, // every thread waits for another
    ENDED_CANCELLED,
};

struct outcome {
    enum ending ending;
    int code; // the exit status or the signal
    double cpu_ms;
    double kernel_ms; // roughly, the part of that which its system calls took
    double wall_ms;   // as the wall limit counts it
    int64_t peak_kib;
    int crash_signal;   // that ended the tree's `program`, and which nobody else had sent it; or 0
    int program_status; // with which the latest run of that `program` has exited; or 0
    // The processes that still ran when the first one ended. With a `program`, only those that it
    // had started, and had then left by ending of its own accord.
    int left_behind;
    bool allocation_refused;
    bool asked_for_stack;          // by setrlimit, which changed nothing
    bool may_have_written;         // to its working folder
    const char *host_capped_limit; // a limit that the host held below what was asked, or NULL
    char call[32];                 // the forbidden call; empty where the kernel cannot say
    const char *meaning;           // what that call does, in a student's terms
    // The first call that failed only because of the sandbox, with its path if it has one; or
    // empty. The program chose this text.
    char denied[128];
};

// The high exit statuses share one bit.
#define STATUS_BIT(status) (UINT64_C(1) << MIN(status, 63))

// Two programs, each of which reads what the other prints. Their STREAM_INPUT is not read. Their
// STREAM_OUTPUT must be an empty file, open for reading too, and receives all that they print.
// Both output limits are fatal. Waiting for the other counts toward neither's wall limit.
struct pair {
    struct job solution, interactor; // the solution's `stop` serves for both
    // A STATUS_BIT for each. If the interactor ends in any other way, the solution is cancelled.
    uint64_t accepting_statuses;
    // Receives the start of the dialogue. The solution's lines begin with '>', the others with '<'.
    int transcript;
    int64_t transcript_bytes; // 0 for no transcript
};

struct pair_outcome {
    struct outcome solution, interactor;
    // The interactor ended without having been told that the solution's output was over. It is
    // told only once it waits for more, so this does not depend on which of them ran faster.
    bool interactor_ended_first;
    // Each waited to read from the other, as when output is not flushed. The solution's ending is
    // then ENDED_WALL_LIMIT.
    bool deadlocked;
    bool transcript_is_cut;
};

// Call once, before any thread starts or data is loaded. `weak` allows a host without Landlock.
bool sandbox_start(int jobs, bool weak, struct error *error);
// Kills what is running and waits for the supervisors. Any thread still in sandbox_run stays there.
void sandbox_stop(void);
// Keeps a file or folder from every later tree, in case it lies among the host's tools. The judge's
// executable, cache and temporary folder are kept from them anyway. Thread-safe.
void sandbox_hide(const char *path);
// What to do on a host where no tree starts: a sentence that names one command.
const char *sandbox_namespace_advice(void);
// The Landlock ABI in use; 0 in the weak sandbox.
int sandbox_landlock_abi(void);
// Thread-safe. False means that the host failed, and says nothing about the program. Without
// Landlock, a job that may open files is refused with ERROR_MISSING, unless it is a tool's.
bool sandbox_run(const struct job *job, struct outcome *outcome, struct error *error);
// The same for a pair, which takes the place of one job.
bool sandbox_run_pair(const struct pair *pair, struct pair_outcome *outcome, struct error *error);

static inline bool outcome_is_success(const struct outcome *outcome) {
    return outcome->ending == ENDED_EXIT && outcome->code == 0;
}

// The most that a program may map. It is well above the memory limit, which counts only the pages
// that are touched.
static inline int64_t address_space_bytes(const struct limits *limits) {
    return limits->memory_bytes + limits->stack_bytes + 1024 * MIB;
}
