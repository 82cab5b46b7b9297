#include "sandbox/referral.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    PROCESSORS = 4,
    ARENAS = 4,
    UNJOINED_THREADS = 1024,
    ENDING_THREADS = 64, // so many may be listed that are not alive
    NICENESS = 8,
    STUCK_SAMPLES = 3,
    // How long all may sleep while a thread waits for room to start in.
    ROOM_PATIENCE_MS = 250,
    // For what the user's other programs start during a run.
    SPARE_TASKS = 2048,
};
// malloc maps twice an arena's size, to align it.
#define ARENA_BYTES (128 * MIB)
// A stack's guard, and the thread's own variables.
#define STACK_EXTRA_BYTES MIB

// A worker for each must fit beside the main thread.
int threads_processors(const struct limits *limits) {
    return MAX(1, MIN(PROCESSORS, limits->processes - 1));
}

// A thread's stack is as large as the main one, unless the program chooses, and stays mapped until
// the thread is joined. Without /proc, this is all that bounds a run's memory, so it is kept tight.
int64_t threads_address_bytes(const struct limits *limits) {
    int stacks = limits->processes + (access("/proc/self", F_OK) == 0 ? UNJOINED_THREADS : 0);
    return stacks * (limits->stack_bytes + STACK_EXTRA_BYTES) + ARENAS * ARENA_BYTES;
}

void threads_environment(const struct limits *limits, struct strings *environment) {
    // A stack that is used again would hold what another thread happened to leave there.
    strings_take(environment, xformat("GLIBC_TUNABLES=glibc.malloc.arena_max=%d:"
                                      "glibc.pthread.stack_cache_size=0",
                                      ARENAS));
    strings_take(environment, xformat("OMP_NUM_THREADS=%d", threads_processors(limits)));
    // Spinning would use more CPU time on a busy host.
    strings_add(environment, "OMP_WAIT_POLICY=passive");
    strings_add(environment, "JUDGE_THREADS=1"); // runtime/launch.py reads it.
}

void threads_restrain(const struct limits *limits) {
    struct sysinfo host = {0};
    sysinfo(&host);
    // No sound run comes near this. If it cannot be set, the host's own limit is lower.
    const rlim_t most = (rlim_t)host.procs + limits->processes + SPARE_TASKS;
    setrlimit(RLIMIT_NPROC, &(struct rlimit){.rlim_cur = most, .rlim_max = most});
    // Root is exempt from that, so the supervisor must get its turn before a crowd of new threads.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
}

// Opened by its name, a file gets a lock on its place. A host without /proc does without.
static bool reopen_input(void) {
    off_t place = lseek(STREAM_INPUT, 0, SEEK_CUR);
    AUTO_CLOSE int input = place < 0 ? -1 : open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC);
    return input < 0 || (lseek(input, place, SEEK_SET) == place && dup2(input, STREAM_INPUT) >= 0);
}

// The place in a file in memory has no lock, so two calls at once would use the same bytes. Reads
// of typed input take turns anyway.
bool threads_share_streams(bool is_typed) {
    for (int stream = STREAM_OUTPUT; stream <= STREAM_ERRORS; stream++)
        if (fcntl(stream, F_SETFL, fcntl(stream, F_GETFL) | O_APPEND) != 0)
            return false;
    return is_typed || reopen_input();
}

// The kernel's own count is cheap, but includes those that are ending.
static bool has_more_than(const struct watch *watch, int most) {
    if (proc_status(watch->child.pid).threads <= most)
        return false;
    AUTO_TASKS struct tasks tasks = tasks_list(watch->child.pid);
    return tasks.count > (size_t)MAX(most, 0);
}

// A thread that was let through may not have made its new one yet. It has once it sleeps, ends,
// runs its own code or asks for something else.
static bool may_be_starting(const struct task *parent) {
    struct task now;
    return task_read(parent->id, &now) && !now.asleep && !now.is_ending &&
           now.user_ticks <= parent->user_ticks + 1;
}

