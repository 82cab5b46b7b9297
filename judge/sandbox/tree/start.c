#include "sandbox/tree/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"

EMBED_BYTES(tree_init, INIT_PATH);

enum {
    NOBODY = 65534,
    // Children that were never waited for are not alive, but the kernel counts them.
    MAX_ZOMBIES = 1024,
    SPARE_FILE_PAGES = 16384, // each given file is rounded up to whole pages
    START_MS = 60000,
    MAX_LOG_BYTES = 300,
};

#define TRACE_OPTIONS                                                                              \
    (PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |         \
     PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL)

// Every tree of this supervisor's runs the same file, which only init can reach.
static int init_file(struct error *error) {
    static int file = -1;
    if (file < 0)
        file = memory_file(tree_init, tree_init_end - tree_init, error);
    return file;
}

static void plan_limits(const struct request *request, struct plan *plan, struct child *child) {
    struct rlimit_wish wishes[RLIM_NLIMITS];
    size_t count = launch_limits(request, wishes);
    wishes[count++] = (struct rlimit_wish){.resource = RLIMIT_NPROC,
                                           .value = request->limits.processes + MAX_ZOMBIES};
    wishes[count++] = (struct rlimit_wish){.resource = RLIMIT_SIGPENDING, .value = 4096};
    for (size_t i = 0; i < count; i++) {
        struct rlimit host = {0};
        getrlimit(wishes[i].resource, &host);
        if (host.rlim_max < wishes[i].value && wishes[i].may_fail_run)
            child->capped_resource = wishes[i].resource;
        plan->limits[i].resource = wishes[i].resource;
        plan->limits[i].value = MIN(wishes[i].value, host.rlim_max);
    }
    plan->limit_count = count;
}

static void add_words(struct buffer *text, const struct strings *words) {
    for (size_t i = 0; i < words->count; i++)
        buffer_add_bytes(text, words->items[i], strlen(words->items[i]) + 1);
}

static int write_plan(const struct request *request, const struct command *command,
                      struct child *child, struct error *error) {
    struct plan plan = {.processors = threads_processors(&request->limits),
                        .argument_count = command->arguments.count,
                        .variable_count = command->environment.count,
                        .filter_length = command->filter->length};
    memcpy(plan.filter, command->filter->template, plan.filter_length * sizeof *plan.filter);
    plan_limits(request, &plan, child);
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_bytes(&text, &plan, sizeof plan);
    add_words(&text, &command->arguments);
    add_words(&text, &command->environment);
    return memory_file(text.data, text.length, error);
}

// Bubblewrap before 0.7 does not know --size, which shows at the first launch.
static bool lacks_size_option;

// This only protects the host between two samples. It is well above the limits, so that a program
// is over those before a write can fail.
static int64_t file_system_bytes(const struct request *request) {
    const struct limits *limits = &request->limits;
    return 2 * (file_size(request->descriptors[SLOT_FILES]) + limits->folder_bytes +
                (int64_t)limits->folder_files * getpagesize()) +
           SPARE_FILE_PAGES * (int64_t)getpagesize();
}

// The other options are in bubblewrap 0.4. The filter does the work of the later --disable-userns.
static struct strings bubblewrap_arguments(const struct request *request) {
    struct strings words = {0};
    strings_add_words(&words, WORDS("bwrap", "--unshare-user", "--unshare-pid", "--unshare-net",
                                    "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
                                    "--uid", "1000", "--gid", "1000", "--hostname", "judge",
                                    "--die-with-parent", "--new-session", "--as-pid-1"));
    AUTO_FREE char *size = xformat("%lld", (long long)file_system_bytes(request));
    if (!lacks_size_option)
        strings_add_words(&words, WORDS("--size", size, "--tmpfs", "/"));
    view_add_options(request, &words);
    strings_take(&words, xformat("/proc/self/fd/%d", PLAN_INIT));
    return words;
}

// The kernel does not limit root's processes, and lets root read more, even in a namespace.
static bool leave_root(void) {
    return geteuid() != 0 || (setgroups(0, NULL) == 0 && setresgid(NOBODY, NOBODY, NOBODY) == 0 &&
                              setresuid(NOBODY, NOBODY, NOBODY) == 0);
}

