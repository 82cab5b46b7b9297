#include "sandbox/tree/tree.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/policy.h"

enum {
    EVENTS_IN_A_ROW = 64, // so that a storm of signals cannot put off the next sample
    BOMB_PARENTS = 8,     // a program that only needs patience has fewer that wait at once
};

// With __WCLONE, the supervisor's own children are left out, and all that it traces are not.
#define TRACED (WEXITED | __WCLONE)

struct tracee *tracer_find(const struct tracer *tracer, pid_t id) {
    for (size_t i = 0; i < tracer->task_count; i++)
        if (tracer->tasks[i].id == id)
            return &tracer->tasks[i];
    return NULL;
}

static void forget(struct tracer *tracer, pid_t id) {
    struct tracee *task = tracer_find(tracer, id);
    if (task)
        *task = tracer->tasks[--tracer->task_count];
}

// A thread that has been joined may not have been reported yet, so the list may be too long.
static bool has_room(const struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    int limit = watch->request->limits.processes;
    return tracer->task_count <= (size_t)limit || usage_count_living(tracer) < limit;
}

// How many short tasks are alive at once depends on the host's load. So one too many is not yet a
// fault: it waits with its parent, and the run ends only if no room comes, or if many wait.
void tracer_make_room(struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    struct tracee *end = tracer->tasks + tracer->task_count;
    int unborn = 0;
    for (struct tracee *task = tracer->tasks; task < end; task++) {
        if (task->is_unborn && !unborn && has_room(watch)) {
            task->is_unborn = false;
            watch->threads.idle_ms = 0;
        }
        unborn += task->is_unborn;
    }
    watch->threads.lacks_room = unborn;
    if (unborn >= MAX(BOMB_PARENTS, watch->request->limits.processes / 2))
        watch_kill(watch, ENDED_PROCESS_LIMIT);
    for (struct tracee *task = tracer->tasks; task < end && !watch->killed; task++) {
        const struct tracee *child = task->is_held ? tracer_find(tracer, task->awaited) : NULL;
        if (!task->is_held || task->is_unborn || (child && child->is_unborn))
            continue;
        task->is_held = false;
        task->awaited = 0;
        ptrace(task->is_stopped ? PTRACE_LISTEN : PTRACE_CONT, task->id, 0, 0);
    }
}

static bool runs_program(const struct tracer *tracer, pid_t id) {
    AUTO_FREE char *path = xformat("/proc/%d/exe", id);
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == tracer->program_device &&
           status.st_ino == tracer->program_inode;
}

// A new task is first heard of from its parent or from itself, in either order. Neither has run on.
static struct tracee *admit(struct tracer *tracer, pid_t id) {
    if (tracer_find(tracer, id))
        return tracer_find(tracer, id);
    struct tracee task = {
        .id = id, .process = (pid_t)task_number(id, "\nTgid:"), .is_unborn = true};
    bool is_thread = task.process != id;
    const struct tracee *parent =
        tracer_find(tracer, is_thread ? task.process : (pid_t)task_number(id, "\nPPid:"));
    if (parent) {
        task.origin = parent->origin;
        task.is_orphan = parent->is_orphan;
        if (!task.origin && !is_thread && runs_program(tracer, id))
            task.origin = parent->id;
    }
    *PUSH(tracer->tasks, tracer->task_count) = task;
    return tracer_find(tracer, id);
}

static pid_t event_task(pid_t id) {
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, id, 0, &message);
    return (pid_t)message;
}

static void note_birth(struct tracer *tracer, pid_t parent, bool lends_memory) {
    pid_t id = event_task(parent);
    siginfo_t news;
    if (waitid(P_PID, id, &news, TRACED | WNOHANG | WNOWAIT) == 0) // It may be gone already.
        admit(tracer, id)->lender = lends_memory ? parent : 0;
    tracer_find(tracer, parent)->awaited = id;
}

// A thread that calls exec takes the number of its process.
static void note_exec(struct watch *watch, pid_t id) {
    struct tracer *tracer = watch->child.tracer;
    pid_t former = event_task(id);
    if (former != id)
        forget(tracer, former);
    struct tracee *task = tracer_find(tracer, id);
    task->lender = task->awaited = task->fault = 0;
    tracer->has_executed = true;
    if (runs_program(tracer, id)) {
        tracer->latest_run = id;
        watch->result->outcome.program_status = 0;
    } else if (id == tracer->latest_run) {
        tracer->latest_run = 0;
    }
}

