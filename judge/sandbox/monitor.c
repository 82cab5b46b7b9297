// The wall limit counts time on a processor and time seen asleep. Time in the run queue is neither,
// so a busy host cannot make a solution late.
#include "sandbox/monitor.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    SAMPLE_MS = 10,
    MAX_SAMPLE_MS = 100,    // a longer gap means that the supervisor itself was held up
    STARVATION_FACTOR = 60, // wall limits that may pass before the host is blamed
};

struct monitor {
    const struct request *request;
    const struct child *child;
    struct outcome *outcome;
    double sampled_ms, asleep_ms, elapsed_ms;
    bool killed, killed_itself, starved;
};

struct proc_stat {
    bool known, asleep;
    int64_t mapped_bytes, resident_bytes;
};

static struct proc_stat read_proc_stat(pid_t pid) {
    char path[32], line[1024] = {0}, state = 0;
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    const char *rest = file >= 0 && read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : 0;
    long long mapped = 0, pages = 0;
    // Fields 3, 23 and 24 of proc_pid_stat(5).
    bool known = rest && sscanf(rest,
                                ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s "
                                "%*s %*s %*s %*s %lld %lld",
                                &state, &mapped, &pages) == 3;
    return (struct proc_stat){known, state == 'S' || state == 'T', mapped, pages * getpagesize()};
}