static bool place(int descriptors[PLAN_DESCRIPTORS]) {
    for (int i = 0; i < PLAN_DESCRIPTORS; i++)
        descriptors[i] = fcntl(descriptors[i], F_DUPFD_CLOEXEC, PLAN_DESCRIPTORS);
    for (int i = 0; i < PLAN_DESCRIPTORS; i++)
        if (dup2(descriptors[i], i) < 0)
            return false;
    return true;
}

// If the supervisor dies before bubblewrap has asked to die with it, the channel closes, and the
// first process ends without running anything.
static _Noreturn void become_bubblewrap(const char *path, const struct request *request,
                                        const struct strings *arguments,
                                        int descriptors[PLAN_DESCRIPTORS]) {
    if (!place(descriptors) || setpgid(0, 0) != 0 || chdir("/") != 0)
        _exit(1);
    if (!request->profile.is_tool)
        personality(ADDR_NO_RANDOMIZE);
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); // Each thread's stack could take a huge page.
    bool has_left = leave_root();
    if (has_left && launch_reset_signals(&request->profile))
        execve(path, arguments->items, (char *[]){NULL});
    dprintf(STDERR_FILENO, "cannot %s: %s", has_left ? "execute bwrap" : "become the user nobody",
            strerror(errno));
    _exit(1);
}

// Processes share these. In a file in memory they would overwrite each other's output, and a pipe
// of root's could not be opened again as /dev/stdout.
static void share_streams(const int streams[STREAM_COUNT], struct tracer *tracer) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        struct stat status;
        if (fstat(streams[stream], &status) == 0 && S_ISFIFO(status.st_mode)) {
            fchmod(streams[stream], stream == STREAM_INPUT ? 0444 : 0222);
            tracer->outer_pipes[stream] = status.st_ino;
        } else if (stream == STREAM_OUTPUT || stream == STREAM_ERRORS) {
            fcntl(streams[stream], F_SETFL, O_APPEND);
        }
    }
}

// The kernel says who the sender is, by the host's number.
static bool meet_first(struct tracer *tracer) {
    char byte;
    _Alignas(struct cmsghdr) char
        control[CMSG_SPACE(sizeof tracer->gifts) + CMSG_SPACE(sizeof(struct ucred))];
    struct msghdr message = {.msg_iov = &(struct iovec){.iov_base = &byte, .iov_len = 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct pollfd ready = {.fd = tracer->channel, .events = POLLIN};
    if (poll(&ready, 1, START_MS) <= 0 || recvmsg(ready.fd, &message, MSG_CMSG_CLOEXEC) != 1)
        return false;
    for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part; part = CMSG_NXTHDR(&message, part))
        if (part->cmsg_type == SCM_CREDENTIALS)
            tracer->first = ((const struct ucred *)CMSG_DATA(part))->pid;
        else
            memcpy(tracer->gifts, CMSG_DATA(part), part->cmsg_len - CMSG_LEN(0));
    return tracer->first > 0 && !(message.msg_flags & MSG_CTRUNC);
}

static bool explain_failure(int log, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    read_range(log, 0, MAX_LOG_BYTES, &text);
    AUTO_FREE char *said = xstrndup(buffer_string(&text), strcspn(buffer_string(&text), "\n"));
    lacks_size_option |= strstr(said, "option --size") != NULL;
    bool lacks_namespaces = false;
    for (const char *const *sign =
             WORDS("namespace", "uid map", "gid map", "setgroups", "loopback", "mount proc",
                   "make / slave", "mount tmpfs", "pivot_root", "user nobody");
         *sign; sign++)
        lacks_namespaces |= strstr(said, *sign) != NULL;
    if (lacks_namespaces)
        return fail(
            error, ERROR_MISSING,
            "processes, make and loopback need namespaces, which this host refuses (%s). %s", said,
            sandbox_namespace_advice());
    return fail(error, ERROR_HOST, "cannot start a tree of processes: %s",
                *said ? said : "bubblewrap gave no reason");
}

static void note_program(const struct request *request, struct tracer *tracer) {
    AUTO_STRINGS struct strings name = request_list(request, LIST_PROGRAM);
    struct stat status;
    if (name.count && fstatat(tracer->gifts[GIFT_FOLDER], name.items[0], &status, 0) == 0) {
        tracer->program_device = status.st_dev;
        tracer->program_inode = status.st_ino;
    }
}

static bool release_first(const struct request *request, struct tracer *tracer,
                          struct error *error) {
    note_program(request, tracer);
    usage_start(tracer);
    int asker = request->descriptors[SLOT_FOLDER];
    if (asker >= 0 && !send_descriptor(asker, tracer->gifts[GIFT_FOLDER]))
        return fail_errno(error, ERROR_HOST, "cannot keep a working folder");
    if (task_number(tracer->first, "\nTgid:") != tracer->first)
        return fail(error, ERROR_MISSING, "processes cannot be limited without /proc; mount it");
    if (ptrace(PTRACE_SEIZE, tracer->first, 0, TRACE_OPTIONS) != 0)
        return fail(error, errno == EPERM ? ERROR_MISSING : ERROR_HOST,
                    "processes cannot be counted, since this host refuses ptrace (%s). In a "
                    "container, root needs --cap-add SYS_PTRACE; elsewhere, "
                    "kernel.yama.ptrace_scope must be below 3",
                    strerror(errno));
    *PUSH(tracer->tasks, tracer->task_count) =
        (struct tracee){.id = tracer->first, .process = tracer->first};
    // A failure shows as the death of the first process.
    send(tracer->channel, "", 1, MSG_NOSIGNAL);
    return true;
}

static bool open_channel(struct tracer *tracer, int *its_end, struct error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make a socket for the sandbox");
    tracer->channel = ends[0];
    *its_end = ends[1];
    return setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) == 0 ||
           fail_errno(error, ERROR_HOST, "cannot make a socket for the sandbox");
}

