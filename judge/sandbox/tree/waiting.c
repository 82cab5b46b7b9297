#include "sandbox/tree/tree.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/wire.h"

// The streams of a pair are pipes too, but lead out of the tree.
static bool is_inner_pipe(const struct tracer *tracer, pid_t id, int descriptor) {
    AUTO_FREE char *path = xformat("/proc/%d/fd/%d", id, descriptor);
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode) &&
           status.st_ino != tracer->outer_pipes[STREAM_INPUT] &&
           status.st_ino != tracer->outer_pipes[STREAM_OUTPUT];
}

// Only root may read which call an undumpable process is in, and a script's shell is one. The name
// of the kernel's function tells less, and not which pipe it is.
static bool seems_to_await_the_tree(const struct tracer *tracer, pid_t id) {
    char function[128];
    proc_read(id, "wchan", function, sizeof function);
    if (strstr(function, "pipe_"))
        return !tracer->outer_pipes[STREAM_INPUT] && !tracer->outer_pipes[STREAM_OUTPUT];
    return equal(function, "do_wait") || strstr(function, "sigsuspend");
}

// Whether only another task of the tree, or a timer, can wake this one.
static bool awaits_the_tree(const struct tracer *tracer, pid_t id) {
    char text[256];
    int number;
    unsigned long long first;
    if (!proc_read(id, "syscall", text, sizeof text))
        return seems_to_await_the_tree(tracer, id);
    if (sscanf(text, "%d %llx", &number, &first) != 2)
        return false;
    if (number == SYS_read || number == SYS_readv || number == SYS_write || number == SYS_writev)
        return is_inner_pipe(tracer, id, (int)first);
    return number == SYS_wait4 || number == SYS_waitid || number == SYS_rt_sigsuspend ||
           task_awaits_another(id);
}

uint64_t tree_stuck_mark(const struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    if (tracer->has_set_timer || tracer->first_has_ended)
        return 0;
    uint64_t mark = (uint64_t)(tree_cpu_ms(watch) * 1e6);
    for (size_t i = 0; i < tracer->task_count; i++) {
        pid_t id = tracer->tasks[i].id;
        if (!task_is_living(id))
            continue;
        if (!awaits_the_tree(tracer, id))
            return 0;
        mark += (uint64_t)id + (uint64_t)task_number(id, "\nvoluntary_ctxt_switches:");
    }
    return mark;
}

enum activity tree_activity(const struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    bool seen[ACTIVITY_COUNT] = {0};
    for (size_t i = 0; i < tracer->task_count; i++) {
        pid_t id = tracer->tasks[i].id;
        if (task_is_living(id) && !awaits_the_tree(tracer, id))
            seen[proc_thread_activity(id)] = true;
    }
    return joint_activity(seen);
}

bool tree_tell_of_deadlock(struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    if (watch->threads.asked)
        return false;
    for (const struct tracee *task = tracer->tasks; task < tracer->tasks + tracer->task_count;
         task++)
        if (task_catches(task->id, WIRE_DEADLOCK_SIGNAL))
            watch->threads.asked +=
                syscall(SYS_tgkill, task->process, task->id, WIRE_DEADLOCK_SIGNAL) == 0;
    return watch->threads.asked;
}
