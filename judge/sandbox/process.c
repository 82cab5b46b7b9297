// A run that is one process, with or without threads.
#include "sandbox/referral.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "runtime/wire.h"
#include "sandbox/policy.h"

static struct proc_status sample(struct watch *watch) {
    if (request_traits(watch->request) & THREADS)
        threads_stop_flood(watch);
    referral_retry(watch);
    struct proc_status status = proc_status(watch->child.pid);
    struct pollfd call = {.fd = watch->child.listener, .events = POLLIN};
    if (status.asleep && poll(&call, 1, 0) > 0)
        status.asleep = false;
    return status;
}

static double cpu_ms(const struct watch *watch) {
    return proc_cpu_ms(watch->child.pid);
}

static bool files_are_over(const struct watch *watch) {
    return folder_is_over(watch->request, watch->running ? watch->status.live : 0, &watch->mapped);
}

static enum activity activity(const struct watch *watch) {
    return proc_activity(watch->child.pid);
}

static uint64_t stuck_mark(const struct watch *watch) {
    return tasks_stuck_mark(watch->child.pid);
}

static bool tell_of_deadlock(struct watch *watch) {
    if (watch->threads.asked)
        return false;
    AUTO_TASKS struct tasks tasks = tasks_list(watch->child.pid);
    for (const struct task *task = tasks.items; task < tasks.items + tasks.count; task++)
        if (task_catches(task->id, WIRE_DEADLOCK_SIGNAL))
            watch->threads.asked += tgkill(watch->child.pid, task->id, WIRE_DEADLOCK_SIGNAL) == 0;
    return watch->threads.asked;
}

static bool reap(struct watch *watch) {
    pid_t pid = watch->child.pid;
    siginfo_t death = {0};
    waitid(P_PID, pid, &death, WEXITED | WNOWAIT | (watch->killed ? 0 : WNOHANG));
    if (!death.si_pid)
        return false;
    if (watch->request->profile.is_unconfined)
        kill(-pid, SIGKILL); // Only these can have children.
    struct rusage usage = {0};
    wait4(pid, &watch->wait_status, 0, &usage);
    struct outcome *outcome = &watch->result->outcome;
    outcome->cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    outcome->kernel_ms = milliseconds(usage.ru_stime);
    outcome->wall_ms = outcome->cpu_ms + watch->asleep_ms;
    outcome->peak_kib = usage.ru_maxrss;
    outcome->code = death.si_status;
    return true;
}

static bool was_killed_from_outside(const struct watch *watch) {
    const struct outcome *outcome = &watch->result->outcome;
    // Without notification, a program that killed itself looks the same.
    bool can_tell = watch->child.listener >= 0 || watch->request->profile.is_tool;
    return outcome->ending == ENDED_SIGNAL && outcome->code == SIGKILL && !watch->killed_itself &&
           can_tell;
}

const struct run_kind process_run = {
    .sample = sample,
    .cpu_ms = cpu_ms,
    .folder_is_over = files_are_over,
    .activity = activity,
    .stuck_mark = stuck_mark,
    .tell_of_deadlock = tell_of_deadlock,
    .reap = reap,
    .was_killed_from_outside = was_killed_from_outside,
};
