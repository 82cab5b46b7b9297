#include "sandbox/internal.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STOP_CHECK_MS = 5
};

struct supervisor {
    pid_t pid; // 0 if it died and could not be replaced
    int socket;
    bool busy;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t returned;
    struct supervisor *supervisors;
    size_t count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .returned = PTHREAD_COND_INITIALIZER};

static bool start(struct supervisor *supervisor, enum supervisor_start how, struct error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make a socket for the sandbox");
    AUTO_CLOSE int its_end = ends[1];
    pid_t pid = supervisor_start(its_end, how);
    if (pid < 0) {
        fail_errno(error, ERROR_HOST, "cannot start a process for the sandbox");
        close(ends[0]);
        return false;
    }
    supervisor->pid = pid;
    supervisor->socket = ends[0];
    return true;
}

bool pool_start(int count, struct error *error) {
    // An inherited SIG_IGN would have the kernel discard exit statuses.
    signal(SIGCHLD, SIG_DFL);
    for (int i = 0; i < count; i++)
        if (!start(PUSH(pool.supervisors, pool.count), i ? FORK_FOR_PROGRAM : FORK_FOR_TOOL, error))
            return false;
    return true;
}

void pool_stop(void) {
    // Never unlocked: a thread whose run is cut short here must not take that for a result.
    pthread_mutex_lock(&pool.lock);
    for (size_t i = 0; i < pool.count; i++)
        if (pool.supervisors[i].pid)
            shutdown(pool.supervisors[i].socket, SHUT_RDWR);
    for (size_t i = 0; i < pool.count; i++)
        if (pool.supervisors[i].pid)
            waitpid(pool.supervisors[i].pid, NULL, 0);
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

static bool replace(struct supervisor *supervisor, struct error *error) {
    pthread_mutex_lock(&pool.lock);
    if (supervisor->pid) {
        close(supervisor->socket);
        waitpid(supervisor->pid, NULL, 0);
        supervisor->pid = 0;
    }
    bool started = start(supervisor, EXEC_AFRESH, error);
    pthread_mutex_unlock(&pool.lock);
    return started;
}

// Returns the size of the reply, as recv does.
static ssize_t exchange(int socket, const struct request *requests, const struct stop *stop,
                        struct reply *reply) {
    if (!send_request(socket, &requests[SOLUTION]))
        return -1;
    if (requests[SOLUTION].has_interactor && !send_request(socket, &requests[INTERACTOR]))
        return -1;
    struct pollfd ready = {.fd = socket, .events = POLLIN};
    while (stop && poll(&ready, 1, STOP_CHECK_MS) <= 0)
        if (should_stop(stop)) {
            send_cancel(socket);
            break;
        }
    return TEMP_FAILURE_RETRY(recv(socket, reply, sizeof *reply, 0));
}

bool pool_run(const struct request *requests, const struct stop *stop, struct reply *reply,
              struct error *error) {
    AUTO(give_back) struct supervisor *supervisor = borrow();
    ssize_t size = supervisor->pid ? exchange(supervisor->socket, requests, stop, reply) : -1;
    // A supervisor that died before it took the request has left the streams and the folder as
    // they were, so another can take its place unnoticed. One that died later gives 0.
    if (size < 0) {
        if (!replace(supervisor, error))
            return false;
        size = exchange(supervisor->socket, requests, stop, reply);
    }
    if (size != sizeof *reply) {
        replace(supervisor, error); // The next run tries again if this fails.
        return fail(error, ERROR_HOST,
                    "the sandbox's supervisor process died during a run; the host may be short of "
                    "memory");
    }
    if (!reply->ran)
        *error = reply->error;
    return reply->ran;
}