static double cpu_ms_so_far(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static void end_run(struct monitor *monitor, enum ending ending) {
    if (!monitor->killed)
        monitor->outcome->ending = ending;
    monitor->killed = true;
    kill(-monitor->child->pid, SIGKILL);
}

static bool output_is_over(const struct request *request) {
    return request->output_limit_is_fatal &&
           file_size(STREAM_OUTPUT) > request->limits.output_bytes;
}

// Returns the time until the next sample is due.
static double sample(struct monitor *monitor) {
    const struct limits *limits = &monitor->request->limits;
    double now = now_ms(), gap = MIN(now - monitor->sampled_ms, MAX_SAMPLE_MS);
    double cpu_ms = cpu_ms_so_far(monitor->child->pid);
    struct proc_stat usage = read_proc_stat(monitor->child->pid);
    monitor->sampled_ms = now;
    monitor->elapsed_ms += gap;
    monitor->asleep_ms += usage.asleep ? gap : 0;
    // Without /proc, sleeping cannot be told from waiting, and all time counts.
    double wall_ms = usage.known ? cpu_ms + monitor->asleep_ms : monitor->elapsed_ms;
    monitor->starved = monitor->elapsed_ms > (double)STARVATION_FACTOR * limits->wall_ms;
    if (usage.resident_bytes > limits->memory_bytes)
        end_run(monitor, ENDED_MEMORY_LIMIT);
    else if (output_is_over(monitor->request))
        end_run(monitor, ENDED_OUTPUT_LIMIT);
    else if (cpu_ms > limits->cpu_ms)
        end_run(monitor, ENDED_CPU_LIMIT);
    else if (wall_ms > limits->wall_ms || monitor->starved)
        end_run(monitor, ENDED_WALL_LIMIT);
    return MAX(1, MIN(SAMPLE_MS, limits->cpu_ms - cpu_ms + 1));
}

static bool allocation_fits(const struct monitor *monitor, const struct seccomp_data *call) {
    // Shared memory can outlive its mapping, and would then escape the count of resident pages.
    if (call->nr == SYS_mmap && (call->args[3] & MAP_SHARED) && (call->args[3] & MAP_ANONYMOUS))
        return false;
    if (monitor->request->confinement == CONFINE_SANITIZED)
        return true;
    uint64_t wanted = call->args[1];
    if (call->nr == SYS_mremap)
        wanted = call->args[2] > call->args[1] ? call->args[2] - call->args[1] : 0;
    int64_t room = address_space_bytes(&monitor->request->limits) -
                   read_proc_stat(monitor->child->pid).mapped_bytes;
    return room > 0 && wanted <= (uint64_t)room;
}

static void forbid(struct monitor *monitor, const char *name, const char *meaning) {
    snprintf(monitor->outcome->call, sizeof monitor->outcome->call, "%s", name ? name : "unknown");
    monitor->outcome->meaning = meaning;
    end_run(monitor, ENDED_FORBIDDEN_CALL);
}

// Returns the errno to answer with, or 0 to let the call through. Only registers are consulted,
// which the program cannot change while it waits.
static int rule_on(struct monitor *monitor, const struct seccomp_data *call) {
    const int x32_bit = 0x40000000;
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(call->arch, call->nr);
    if (call->arch != seccomp_arch_native() || (call->nr > 0 && (call->nr & x32_bit))) {
        forbid(monitor, name, "make a system call through another architecture's interface");
        return EPERM;
    }
    const struct rule *rule = name ? policy_fallback(name, monitor->request->confinement) : NULL;
    if (!rule)
        return ENOSYS;
    if (rule->ruling == WATCH_MEMORY) {
        bool fits = allocation_fits(monitor, call);
        monitor->outcome->allocation_refused |= !fits;
        return fits ? 0 : ENOMEM;
    }
    if (rule->ruling == WATCH_SIGNAL && call->args[0] == (uint64_t)monitor->child->pid) {
        monitor->killed_itself |= (int)call->args[call->nr == SYS_tgkill ? 2 : 1] == SIGKILL;
        return 0;
    }
    forbid(monitor, name, rule->reason);
    return EPERM;
}

static void answer_notification(struct monitor *monitor) {
    struct seccomp_notif notice = {0};
    if (ioctl(monitor->child->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    int refusal = rule_on(monitor, &notice.data);
    struct seccomp_notif_resp response = {.id = notice.id,
                                          .error = -refusal,
                                          .flags = refusal ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(monitor->child->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static bool has_ended(const struct child *child, int deaths) {
    struct signalfd_siginfo notice;
    siginfo_t status = {0};
    return read(deaths, &notice, sizeof notice) > 0 &&
           waitid(P_PID, child->pid, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid;
}

static void wait_for_end(struct monitor *monitor, int socket, int deaths) {
    enum {
        DEATH,
        CANCEL,
        CALL
    };
    struct pollfd events[] = {[DEATH] = {deaths, POLLIN, 0},
                              [CANCEL] = {socket, POLLIN, 0},
                              [CALL] = {monitor->child->listener, POLLIN, 0}};
    double due_ms = monitor->sampled_ms + MIN(SAMPLE_MS, monitor->request->limits.cpu_ms);
    while (!monitor->killed) {
        poll(events, COUNT(events), (int)MAX(0, due_ms - now_ms() + 0.999));
        if (events[DEATH].revents && has_ended(monitor->child, deaths))
            return;
        if (events[CALL].revents & POLLIN)
            answer_notification(monitor);
        else if (events[CALL].revents)
            events[CALL].fd = -1;
        if (events[CANCEL].revents)
            end_run(monitor, ENDED_CANCELLED);
        else if (now_ms() >= due_ms)
            due_ms = sample(monitor) + now_ms();
    }
}

static double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

// A limit may have been passed since the last sample. The order is that of the verdicts.
static enum ending final_ending(const struct monitor *monitor, int status) {
    const struct outcome *outcome = monitor->outcome;
    const struct request *request = monitor->request;
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (monitor->killed &&
        (outcome->ending == ENDED_FORBIDDEN_CALL || outcome->ending == ENDED_CANCELLED))
        return outcome->ending;
    if (signal == SIGSYS && monitor->child->listener < 0 && request->confinement != CONFINE_NONE)
        return ENDED_FORBIDDEN_CALL;
    if (outcome->peak_kib * KIB > request->limits.memory_bytes)
        return ENDED_MEMORY_LIMIT;
    if (output_is_over(request) || (signal == SIGXFSZ && request->confinement == CONFINE_TOOL))
        return ENDED_OUTPUT_LIMIT;
    if (monitor->killed)
        return outcome->ending;
    if (outcome->cpu_ms > request->limits.cpu_ms)
        return ENDED_CPU_LIMIT;
    return signal ? ENDED_SIGNAL : ENDED_EXIT;
}

static bool check_host(const struct monitor *monitor, struct error *error) {
    const struct outcome *outcome = monitor->outcome;
    bool sees_own_signals =
        monitor->child->listener >= 0 || monitor->request->confinement >= CONFINE_TOOL;
    if (monitor->starved)
        return fail(error, ERROR_HOST, "the host is too busy: a run was starved of processor time");
    if (outcome->ending == ENDED_SIGNAL && outcome->code == SIGKILL && !monitor->killed_itself &&
        sees_own_signals)
        return fail(error, ERROR_HOST,
                    "a run was killed from outside; the host may be short of memory");
    bool may_be_capped = outcome->ending == ENDED_SIGNAL || outcome->ending == ENDED_OUTPUT_LIMIT ||
                         (outcome->ending == ENDED_EXIT && outcome->code != 0 &&
                          monitor->request->confinement != CONFINE_TOOL);
    if (monitor->child->host_capped_limit && may_be_capped)
        return fail(error, ERROR_HOST,
                    "a run failed while the host's hard limit on %s was below what it is due; "
                    "raise that limit",
                    monitor->child->host_capped_limit);
    return true;
}

bool monitor(const struct request *request, const struct child *child, int socket, int deaths,
             struct outcome *outcome, struct error *error) {
    struct monitor state = {request, child, outcome, .sampled_ms = now_ms()};
    wait_for_end(&state, socket, deaths);
    if (request->confinement == CONFINE_NONE)
        kill(-child->pid, SIGKILL); // only these can have children
    int status;
    struct rusage usage;
    if (wait4(child->pid, &status, 0, &usage) < 0)
        return fail_errno(error, ERROR_HOST, "lost track of a run");
    outcome->cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    outcome->peak_kib = usage.ru_maxrss;
    outcome->host_capped_limit = child->host_capped_limit;
    outcome->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    outcome->ending = final_ending(&state, status);
    return check_host(&state, error);
}
