// Runs one program under confinement and limits, and measures it. Needs no privilege.
//
// Theory of operation
//
//   judge thread  <-- socket -->  supervisor  -- clone(VM|VFORK|FILES), exec -->  program
//
// sandbox_start forks one supervisor for each job that may run at once, before any data is loaded:
// a program inherits its spawner's peak memory, so the spawner must stay small. A thread borrows a
// supervisor (pool.c) and sends it a request with the descriptors that the program gets. The
// supervisor (supervisor.c) spawns a child that drops its rights and execs (launch.c): rlimits,
// then Landlock (landlock.c), then the seccomp filter (policy.c, filter.c). So not one instruction
// of the program runs unconfined.
//
// The supervisor then watches (monitor.c): it samples CPU time, memory and output, and rules on
// each system call that the filter refers to it. Its reply on the socket is the only word on how
// the run ended; the program holds no descriptor that leads there.
//
// The socket also carries the request to cancel. When it closes, for whatever reason, the
// supervisor kills the program and exits; if the supervisor dies, the kernel kills the program.
#pragma once

#include "base/parallel.h"
#include "base/strings.h"

enum confinement {
    CONFINE_STATIC,    // a static program: it opens nothing
    CONFINE_SANITIZED, // a sanitizer build: it loads its libraries from `readable`
    CONFINE_TOOL,      // one step of the compiler: it reads `readable` and writes in `folder`
    CONFINE_NONE,      // the host's own tools on the judge's own text: limits only
};

// What a program may do.
struct profile {
    enum confinement confinement;
};
#define PROFILE_STATIC ((struct profile){CONFINE_STATIC})
#define PROFILE_SANITIZED ((struct profile){CONFINE_SANITIZED})
#define PROFILE_TOOL ((struct profile){CONFINE_TOOL})
#define PROFILE_TRUSTED ((struct profile){CONFINE_NONE})

struct limits {
    int cpu_ms;
    int wall_ms; // running and sleeping count; waiting for a processor does not
    int64_t memory_bytes;
    int64_t stack_bytes;
    int64_t output_bytes; // for each file, standard output included
};

enum {
    STREAM_INPUT,
    STREAM_OUTPUT,
    STREAM_ERRORS,
    STREAM_ANSWERS,
    STREAM_COUNT,
};

struct job {
    struct profile profile;
    int executable; // a descriptor; unused if arguments[0] is an absolute path
    const struct strings *arguments;
    const char *folder;             // the working folder, or NULL
    const struct strings *readable; // files and folders, or NULL
    int streams[STREAM_COUNT];      // files that become descriptors 0 to 3
    struct limits limits;
    bool output_limit_is_fatal; // otherwise output past the limit is dropped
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
    ENDED_CANCELLED,
};

struct outcome {
    enum ending ending;
    int code; // the exit status or the signal
    double cpu_ms;
    int64_t peak_kib;
    bool allocation_refused;
    const char *host_capped_limit; // a limit that the host held below what was asked, or NULL
    char call[32];                 // the forbidden call; empty where the kernel cannot say
    const char *meaning;           // what that call does, in a student's terms
};

// Call once, before any thread starts or data is loaded. `weak` allows a host without Landlock.
bool sandbox_start(int jobs, bool weak, struct error *error);
// Kills what is running and waits for the supervisors. Any thread still in sandbox_run stays there.
void sandbox_stop(void);
// The Landlock ABI in use; 0 in the weak sandbox.
int sandbox_landlock_abi(void);
// Thread-safe. False means that the host failed, and says nothing about the program.
bool sandbox_run(const struct job *job, struct outcome *outcome, struct error *error);

bool outcome_is_success(const struct outcome *outcome);
// The most that a program may map. It is well above the memory limit, which counts only the pages
// that are touched.
int64_t address_space_bytes(const struct limits *limits);
