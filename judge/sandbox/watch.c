// The wall limit counts time on a processor and time seen asleep. Time in the run queue is neither,
// so a busy host cannot make a solution late.
#include "sandbox/watch.h"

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
    LONGEST_SAMPLE_MS = 100, // a longer gap means that the warden itself was held up
    STARVATION_FACTOR = 60,  // wall limits that may pass before the host is blamed
};

struct watch {
    const struct request *request;
    const struct child *child;
    struct outcome *outcome;
    double sampled_ms, asleep_ms, elapsed_ms;
    bool killed, killed_itself, starved;
};

struct vitals {
    bool known, asleep;
    int64_t mapped_bytes, resident_bytes;
};

static struct vitals read_vitals(pid_t pid) {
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
    return (struct vitals){known, state == 'S' || state == 'T', mapped, pages * getpagesize()};
}

static double cpu_ms_so_far(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static void end_run(struct watch *watch, enum ending ending) {
    if (!watch->killed)
        watch->outcome->ending = ending;
    watch->killed = true;
    kill(-watch->child->pid, SIGKILL);
}

static bool output_is_over(const struct request *request) {
    return request->output_limit_is_fatal &&
           file_size(STREAM_OUTPUT) > request->limits.output_bytes;
}

// Returns the time until the next sample is due.
static double sample(struct watch *watch) {
    const struct limits *limits = &watch->request->limits;
    double now = now_ms(), gap = MIN(now - watch->sampled_ms, LONGEST_SAMPLE_MS);
    double cpu_ms = cpu_ms_so_far(watch->child->pid);
    struct vitals vitals = read_vitals(watch->child->pid);
    watch->sampled_ms = now;
    watch->elapsed_ms += gap;
    watch->asleep_ms += vitals.asleep ? gap : 0;
    // Without /proc, sleeping cannot be told from waiting, and all time counts.
    double wall_ms = vitals.known ? cpu_ms + watch->asleep_ms : watch->elapsed_ms;
    watch->starved = watch->elapsed_ms > (double)STARVATION_FACTOR * limits->wall_ms;
    if (vitals.resident_bytes > limits->memory_bytes)
        end_run(watch, ENDED_MEMORY_LIMIT);
    else if (output_is_over(watch->request))
        end_run(watch, ENDED_OUTPUT_LIMIT);
    else if (cpu_ms > limits->cpu_ms)
        end_run(watch, ENDED_CPU_LIMIT);
    else if (wall_ms > limits->wall_ms || watch->starved)
        end_run(watch, ENDED_WALL_LIMIT);
    return MAX(1, MIN(SAMPLE_MS, limits->cpu_ms - cpu_ms + 1));
}

static bool allocation_fits(const struct watch *watch, const struct seccomp_data *call) {
    // Shared memory can outlive its mapping, and would then escape the count of resident pages.
    if (call->nr == SYS_mmap && (call->args[3] & MAP_SHARED) && (call->args[3] & MAP_ANONYMOUS))
        return false;
    if (watch->request->confinement == CONFINE_SANITIZED)
        return true;
    uint64_t wanted = call->args[1];
    if (call->nr == SYS_mremap)
        wanted = call->args[2] > call->args[1] ? call->args[2] - call->args[1] : 0;
    int64_t room =
        address_space_bytes(&watch->request->limits) - read_vitals(watch->child->pid).mapped_bytes;
    return room > 0 && wanted <= (uint64_t)room;
}

static void forbid(struct watch *watch, const char *name, const char *meaning) {
    snprintf(watch->outcome->call, sizeof watch->outcome->call, "%s", name ? name : "unknown");
    watch->outcome->meaning = meaning;
    end_run(watch, ENDED_FORBIDDEN_CALL);
}

// Returns the errno to answer with, or 0 to let the call through. Only registers are consulted,
// which the program cannot change while it waits.
static int rule_on(struct watch *watch, const struct seccomp_data *call) {
    const int x32_bit = 0x40000000;
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(call->arch, call->nr);
    if (call->arch != seccomp_arch_native() || (call->nr > 0 && (call->nr & x32_bit))) {
        forbid(watch, name, "make a system call through another architecture's interface");
        return EPERM;
    }
    const struct rule *rule = name ? policy_fallback(name, watch->request->confinement) : NULL;
    if (!rule)
        return ENOSYS;
    if (rule->ruling == WATCH_MEMORY) {
        bool fits = allocation_fits(watch, call);
        watch->outcome->allocation_refused |= !fits;
        return fits ? 0 : ENOMEM;
    }
    if (rule->ruling == WATCH_SIGNAL && call->args[0] == (uint64_t)watch->child->pid) {
        watch->killed_itself |= (int)call->args[call->nr == SYS_tgkill ? 2 : 1] == SIGKILL;
        return 0;
    }
    forbid(watch, name, rule->reason);
    return EPERM;
}

static void answer_notification(struct watch *watch) {
    struct seccomp_notif notice = {0};
    if (ioctl(watch->child->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    int refusal = rule_on(watch, &notice.data);
    struct seccomp_notif_resp response = {.id = notice.id,
                                          .error = -refusal,
                                          .flags = refusal ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(watch->child->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static bool has_ended(const struct child *child, int deaths) {
    struct signalfd_siginfo notice;
    siginfo_t status = {0};
    return read(deaths, &notice, sizeof notice) > 0 &&
           waitid(P_PID, child->pid, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid;
}

static void wait_for_end(struct watch *watch, int socket, int deaths) {
    enum {
        DEATH,
        CANCEL,
        CALL
    };
    struct pollfd events[] = {[DEATH] = {deaths, POLLIN, 0},
                              [CANCEL] = {socket, POLLIN, 0},
                              [CALL] = {watch->child->listener, POLLIN, 0}};
    double due_ms = watch->sampled_ms + MIN(SAMPLE_MS, watch->request->limits.cpu_ms);
    while (!watch->killed) {
        poll(events, COUNT(events), (int)MAX(0, due_ms - now_ms() + 0.999));
        if (events[DEATH].revents && has_ended(watch->child, deaths))
            return;
        if (events[CALL].revents & POLLIN)
            answer_notification(watch);
        else if (events[CALL].revents)
            events[CALL].fd = -1;
        if (events[CANCEL].revents)
            end_run(watch, ENDED_CANCELLED);
        else if (now_ms() >= due_ms)
            due_ms = sample(watch) + now_ms();
    }
}

static double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

// A limit may have been passed since the last sample. The order is that of the verdicts.
static enum ending final_ending(const struct watch *watch, int status) {
    const struct outcome *outcome = watch->outcome;
    const struct request *request = watch->request;
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (watch->killed &&
        (outcome->ending == ENDED_FORBIDDEN_CALL || outcome->ending == ENDED_CANCELLED))
        return outcome->ending;
    if (signal == SIGSYS && watch->child->listener < 0 && request->confinement != CONFINE_NONE)
        return ENDED_FORBIDDEN_CALL;
    if (outcome->peak_kib * KIB > request->limits.memory_bytes)
        return ENDED_MEMORY_LIMIT;
    if (output_is_over(request) || (signal == SIGXFSZ && request->confinement == CONFINE_TOOL))
        return ENDED_OUTPUT_LIMIT;
    if (watch->killed)
        return outcome->ending;
    if (outcome->cpu_ms > request->limits.cpu_ms)
        return ENDED_CPU_LIMIT;
    return signal ? ENDED_SIGNAL : ENDED_EXIT;
}

static bool host_is_blameless(const struct watch *watch, struct error *error) {
    const struct outcome *outcome = watch->outcome;
    bool sees_own_signals =
        watch->child->listener >= 0 || watch->request->confinement >= CONFINE_TOOL;
    if (watch->starved)
        return fail(error, ERROR_HOST, "the host is too busy: a run was starved of processor time");
    if (outcome->ending == ENDED_SIGNAL && outcome->code == SIGKILL && !watch->killed_itself &&
        sees_own_signals)
        return fail(error, ERROR_HOST,
                    "a run was killed from outside; the host may be short of memory");
    bool may_be_cramped = outcome->ending == ENDED_SIGNAL ||
                          outcome->ending == ENDED_OUTPUT_LIMIT ||
                          (outcome->ending == ENDED_EXIT && outcome->code != 0 &&
                           watch->request->confinement != CONFINE_TOOL);
    if (watch->child->cramped_limit && may_be_cramped)
        return fail(error, ERROR_HOST,
                    "a run failed while the host's hard limit on %s was below what it is due; "
                    "raise that limit",
                    watch->child->cramped_limit);
    return true;
}

bool watch(const struct request *request, const struct child *child, int socket, int deaths,
           struct outcome *outcome, struct error *error) {
    struct watch state = {request, child, outcome, .sampled_ms = now_ms()};
    wait_for_end(&state, socket, deaths);
    if (request->confinement == CONFINE_NONE)
        kill(-child->pid, SIGKILL); // only these can have children
    int status;
    struct rusage usage;
    if (wait4(child->pid, &status, 0, &usage) < 0)
        return fail_errno(error, ERROR_HOST, "lost track of a run");
    outcome->cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    outcome->peak_kib = usage.ru_maxrss;
    outcome->cramped_limit = child->cramped_limit;
    outcome->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    outcome->ending = final_ending(&state, status);
    return host_is_blameless(&state, error);
}
