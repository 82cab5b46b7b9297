// A supervisor's life: shed what it inherited, then launch and watch one request at a time.
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/monitor.h"

// Descriptors below this one are the program's streams.
enum {
    SOCKET = STREAM_COUNT
};

// Parks the socket in the streams' places, so that nothing else is ever opened there.
static void release_streams(void) {
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        dup2(SOCKET, stream);
}

static void shed_descriptors(int socket) {
    dup2(socket, SOCKET);
    fcntl(SOCKET, F_SETFD, FD_CLOEXEC);
    release_streams();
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

static void serve(struct request *request, int descriptors[SLOT_COUNT], int deaths) {
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        dup2(descriptors[stream], stream);
    struct reply reply;
    memset(&reply, 0, sizeof reply);
    struct child child = {.listener = -1};
    reply.ran = launch(request, descriptors, &child, &reply.error);
    // The compiler takes a while, and a submission is sure to follow it.
    if (request->confinement == CONFINE_TOOL)
        launch_prepare(CONFINE_STATIC);
    reply.ran = reply.ran && monitor(request, &child, SOCKET, deaths, &reply.outcome, &reply.error);
    if (request->confinement == CONFINE_NONE)
        while (wait(NULL) > 0) // the orphans of a compiler driver that was killed
            continue;
    send(SOCKET, &reply, sizeof reply, MSG_NOSIGNAL);
    release_streams();
    close_indirect(&child.listener);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        close(descriptors[slot]);
}

_Noreturn void supervisor_serve(int socket, enum confinement likely) {
    // In a group of its own it outlives a kill of the judge's group, to clear up after it.
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    shed_descriptors(socket);
    int deaths = take_over_signals();
    static struct request request;
    int descriptors[SLOT_COUNT];
    launch_prepare(likely);
    while (deaths >= 0 && receive_request(SOCKET, &request, descriptors))
        serve(&request, descriptors, deaths);
    _exit(0);
}