static bool is_crash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
           signal == SIGABRT || signal == SIGTRAP;
}

static void note_fault(struct tracer *tracer, const struct tracee *task, int signal) {
    siginfo_t cause;
    struct tracee *process = tracer_find(tracer, task->process);
    if (!process || ptrace(PTRACE_GETSIGINFO, task->id, 0, &cause) != 0)
        return;
    bool is_own = cause.si_code > 0 || cause.si_pid == task_number(task->id, "\nNStgid:");
    if (is_own && runs_program(tracer, task->id))
        process->fault = signal;
}

// A signal that would be ignored still wakes a task that is traced. Most calls then go on by
// themselves, but epoll_wait and a few others would fail with EINTR.
static void undo_interruption(pid_t id, int signal) {
#ifdef __x86_64__
    const long long restart_unless_handled = -514; // the kernel's ERESTARTNOHAND
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, id, 0, &registers) != 0 || (long long)registers.orig_rax < 0 ||
        (long long)registers.rax != -EINTR || task_catches(id, signal))
        return;
    registers.rax = restart_unless_handled;
    ptrace(PTRACE_SETREGS, id, 0, &registers);
#else
    (void)id, (void)signal;
#endif
}

static void note_mapping(struct watch *watch, pid_t id, const struct __ptrace_syscall_info *call) {
    const uint64_t *arguments = call->seccomp.args;
    bool is_new = call->seccomp.nr == SYS_mmap;
    uint64_t wanted = is_new ? arguments[1] : arguments[2] - MIN(arguments[1], arguments[2]);
    int64_t room = INT64_C(1) << 47;
    if (!watch->request->profile.reserves_address_space)
        room = launch_address_bytes(watch->request) - task_number(id, "\nVmSize:") * KIB;
    if (room <= 0 || wanted > (uint64_t)room)
        watch->result->outcome.allocation_refused = true;
    else if (is_new && (arguments[3] & MAP_SHARED))
        usage_note_shared(watch->child.tracer, id,
                          arguments[3] & MAP_ANONYMOUS ? -1 : (int)arguments[4], (int64_t)wanted);
}

// Has the kernel skip the call that the task is about to make, and answer ENOSYS.
static bool skip_call(pid_t id) {
    struct user_regs_struct registers;
    struct iovec all = {.iov_base = &registers, .iov_len = sizeof registers};
    if (ptrace(PTRACE_GETREGSET, id, NT_PRSTATUS, &all) != 0)
        return false;
#if defined __x86_64__
    registers.orig_rax = -1;
    registers.rax = -ENOSYS;
#elif defined __aarch64__
    struct iovec number = {.iov_base = &(int){-1}, .iov_len = sizeof(int)};
    if (ptrace(PTRACE_SETREGSET, id, NT_ARM_SYSTEM_CALL, &number) != 0)
        return false;
    registers.regs[0] = -ENOSYS;
#else
    return false;
#endif
    return ptrace(PTRACE_SETREGSET, id, NT_PRSTATUS, &all) == 0;
}

static void deny_unknown(struct watch *watch, pid_t id, const struct __ptrace_syscall_info *call) {
    if (!skip_call(id))
        kill(id, SIGKILL);
    if (!watch->child.tracer->has_executed) // Init proves the filter by such a call.
        return;
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(call->arch, (int)call->seccomp.nr);
    if (!name)
        name = xformat("number %d", (int)call->seccomp.nr);
    watch_note_denial(watch, name, NULL);
}

// The kernel ignores the upper half of a signal's number. The other calls do not show theirs.
static bool may_kill(const struct __ptrace_syscall_info *call) {
    uint64_t number = call->seccomp.nr;
    if (number == SYS_kill || number == SYS_tkill || number == SYS_rt_sigqueueinfo)
        return (int)call->seccomp.args[1] == SIGKILL;
    if (number == SYS_tgkill || number == SYS_rt_tgsigqueueinfo)
        return (int)call->seccomp.args[2] == SIGKILL;
    return true;
}