static int count_unborn(struct threads *threads) {
    for (size_t i = threads->parent_count; i-- > 0;)
        if (!may_be_starting(&threads->parents[i]))
            threads->parents[i] = threads->parents[--threads->parent_count];
    return (int)threads->parent_count;
}

void threads_note_call(struct threads *threads, pid_t caller) {
    for (size_t i = threads->parent_count; i-- > 0;)
        if (threads->parents[i].id == caller)
            threads->parents[i] = threads->parents[--threads->parent_count];
}

// How many short threads are alive at once depends on the host's load. So one too many is not yet a
// fault: it waits, and the run ends only if no room comes.
struct reaction threads_start(struct watch *watch, const struct call *call) {
    struct threads *threads = &watch->threads;
    int limit = watch->request->limits.processes;
    if (has_more_than(watch, limit - 1 - count_unborn(threads))) {
        threads->lacks_room = has_more_than(watch, limit - 1);
        return LATER;
    }
    struct task parent;
    if (task_read(call->thread, &parent))
        *PUSH(threads->parents, threads->parent_count) = parent;
    if (request_traits(watch->request) & TYPED)
        keyboard_note_thread(&watch->keyboard, watch->request);
    threads->lacks_room = false;
    threads->idle_ms = 0;
    return LET_THROUGH;
}

struct reaction threads_tell_processors(const struct watch *watch, const struct call *call) {
    const uint64_t mask = (UINT64_C(1) << threads_processors(&watch->request->limits)) - 1;
    if (call->data->args[1] < sizeof mask)
        return FAIL_WITH(EINVAL);
    int problem = proc_write(call->thread, call->data->args[2], &mask, sizeof mask);
    return problem ? FAIL_WITH(problem == EFAULT ? EFAULT : ENOSYS) : RETURN(sizeof mask);
}

static void look_for_deadlock(struct watch *watch) {
    struct threads *threads = &watch->threads;
    uint64_t mark = watch->status.asleep ? run_kind_of(watch)->stuck_mark(watch) : 0;
    threads->stuck_samples = mark == threads->mark ? threads->stuck_samples + 1 : 1;
    threads->mark = mark;
    if (!mark || threads->stuck_samples < STUCK_SAMPLES)
        return;
    // A build that says where its threads wait is first given the time to.
    if (run_kind_of(watch)->tell_of_deadlock(watch))
        threads->stuck_samples = 0;
    else
        watch_kill(watch, ENDED_DEADLOCK);
}

// A sample looks at each thread, and would never catch up with threads that start threads.
void threads_stop_flood(struct watch *watch) {
    AUTO_FREE char *folder = xformat("/proc/%d/task", watch->child.pid);
    struct stat status;
    if (stat(folder, &status) == 0 &&
        status.st_nlink > 2 * (nlink_t)watch->request->limits.processes + ENDING_THREADS)
        watch_kill(watch, ENDED_PROCESS_LIMIT);
}

void threads_enforce(struct watch *watch, double gap_ms) {
    struct threads *threads = &watch->threads;
    int limit = watch->request->limits.processes;
    if (threads->lacks_room && watch->status.asleep)
        threads->idle_ms += gap_ms;
    // With a listener, none starts unasked.
    bool is_over =
        watch->child.listener < 0 && watch->status.threads > limit && has_more_than(watch, limit);
    if (is_over || threads->idle_ms > ROOM_PATIENCE_MS)
        watch_kill(watch, ENDED_PROCESS_LIMIT);
    else
        look_for_deadlock(watch);
}

enum ending threads_ending(const struct threads *threads, enum ending ending) {
    bool is_late = ending == ENDED_CPU_LIMIT || ending == ENDED_WALL_LIMIT;
    return is_late && threads->lacks_room ? ENDED_PROCESS_LIMIT : ending;
}
