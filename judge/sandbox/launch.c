// The child shares the supervisor's memory and descriptor table until it execs. That spares copying
// page tables, lets it report a failure by writing to a struct, and leaves the seccomp listener
// that it creates in the supervisor's hands.
#include "sandbox/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sched.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "runtime/plan.h"
#include "sandbox/policy.h"

enum {
    MAX_DESCRIPTORS = 256
};

enum launch_step {
    STEP_DONE,
    STEP_CLONE,
    STEP_GROUP,
    STEP_FOLDER,
    STEP_LIMITS,
    STEP_PRIVILEGES,
    STEP_PARENT,
    STEP_SIGNALS,
    STEP_LANDLOCK,
    STEP_SECCOMP,
    STEP_EXEC,
};

// Each completes "cannot ... PROGRAM".
static const char *const step_names[] = {
    [STEP_CLONE] = "start a process for",
    [STEP_GROUP] = "make a process group for",
    [STEP_FOLDER] = "enter the working folder of",
    [STEP_LIMITS] = "set the limits of",
    [STEP_PRIVILEGES] = "drop the privileges of",
    [STEP_PARENT] = "ask that the supervisor's death should kill",
    [STEP_SIGNALS] = "reset the signals of",
    [STEP_EXEC] = "execute",
};

struct launch_attempt {
    const struct request *request;
    char **arguments, **environment;
    struct filter *filter; // or NULL
    pid_t supervisor;
    struct child *child;
    enum launch_step failed_step;
    int error_number;
};

static struct filter filters[TRAIT_COMBINATIONS];

int64_t launch_address_bytes(const struct request *request) {
    const struct limits *limits = &request->limits;
    return address_space_bytes(limits) +
           (request->profile.may.threads ? threads_address_bytes(limits) : 0);
}

size_t launch_limits(const struct request *request, struct rlimit_wish wishes[]) {
    const struct limits *limits = &request->limits;
    rlim_t space = launch_address_bytes(request);
    if (request->profile.reserves_address_space)
        space = RLIM_INFINITY;
    int64_t file_bytes = limits->output_bytes;
    if (request_folder(request))
        file_bytes = MAX(file_bytes, limits->folder_bytes);
    // There a file may begin as a given one, and must be able to pass the limit in whole pages.
    if (needs_tree(request->profile.may))
        file_bytes =
            MAX(file_bytes, limits->folder_bytes + (limits->folder_files + 1L) * getpagesize() +
                                file_size(request->descriptors[SLOT_FILES]));
    const struct rlimit_wish wanted[] = {
        // A core limit of 1, unlike 0, also stops dumps that go to a pipe.
        {.resource = RLIMIT_CORE, .value = 1},
        {.resource = RLIMIT_NOFILE, .value = MAX_DESCRIPTORS},
        // The kernel counts this in sampled ticks, which can run well ahead of the exact clock.
        // It must not fire before the monitor does, or a slow program looks killed from outside.
        {.resource = RLIMIT_CPU, .value = 3 * (limits->cpu_ms / 1000 + 1)},
        {.resource = RLIMIT_FSIZE, .value = file_bytes + 1, .may_fail_run = true},
        {.resource = RLIMIT_STACK, .value = limits->stack_bytes, .may_fail_run = true},
        {.resource = RLIMIT_DATA, .value = space, .may_fail_run = true},
        {.resource = RLIMIT_AS, .value = space, .may_fail_run = true},
    };
    memcpy(wishes, wanted, sizeof wanted);
    return COUNT(wanted);
}

static bool set_limits(const struct request *request, struct child *child) {
    struct rlimit_wish wanted[RLIM_NLIMITS];
    size_t count = launch_limits(request, wanted);
    for (size_t i = 0; i < count; i++) {
        struct rlimit limit = {.rlim_cur = wanted[i].value, .rlim_max = wanted[i].value};
        if (setrlimit(wanted[i].resource, &limit) == 0)
            continue;
        // The host's hard limit is lower and cannot be raised. It holds, and is remembered.
        if (getrlimit(wanted[i].resource, &limit) != 0)
            return false;
        limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, wanted[i].value);
        if (setrlimit(wanted[i].resource, &limit) != 0)
            return false;
        if (wanted[i].may_fail_run)
            child->capped_resource = wanted[i].resource;
    }
    return true;
}

