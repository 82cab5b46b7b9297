#include "sandbox/proc.h"

#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "base/files.h"

enum {
    EXITING_FLAG = 4 // the kernel's PF_EXITING
};

// A thread has the flag before pthread_join returns, though the kernel lists it for a while longer.
bool task_read(pid_t id, struct task *task) {
    char text[512], name[32], state;
    unsigned flags;
    unsigned long ticks;
    // The process's own `stat` would add up all its threads.
    snprintf(name, sizeof name, "task/%d/stat", id);
    // The thread chooses its name, so that may hold a parenthesis too.
    const char *rest = proc_read(id, name, text, sizeof text) ? strrchr(text, ')') : NULL;
    if (!rest || sscanf(rest, ") %c %*d %*d %*d %*d %*d %u %*u %*u %*u %*u %lu", &state, &flags,
                        &ticks) != 3)
        return false;
    *task = (struct task){.id = id,
                          .user_ticks = ticks,
                          .asleep = state == 'S' || state == 'T',
                          .is_ending = flags & EXITING_FLAG,
                          .has_ended = state == 'Z' || state == 'X'};
    return true;
}

struct tasks tasks_list(pid_t pid) {
    AUTO_FREE char *folder = xformat("/proc/%d/task", pid);
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    struct tasks tasks = {0};
    for (size_t i = 0; i < names.count; i++) {
        struct task task;
        if (!task_read(atoi(names.items[i]), &task) || task.has_ended)
            continue;
        if (task.is_ending)
            tasks.ending++;
        else
            *PUSH(tasks.items, tasks.count) = task;
    }
    return tasks;
}

void tasks_free(struct tasks *tasks) {
    free(tasks->items);
    *tasks = (struct tasks){0};
}

bool task_is_running(pid_t id) {
    struct task task;
    return task_read(id, &task) && !task.asleep && !task.is_ending;
}

bool task_is_living(pid_t id) {
    struct task task;
    return task_read(id, &task) && !task.is_ending;
}

// The kernel shows the call only of a thread that has really left its processor.
bool task_awaits_another(pid_t id) {
    char text[256];
    int number;
    unsigned long long operation, timeout;
    if (!proc_read(id, "syscall", text, sizeof text) ||
        sscanf(text, "%d %*x %llx %*x %llx", &number, &operation, &timeout) != 3)
        return false;
    int command = (int)operation & FUTEX_CMD_MASK;
    return number == SYS_futex && !timeout &&
           (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET || command == FUTEX_LOCK_PI);
}

static uint64_t status_number(pid_t id, const char *label, int base) {
    char text[PROC_STATUS_BYTES];
    const char *field = proc_read(id, "status", text, sizeof text) ? strstr(text, label) : NULL;
    const char *last = field ? memrchr(field, '\t', strcspn(field + 1, "\n") + 1) : NULL;
    return last ? strtoull(last, NULL, base) : 0;
}

int64_t task_number(pid_t id, const char *label) {
    return (int64_t)status_number(id, label, 10);
}

bool task_catches(pid_t id, int signal) {
    return status_number(id, "\nSigCgt:", 16) >> (signal - 1) & 1;
}

// No file shows an alarm, so a handler for one is taken as a sign of it.
static bool may_get_a_signal(pid_t id) {
    char text[16];
    return task_catches(id, SIGALRM) || proc_read(id, "timers", text, sizeof text);
}

// A thread that woke between two looks has been switched out once more since, and a new one has a
// new id. So equal marks mean that all were waiting at one moment, when none could wake another.
uint64_t tasks_stuck_mark(pid_t pid) {
    AUTO_TASKS struct tasks tasks = tasks_list(pid);
    if (!tasks.count || tasks.ending || may_get_a_signal(tasks.items[0].id))
        return 0;
    uint64_t mark = (uint64_t)(proc_cpu_ms(pid) * 1e6);
    for (const struct task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        if (!task->asleep || !task_awaits_another(task->id))
            return 0;
        mark += (uint64_t)task->id + status_number(task->id, "\nvoluntary_ctxt_switches:", 10);
    }
    return mark;
}