static bool spawn(const struct request *request, const struct command *command,
                  const int streams[STREAM_COUNT], int log, struct child *child,
                  struct error *error) {
    AUTO_FREE char *path = host_find_bubblewrap();
    if (!path)
        return fail(error, ERROR_MISSING,
                    "processes, make and loopback need bubblewrap, which is not installed. %s",
                    sandbox_namespace_advice());
    AUTO_CLOSE int plan = write_plan(request, command, child, error);
    AUTO_CLOSE int channel = -1;
    if (plan < 0 || init_file(error) < 0 || !open_channel(child->tracer, &channel, error))
        return false;
    int descriptors[PLAN_DESCRIPTORS] = {log,
                                         log,
                                         log,
                                         log,
                                         [PLAN_CHANNEL] = channel,
                                         [PLAN_PLAN] = plan,
                                         [PLAN_FILES] = request->descriptors[SLOT_FILES],
                                         [PLAN_INIT] = init_file(error)};
    memcpy(descriptors + PLAN_STREAMS, streams, STREAM_COUNT * sizeof *streams);
    share_streams(streams, child->tracer);
    AUTO_STRINGS struct strings arguments = bubblewrap_arguments(request);
    child->pid = fork();
    if (child->pid == 0)
        become_bubblewrap(path, request, &arguments, descriptors);
    return child->pid > 0 || fail_errno(error, ERROR_HOST, "cannot start bubblewrap");
}

static bool try_launch(const struct request *request, const struct command *command,
                       const int streams[STREAM_COUNT], struct child *child, struct error *error) {
    *child = (struct child){
        .listener = -1, .capped_resource = -1, .tracer = xcalloc(1, sizeof *child->tracer)};
    struct tracer *tracer = child->tracer;
    *tracer = (struct tracer){.channel = -1, .gifts = {-1, -1, -1, -1}};
    AUTO_CLOSE int log = memory_file(NULL, 0, error);
    if (log < 0 || !spawn(request, command, streams, log, child, error))
        return false;
    if (meet_first(tracer) ? release_first(request, tracer, error) : explain_failure(log, error))
        return true;
    close_indirect(&tracer->channel);
    kill(-child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    return false;
}

bool tree_launch(const struct request *request, const struct command *command,
                 const int streams[STREAM_COUNT], struct child *child, struct error *error) {
    bool knew = lacks_size_option;
    bool launched = try_launch(request, command, streams, child, error);
    if (launched || knew == lacks_size_option)
        return launched;
    tree_free(child->tracer);
    return try_launch(request, command, streams, child, error);
}

void tree_free(struct tracer *tracer) {
    if (!tracer)
        return;
    close_indirect(&tracer->channel);
    for (int gift = 0; gift < GIFT_COUNT; gift++)
        close_indirect(&tracer->gifts[gift]);
    free(tracer->tasks);
    free(tracer);
}