static bool prepare_threads(const struct launch_attempt *attempt) {
    if ((attempt->filter && !attempt->filter->notifies) || access("/proc/self", F_OK) != 0)
        threads_restrain(&attempt->request->limits);
    return threads_share_streams(request_traits(attempt->request) & TYPED);
}

static bool drop_privileges(const struct profile *profile) {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return false;
    if (profile->is_unconfined)
        return true;
    // Without this, exec offers root its capabilities again. no_new_privs refuses them, but the
    // kernel still takes the program for a privileged one and makes its addresses random. Other
    // users may not make this call, and have no need to.
    prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED, 0, 0, 0);
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0;
}

static bool die_with_parent(pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
        return false;
    return getppid() == parent; // It may have died already.
}

bool launch_reset_signals(const struct profile *profile) {
    // A tool dies at the file-size limit; a program's excess output is just dropped.
    if (signal(SIGXFSZ, profile->is_tool ? SIG_DFL : SIG_IGN) == SIG_ERR)
        return false;
    sigset_t none;
    sigemptyset(&none);
    return sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

// Returns only on failure, with the step that failed.
static enum launch_step confine_and_exec(const struct launch_attempt *attempt) {
    const struct request *request = attempt->request;
    const char *folder = request_folder(request);
    int ruleset = request->descriptors[SLOT_RULESET];
    // Fixed addresses make undefined behaviour repeatable, and older sanitizers need them. Docker
    // refuses this, which is no reason to stop.
    if (!request->profile.is_tool)
        personality(ADDR_NO_RANDOMIZE);
    if (setpgid(0, 0) != 0)
        return STEP_GROUP;
    if (chdir(folder ? folder : "/") != 0)
        return STEP_FOLDER;
    if (!set_limits(request, attempt->child))
        return STEP_LIMITS;
    if ((request_traits(request) & THREADS) && !prepare_threads(attempt))
        return STEP_LIMITS;
    if (!drop_privileges(&request->profile))
        return STEP_PRIVILEGES;
    if (!die_with_parent(attempt->supervisor))
        return STEP_PARENT;
    if (!launch_reset_signals(&request->profile))
        return STEP_SIGNALS;
    if (ruleset >= 0 && !landlock_enter(ruleset))
        return STEP_LANDLOCK;
    if (attempt->filter && !filter_enter(attempt->filter, &attempt->child->listener))
        return STEP_SECCOMP;
    int executable = request->descriptors[SLOT_EXECUTABLE];
    syscall(SYS_execveat, executable, executable < 0 ? attempt->arguments[0] : "",
            attempt->arguments, attempt->environment, AT_EMPTY_PATH,
            attempt->filter ? attempt->filter->launch_key : 0);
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
    *attempt->child = (struct child){.listener = -1, .capped_resource = -1};
    attempt->failed_step = STEP_DONE;
    // Each thread's stack could take a huge page. The setting passes on with the shared memory.
    bool bars_huge_pages = attempt->request->profile.may.threads &&
                           prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0) == 0 &&
                           prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) == 0;
    attempt->child->pid = clone(child_main, stack + sizeof stack,
                                CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, attempt);
    if (bars_huge_pages)
        prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0);
    if (attempt->child->pid < 0) {
        attempt->failed_step = STEP_CLONE;
        attempt->error_number = errno;
    } else if (attempt->failed_step != STEP_DONE) {
        waitpid(attempt->child->pid, NULL, 0);
        close_indirect(&attempt->child->listener);
    }
}

static bool explain_failure(const struct launch_attempt *attempt, struct error *error) {
    enum launch_step step = attempt->failed_step;
    errno = attempt->error_number;
    if (step == STEP_LANDLOCK || step == STEP_SECCOMP)
        return fail(error, errno == ENOMEM ? ERROR_HOST : ERROR_MISSING,
                    "%s does not work here (%s), so nothing is run; `judge doctor` says more",
                    step == STEP_LANDLOCK ? "Landlock" : "seccomp", strerror(errno));
    if (step == STEP_EXEC && errno == EACCES && attempt->request->descriptors[SLOT_EXECUTABLE] >= 0)
        return fail(error, ERROR_MISSING,
                    "this host does not let a file in memory be executed, as when "
                    "vm.memfd_noexec is 2; `judge doctor` says more");
    return fail_errno(error, ERROR_HOST, "cannot %s %s", step_names[step], attempt->arguments[0]);
}

