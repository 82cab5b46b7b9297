// The start and the end of a judge that runs things. Signals go to one thread, which is free to
// take locks and remove files as a signal handler is not.
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "cli/command.h"

static sigset_t fatal_signals;

void finish_judging(void) {
    sandbox_stop();
    scratch_remove_all();
}

static void *await_signal(void *unused) {
    int number = SIGTERM;
    sigwait(&fatal_signals, &number);
    // Other threads are about to see their work fail, and must not report that as a result.
    (void)ftrylockfile(stdout);
    (void)ftrylockfile(stderr);
    finish_judging();
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &fatal_signals, NULL);
    raise(number);
    return unused;
}

static bool guard_against_signals(struct error *error) {
    sigemptyset(&fatal_signals);
    sigaddset(&fatal_signals, SIGINT);
    sigaddset(&fatal_signals, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // as under nohup
        sigaddset(&fatal_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &fatal_signals, NULL);
    pthread_t thread;
    int problem = pthread_create(&thread, NULL, await_signal, NULL);
    return problem == 0 || fail(error, ERROR_HOST, "cannot start a thread: %s", strerror(problem));
}

bool start_judging(const struct options *options, struct error *error) {
    if (options->compiler)
        toolchain_choose_compiler(options->compiler);
    if (!sandbox_start(options->judging.jobs, options->weak_sandbox, error) ||
        !guard_against_signals(error))
        return false;
    if (options->judging.sanitize && !sandbox_landlock_abi())
        return fail(error, ERROR_MISSING, "--sanitize needs Landlock, which this host lacks");
    // Each large case would otherwise get fresh pages from the kernel, and fault them all in.
    mallopt(M_MMAP_THRESHOLD, 4 * MIB);
    mallopt(M_TRIM_THRESHOLD, 8 * MIB);
    scratch_sweep(NULL);
    return true;
}
