#include "sandbox/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/policy.h"

#define PROCESS_NAME "judge: supervisor"

// Descriptors below this one are kept for the streams of the program being launched.
enum {
    SOCKET = STREAM_COUNT
};

static void shed_descriptors(int socket) {
    dup2(socket, SOCKET);
    fcntl(SOCKET, F_SETFD, FD_CLOEXEC);
    // The streams' places are never left free, so that nothing else is opened there.
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        dup2(SOCKET, stream);
    if (syscall(SYS_close_range, SOCKET + 1, ~0U, 0) != 0)
        for (long descriptor = sysconf(_SC_OPEN_MAX); descriptor > SOCKET; descriptor--)
            close((int)descriptor);
}

// Programs inherit ignored signals, so none may be. The supervisor itself blocks them all: it ends
// when the socket closes, and so never before its program.
static int take_over_signals(void) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

// False when the judge has gone.
static bool serve_one(int deaths) {
    static struct request requests[MAX_PROGRAMS];
    if (!receive_request(SOCKET, &requests[SOLUTION]))
        return false;
    bool is_pair = requests[SOLUTION].has_interactor;
    if (is_pair && !receive_request(SOCKET, &requests[INTERACTOR]))
        return false;
    struct reply reply;
    memset(&reply, 0, sizeof reply);
    reply.ran = monitor(requests, SOCKET, deaths, &reply);
    // These are the orphans of a compiler driver that was killed, or the init of a tree. That is
    // the last of its processes, and need not be waited for while the kernel takes the tree down.
    while (waitpid(-1, NULL, needs_tree(requests[SOLUTION].profile.may) ? WNOHANG : 0) > 0)
        continue;
    send(SOCKET, &reply, sizeof reply, MSG_NOSIGNAL);
    for (int side = 0; side <= is_pair; side++)
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            close_indirect(&requests[side].descriptors[slot]);
    return true;
}

static _Noreturn void serve(int socket, unsigned likely_traits) {
    // In a group of its own it outlives a kill of the judge's group, to clear up after it.
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    shed_descriptors(socket);
    int deaths = take_over_signals();
    launch_prepare(likely_traits);
    while (deaths >= 0 && serve_one(deaths))
        continue;
    while (wait(NULL) > 0)
        continue;
    _exit(0);
}

// Runs before main, with main's arguments: this is where EXEC_AFRESH arrives.
__attribute__((constructor)) static void serve_if_asked(int count, char *const arguments[]) {
    if (count == 1 && equal(arguments[0], PROCESS_NAME))
        serve(SOCKET, SUPERVISED);
}

static pid_t exec_afresh(int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    pid_t pid = -1;
    int problem = posix_spawn_file_actions_adddup2(&actions, socket, SOCKET);
    if (problem == 0)
        problem = posix_spawn(&pid, "/proc/self/exe", &actions, NULL,
                              (char *[]){PROCESS_NAME, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = problem;
    return problem == 0 ? pid : -1;
}

pid_t supervisor_start(int socket, enum supervisor_start how) {
    if (how == EXEC_AFRESH)
        return exec_afresh(socket);
    pid_t pid = fork();
    if (pid == 0)
        serve(socket, how == FORK_FOR_TOOL ? policy_traits(&PROFILE_TOOL, true) : SUPERVISED);
    return pid;
}