// Of two variables of one name, getenv takes the first and the loader takes the last.
static struct strings without_repeats(const struct strings *variables) {
    struct strings kept = {0};
    for (size_t i = 0; i < variables->count; i++) {
        const char *variable = variables->items[i];
        bool is_set = false;
        for (size_t j = 0; j < kept.count; j++)
            is_set |= strncmp(kept.items[j], variable, strcspn(variable, "=") + 1) == 0;
        if (!is_set)
            strings_add(&kept, variable);
    }
    return kept;
}

static struct strings make_environment(const struct request *request) {
    AUTO_STRINGS struct strings environment = request_list(request, LIST_ENVIRONMENT);
    strings_add(&environment, "TZ=:"); // Otherwise ctime would look for /etc/localtime.
    if (request->profile.may.threads)
        threads_environment(&request->limits, &environment);
    if (needs_tree(request->profile.may))
        strings_add_words(&environment, WORDS("PATH=/usr/bin:/bin", ("HOME=" PLAN_FOLDER),
                                              "USER=student", "TMPDIR=/tmp"));
    const char *folder = request_folder(request);
    if (!request->profile.is_tool) {
        strings_add(&environment, "LANG=C.UTF-8");
        if (folder)
            strings_take(&environment, xformat("TMPDIR=%s", folder));
        if (request->profile.lists_folders) // runtime/launch.py reads it.
            strings_take(&environment, xformat("JUDGE_CPU_MS=%d", request->limits.cpu_ms));
    } else if (request->profile.is_unconfined) {
        const char *search = getenv("PATH");
        strings_take(&environment, xformat("PATH=%s", search ? search : "/usr/bin:/bin"));
        strings_take(&environment, xformat("TMPDIR=%s", folder ? folder : "/"));
    }
    return without_repeats(&environment);
}

static bool ensure_filter(unsigned traits, struct error *error) {
    return filters[traits].code ||
           filter_build(&filters[traits], traits, (traits & SUPERVISED) && !(traits & TREE), error);
}

void launch_prepare(unsigned traits) {
    struct error ignored; // It will come again at the launch.
    ensure_filter(traits, &ignored);
}

// gVisor has no notification, and a filter of the host's may hold the only listener allowed.
static bool lacks_notification(const struct launch_attempt *attempt) {
    return attempt->failed_step == STEP_SECCOMP && attempt->filter->notifies &&
           attempt->error_number != ENOMEM && attempt->error_number != EMFILE;
}

static bool start(const struct request *request, struct child *child, struct error *error) {
    unsigned traits = request_traits(request);
    bool filtered = !request->profile.is_unconfined;
    if (filtered && !ensure_filter(traits, error))
        return false;
    AUTO_STRINGS struct strings arguments = request_list(request, LIST_ARGUMENTS);
    AUTO_STRINGS struct strings environment = make_environment(request);
    struct launch_attempt attempt = {.request = request,
                                     .arguments = arguments.items,
                                     .environment = environment.items,
                                     .filter = filtered ? &filters[traits] : NULL,
                                     .supervisor = getpid(),
                                     .child = child};
    spawn(&attempt);
    if (filtered && lacks_notification(&attempt)) {
        if (traits & TYPED)
            return fail(error, ERROR_MISSING,
                        "\"prompts\" and \"echo\" need seccomp notification, which this host "
                        "lacks; `judge doctor` says more");
        if (!filter_build(attempt.filter, traits, false, error))
            return false;
        spawn(&attempt);
    }
    return attempt.failed_step == STEP_DONE || explain_failure(&attempt, error);
}

static bool start_tree(const struct request *request, const int streams[STREAM_COUNT],
                       struct child *child, struct error *error) {
    unsigned traits = request_traits(request);
    AUTO_STRINGS struct strings arguments = request_list(request, LIST_ARGUMENTS);
    AUTO_STRINGS struct strings environment = make_environment(request);
    const struct command command = {arguments, environment, &filters[traits]};
    return ensure_filter(traits, error) && tree_launch(request, &command, streams, child, error);
}

bool launch(const struct request *request, const int streams[STREAM_COUNT], int placeholder,
            struct child *child, struct error *error) {
    if (needs_tree(request->profile.may))
        return start_tree(request, streams, child, error);
    bool placed = true;
    for (int stream = 0; placed && stream < STREAM_COUNT; stream++)
        placed = dup2(streams[stream], stream) >= 0;
    // The placeholder must never reach a program in place of a stream.
    if (!placed)
        fail_errno(error, ERROR_HOST, "cannot give a program its streams");
    bool started = placed && start(request, child, error);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        dup2(placeholder, stream);
    return started;
}
