// The child shares the supervisor's memory and descriptor table until it execs. That spares copying
// page tables, lets it report a failure by writing to a struct, and leaves the seccomp listener
// that it creates in the supervisor's hands.
#include "sandbox/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/filter.h"
#include "sandbox/landlock.h"

enum step {
    STEP_DONE,
    STEP_PREPARE,
    STEP_LANDLOCK,
    STEP_SECCOMP,
    STEP_EXEC,
};

struct launch_attempt {
    const struct request *request;
    const int *descriptors;
    char **arguments, **environment;
    struct filter *filter;
    pid_t supervisor;
    struct child *child;
    enum step failed_step;
    int error_number;
};

static struct filter filters[CONFINE_NONE];

// Where the host's hard limit is lower and cannot be raised, that one holds and is remembered.
static bool set_limit(int resource, rlim_t wanted, const char *name, struct child *child) {
    struct rlimit limit = {wanted, wanted};
    if (setrlimit(resource, &limit) == 0)
        return true;
    if (getrlimit(resource, &limit) != 0)
        return false;
    if (name)
        child->host_capped_limit = name;
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, wanted);
    return setrlimit(resource, &limit) == 0;
}

static bool set_limits(const struct request *request, struct child *child) {
    const struct limits *limits = &request->limits;
    // A sanitizer reserves terabytes; the supervisor's watch on resident memory still holds.
    rlim_t space = request->confinement == CONFINE_SANITIZED ? RLIM_INFINITY
                                                             : (rlim_t)address_space_bytes(limits);
    // A core limit of 1, unlike 0, also stops dumps that go to a pipe.
    return set_limit(RLIMIT_CORE, 1, NULL, child) && set_limit(RLIMIT_NOFILE, 256, NULL, child) &&
           set_limit(RLIMIT_CPU, limits->cpu_ms / 1000 + 2, NULL, child) &&
           set_limit(RLIMIT_FSIZE, limits->output_bytes + 1, "file size (ulimit -f)", child) &&
           set_limit(RLIMIT_STACK, limits->stack_bytes, "stack size (ulimit -s)", child) &&
           set_limit(RLIMIT_DATA, space, "data size (ulimit -d)", child) &&
           set_limit(RLIMIT_AS, space, "virtual memory (ulimit -v)", child);
}

// Matters under root. With no_new_privs, exec does not give them back.
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0;
}

static bool prepare(const struct launch_attempt *attempt) {
    const struct request *request = attempt->request;
    bool is_tool = request->confinement == CONFINE_TOOL || request->confinement == CONFINE_NONE;
    // Fixed addresses make undefined behaviour repeatable, and older sanitizers need them. Docker
    // refuses this, which is no reason to stop.
    if (!is_tool)
        personality(ADDR_NO_RANDOMIZE);
    sigset_t none;
    sigemptyset(&none);
    return setpgid(0, 0) == 0 && chdir(request->words) == 0 &&
           set_limits(request, attempt->child) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           (is_tool || drop_capabilities()) && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
           getppid() == attempt->supervisor &&
           // A tool dies at the file-size limit; a program's excess output is just dropped.
           signal(SIGXFSZ, is_tool ? SIG_DFL : SIG_IGN) != SIG_ERR &&
           sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static enum step confine_and_exec(const struct launch_attempt *attempt) {
    if (!prepare(attempt))
        return STEP_PREPARE;
    if (attempt->request->has_ruleset && !landlock_enter(attempt->descriptors[SLOT_RULESET]))
        return STEP_LANDLOCK;
    if (attempt->filter && !filter_enter(attempt->filter, &attempt->child->listener))
        return STEP_SECCOMP;
    const char *path = attempt->arguments[0][0] == '/' ? attempt->arguments[0] : "";
    syscall(SYS_execveat, attempt->descriptors[SLOT_EXECUTABLE], path, attempt->arguments,
            attempt->environment, AT_EMPTY_PATH, attempt->filter ? attempt->filter->launch_key : 0);
    return STEP_EXEC;
}

static int child_main(void *argument) {
    struct launch_attempt *attempt = argument;
    attempt->failed_step = confine_and_exec(attempt);
    attempt->error_number = errno;
    return 1;
}

static void spawn(struct launch_attempt *attempt) {
    static _Alignas(16) char stack[64 * KIB];
    *attempt->child = (struct child){.listener = -1};
    attempt->failed_step = STEP_DONE;
    attempt->child->pid = clone(child_main, stack + sizeof stack,
                                CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, attempt);
    if (attempt->child->pid < 0) {
        attempt->failed_step = STEP_PREPARE;
        attempt->error_number = errno;
    } else if (attempt->failed_step != STEP_DONE) {
        waitpid(attempt->child->pid, NULL, 0);
        close_indirect(&attempt->child->listener);
    }
}

static bool explain_failure(const struct launch_attempt *attempt, struct error *error) {
    errno = attempt->error_number;
    if (attempt->failed_step == STEP_LANDLOCK || attempt->failed_step == STEP_SECCOMP)
        return fail(error, errno == ENOMEM ? ERROR_HOST : ERROR_MISSING,
                    "%s does not work here (%s), so nothing is run; `judge doctor` says more",
                    attempt->failed_step == STEP_LANDLOCK ? "Landlock" : "seccomp",
                    strerror(errno));
    return fail_errno(error, ERROR_HOST, "cannot %s %s",
                      attempt->failed_step == STEP_EXEC ? "execute" : "start a process for",
                      attempt->arguments[0]);
}

static void fill_environment(const struct request *request, struct strings *environment) {
    strings_add(environment, "TZ=:"); // or ctime would look for /etc/localtime
    if (request->confinement != CONFINE_NONE)
        return;
    const char *search = getenv("PATH");
    strings_take(environment, xformat("PATH=%s", search ? search : "/usr/bin:/bin"));
    strings_take(environment, xformat("TMPDIR=%s", request->words));
}

static bool ensure_filter(enum confinement confinement, struct error *error) {
    return filters[confinement].code ||
           filter_build(&filters[confinement], confinement, confinement != CONFINE_TOOL, error);
}

void launch_prepare(enum confinement confinement) {
    struct error ignored; // it will come again at the launch
    ensure_filter(confinement, &ignored);
}

bool launch(struct request *request, const int descriptors[SLOT_COUNT], struct child *child,
            struct error *error) {
    bool filtered = request->confinement != CONFINE_NONE;
    if (filtered && !ensure_filter(request->confinement, error))
        return false;
    AUTO_FREE char **arguments = xcalloc(request->argument_count + 1, sizeof *arguments);
    char *word = request->words;
    for (size_t i = 0; i < request->argument_count; i++)
        arguments[i] = word += strlen(word) + 1;
    AUTO_STRINGS struct strings environment = {0};
    fill_environment(request, &environment);

    struct launch_attempt attempt = {.request = request,
                                     .descriptors = descriptors,
                                     .arguments = arguments,
                                     .environment = environment.items,
                                     .filter = filtered ? &filters[request->confinement] : NULL,
                                     .supervisor = getpid(),
                                     .child = child};
    spawn(&attempt);
    // gVisor has no notification, and a filter of the host's may hold the only listener allowed.
    if (filtered && attempt.failed_step == STEP_SECCOMP && attempt.filter->notifies &&
        attempt.error_number != ENOMEM && attempt.error_number != EMFILE) {
        if (!filter_build(attempt.filter, request->confinement, false, error))
            return false;
        spawn(&attempt);
    }
    return attempt.failed_step == STEP_DONE || explain_failure(&attempt, error);
}
