// The judge's side of the sandbox: starts the supervisors and lends them to threads.
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/landlock.h"
#include "sandbox/protocol.h"

enum {
    STOP_CHECK_MS = 5
};

struct supervisor {
    pid_t pid;
    int socket;
    bool busy;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t returned;
    struct supervisor *supervisors;
    size_t count;
    int landlock_abi;
    int deny_all; // the ruleset of every static program
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .returned = PTHREAD_COND_INITIALIZER, .deny_all = -1};

static bool add_supervisor(struct error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make a socket for the sandbox");
    pid_t pid = fork();
    if (pid == 0)
        supervisor_serve(ends[1], pool.count ? CONFINE_STATIC : CONFINE_TOOL);
    close_indirect(&ends[1]);
    if (pid < 0) {
        close_indirect(&ends[0]);
        return fail_errno(error, ERROR_HOST, "cannot start the sandbox: fork");
    }
    *PUSH(pool.supervisors, pool.count) = (struct supervisor){.pid = pid, .socket = ends[0]};
    return true;
}

bool sandbox_start(int jobs, bool weak, struct error *error) {
    // An inherited SIG_IGN would have the kernel discard exit statuses.
    signal(SIGCHLD, SIG_DFL);
    pool.landlock_abi = landlock_abi();
    if (pool.landlock_abi)
        pool.deny_all = landlock_ruleset(pool.landlock_abi, NULL, NULL, error);
    if (pool.deny_all < 0) {
        pool.landlock_abi = 0;
        if (!weak)
            return fail(error, ERROR_MISSING,
                        "Landlock is not available (%s), so the compiler cannot be confined; run "
                        "`judge doctor`, or pass --weak-sandbox to go on without it",
                        strerror(errno));
    }
    for (int i = 0; i < jobs; i++)
        if (!add_supervisor(error))
            return false;
    return true;
}

void sandbox_stop(void) {
    // Never unlocked: a thread whose run is cut short here must not take that for a result.
    pthread_mutex_lock(&pool.lock);
    for (size_t i = 0; i < pool.count; i++)
        shutdown(pool.supervisors[i].socket, SHUT_RDWR);
    for (size_t i = 0; i < pool.count; i++)
        waitpid(pool.supervisors[i].pid, NULL, 0);
}

int sandbox_landlock_abi(void) {
    return pool.landlock_abi;
}

static struct supervisor *borrow(void) {
    pthread_mutex_lock(&pool.lock);
    for (;; pthread_cond_wait(&pool.returned, &pool.lock))
        for (size_t i = 0; i < pool.count; i++)
            if (!pool.supervisors[i].busy) {
                pool.supervisors[i].busy = true;
                pthread_mutex_unlock(&pool.lock);
                return &pool.supervisors[i];
            }
}

static void give_back(struct supervisor **supervisor) {
    pthread_mutex_lock(&pool.lock);
    (*supervisor)->busy = false;
    pthread_cond_signal(&pool.returned);
    pthread_mutex_unlock(&pool.lock);
}

static bool await_reply(int socket, const struct stop *stop, struct reply *reply) {
    struct pollfd ready = {socket, POLLIN, 0};
    while (stop && poll(&ready, 1, STOP_CHECK_MS) <= 0)
        if (should_stop(stop)) {
            send(socket, "", CANCEL_SIZE, MSG_NOSIGNAL);
            break;
        }
    return TEMP_FAILURE_RETRY(recv(socket, reply, sizeof *reply, 0)) == sizeof *reply;
}

// Returns how much of `words` is used, or 0 if they do not fit.
static size_t fill_request(const struct job *job, struct request *request) {
    memset(request, 0, offsetof(struct request, words));
    request->confinement = job->profile.confinement;
    request->limits = job->limits;
    request->output_limit_is_fatal = job->output_limit_is_fatal;
    request->argument_count = job->arguments->count;
    size_t used = 0;
    for (size_t i = 0; i <= job->arguments->count; i++) {
        const char *word = i ? job->arguments->items[i - 1] : job->folder ? job->folder : "/";
        size_t size = strlen(word) + 1;
        if (size > sizeof request->words - used)
            return 0;
        memcpy(request->words + used, word, size);
        used += size;
    }
    return used;
}

bool sandbox_run(const struct job *job, struct outcome *outcome, struct error *error) {
    struct request request;
    size_t word_bytes = fill_request(job, &request);
    if (!word_bytes)
        return fail(error, ERROR_HOST, "a command is too long for the sandbox");
    request.has_ruleset = pool.landlock_abi && job->profile.confinement != CONFINE_NONE;
    if (job->profile.confinement == CONFINE_SANITIZED && !request.has_ruleset)
        return fail(error, ERROR_MISSING, "a sanitizer build cannot be confined without Landlock");
    AUTO_CLOSE int own_ruleset = -1;
    if (request.has_ruleset && job->profile.confinement != CONFINE_STATIC) {
        own_ruleset = landlock_ruleset(pool.landlock_abi, job->readable, job->folder, error);
        if (own_ruleset < 0)
            return false;
    }

    // Every slot must hold a descriptor, so the unused ones repeat the input.
    int descriptors[SLOT_COUNT], filler = job->streams[STREAM_INPUT];
    memcpy(descriptors, job->streams, sizeof job->streams);
    descriptors[SLOT_EXECUTABLE] = job->arguments->items[0][0] == '/' ? filler : job->executable;
    descriptors[SLOT_RULESET] = own_ruleset >= 0      ? own_ruleset
                                : request.has_ruleset ? pool.deny_all
                                                      : filler;
    AUTO(give_back) struct supervisor *supervisor = borrow();
    struct reply reply;
    if (!send_request(supervisor->socket, &request, word_bytes, descriptors) ||
        !await_reply(supervisor->socket, job->stop, &reply))
        return fail(error, ERROR_HOST, "the sandbox's helper process has died");
    *outcome = reply.outcome;
    if (!reply.ran)
        *error = reply.error;
    return reply.ran;
}

bool outcome_is_success(const struct outcome *outcome) {
    return outcome->ending == ENDED_EXIT && outcome->code == 0;
}

int64_t address_space_bytes(const struct limits *limits) {
    return limits->memory_bytes + limits->stack_bytes + 1024 * MIB;
}