// The filter says which rule the call came under. A task that is killed here never makes the call.
static void rule_on_call(struct watch *watch, pid_t id) {
    struct __ptrace_syscall_info call;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, id, sizeof call, &call) <= 0) {
        kill(id, SIGKILL);
        return;
    }
    if (call.seccomp.ret_data == UNKNOWN_CALL_INDEX) {
        deny_unknown(watch, id, &call);
        return;
    }
    bool is_foreign = call.seccomp.ret_data == FOREIGN_ABI_INDEX;
    enum call_ruling ruling = is_foreign ? FORBID : policy[call.seccomp.ret_data].ruling;
    if (ruling == WATCH_MEMORY) {
        note_mapping(watch, id, &call);
    } else if (ruling == WATCH_SIGNAL) {
        watch->killed_itself |= may_kill(&call);
    } else if (ruling == WATCH_CPUS) {
        tracer_find(watch->child.tracer, id)->mask_address = call.seccomp.args[2];
    } else if (ruling == WATCH_TIMER) {
        watch->child.tracer->has_set_timer = true;
        watch->killed_itself |= call.seccomp.nr == SYS_timer_create; // It can send any signal.
    } else if (watch->child.tracer->has_executed) { // Until then, the calls are init's own.
        AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(call.arch, (int)call.seccomp.nr);
        struct outcome *outcome = &watch->result->outcome;
        snprintf(outcome->call, sizeof outcome->call, "%s", name ? name : "");
        watch->result->broken_rule = is_foreign ? FOREIGN_ABI_RULE : (int)call.seccomp.ret_data;
        watch_kill(watch, ENDED_FORBIDDEN_CALL);
    }
}

// The kernel has answered with the host's processors, and a verdict must not depend on those.
static void tell_processors(const struct watch *watch, struct tracee *task) {
    struct __ptrace_syscall_info call;
    const uint64_t mask[KIB / sizeof(uint64_t)] = {
        (UINT64_C(1) << threads_processors(&watch->request->limits)) - 1};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, task->id, sizeof call, &call) > 0 && call.exit.rval > 0)
        proc_write(task->id, task->mask_address, mask, MIN(sizeof mask, (size_t)call.exit.rval));
    task->mask_address = 0;
}

static void handle_stop(struct watch *watch, pid_t id, int status) {
    struct tracer *tracer = watch->child.tracer;
    int signal = WSTOPSIG(status), event = status >> 16;
    bool is_stopped = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    bool is_return = signal == (SIGTRAP | 0x80);
    admit(tracer, id)->is_stopped = is_stopped;
    if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE)
        note_birth(tracer, id, event == PTRACE_EVENT_VFORK);
    else if (event == PTRACE_EVENT_EXEC)
        note_exec(watch, id);
    else if (event == PTRACE_EVENT_SECCOMP && !watch->killed)
        rule_on_call(watch, id);
    else if (is_return)
        tell_processors(watch, tracer_find(tracer, id));
    else if (!event && is_crash(signal))
        note_fault(tracer, tracer_find(tracer, id), signal);
    else if (!event)
        undo_interruption(id, signal);
    struct tracee *task = tracer_find(tracer, id);
    task->is_held = task->is_unborn || task->awaited;
    if (watch->killed)
        kill(id, SIGKILL);
    else if (task->is_held)
        tracer_make_room(watch);
    else if (task->mask_address)
        ptrace(PTRACE_SYSCALL, id, 0, 0);
    else
        ptrace(is_stopped ? PTRACE_LISTEN : PTRACE_CONT, id, 0, event || is_return ? 0 : signal);
}

static void note_end_of_first(struct watch *watch, int status, const struct rusage *usage) {
    struct outcome *outcome = &watch->result->outcome;
    watch->wait_status = status;
    outcome->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    outcome->cpu_ms = tree_cpu_ms(watch);
    outcome->kernel_ms = milliseconds(usage->ru_stime);
    outcome->wall_ms = outcome->cpu_ms + watch->asleep_ms;
    watch->child.tracer->first_has_ended = true;
}

// A process's clock can be read until it is reaped. What wait4 tells would count its children too.
static void handle_death(struct watch *watch, pid_t id, bool is_clearing) {
    struct tracer *tracer = watch->child.tracer;
    struct outcome *outcome = &watch->result->outcome;
    const struct tracee *task = tracer_find(tracer, id);
    int status = 0, fault = task ? task->fault : 0;
    if (task && task->process == id)
        tracer->ended_cpu_ms += proc_cpu_ms(id);
    struct rusage usage = {0};
    wait4(id, &status, __WALL, &usage);
    forget(tracer, id);
    outcome->peak_kib = MAX(outcome->peak_kib, usage.ru_maxrss);
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == fault && !outcome->crash_signal)
        outcome->crash_signal = signal;
    for (size_t i = 0; (!signal || signal == fault) && i < tracer->task_count; i++)
        tracer->tasks[i].is_orphan |= tracer->tasks[i].origin == id;
    tracer->lost_a_process |=
        signal == SIGKILL && !is_clearing && !watch->killed && !watch->killed_itself;
    if (id == tracer->latest_run && WIFEXITED(status))
        outcome->program_status = WEXITSTATUS(status);
    if (id == tracer->first)
        note_end_of_first(watch, status, &usage);
    if (watch->threads.lacks_room && !is_clearing && !watch->killed)
        tracer_make_room(watch);
}

// False if there was none. While the tree is being cleared away, this waits for one.
static bool handle_event(struct watch *watch, bool is_clearing) {
    siginfo_t news = {0};
    waitid(P_ALL, 0, &news, TRACED | WNOWAIT | (is_clearing ? 0 : WNOHANG));
    pid_t id = news.si_pid;
    if (!id)
        return false;
    if (news.si_code != CLD_TRAPPED && news.si_code != CLD_STOPPED) {
        handle_death(watch, id, is_clearing);
        return true;
    }
    // This takes no death, in case the task has been killed since.
    news.si_pid = 0;
    waitid(P_PID, id, &news, WSTOPPED | __WCLONE | WNOHANG);
    if (is_clearing)
        kill(id, SIGKILL);
    else if (news.si_pid)
        handle_stop(watch, id, W_STOPCODE(news.si_status));
    return true;
}

// Bubblewrap's death kills init, and init's kills all the rest, whether they are known here or not.
static void clear_away(struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    for (size_t i = 0; i < tracer->task_count; i++)
        kill(tracer->tasks[i].id, SIGKILL);
    kill(watch->child.pid, SIGKILL);
    while (handle_event(watch, true))
        continue;
    waitpid(watch->child.pid, NULL, 0);
}

static bool reap(struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    int handled = 0;
    while (!watch->killed && handled < EVENTS_IN_A_ROW && handle_event(watch, false))
        handled++;
    if (handled == EVENTS_IN_A_ROW)
        raise(SIGCHLD); // The monitor then calls again.
    if (!watch->killed && tracer->task_count && !tracer->has_settled)
        return false;
    if (watch->threads.lacks_room)
        watch_kill(watch, ENDED_PROCESS_LIMIT);
    if (!watch->killed)
        watch->result->outcome.left_behind = usage_count_left_behind(tracer);
    clear_away(watch);
    return true;
}

static bool check_start(const struct watch *watch, struct error *error) {
    const struct tracer *tracer = watch->child.tracer;
    int problem;
    if (recv(tracer->channel, &problem, sizeof problem, MSG_DONTWAIT) == sizeof problem) {
        AUTO_STRINGS struct strings arguments = request_list(watch->request, LIST_ARGUMENTS);
        return fail(error, ERROR_HOST, "cannot confine and execute %s: %s", arguments.items[0],
                    strerror(problem));
    }
    return true;
}

static bool lost_a_process(const struct watch *watch) {
    return watch->child.tracer->lost_a_process;
}

const struct run_kind tree_run = {
    .sample = tree_sample,
    .cpu_ms = tree_cpu_ms,
    .folder_is_over = tree_folder_is_over,
    .activity = tree_activity,
    .stuck_mark = tree_stuck_mark,
    .tell_of_deadlock = tree_tell_of_deadlock,
    .reap = reap,
    .was_killed_from_outside = lost_a_process,
    .check_start = check_start,
};
