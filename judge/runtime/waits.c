// Linked into the build that shows where the threads of a deadlock wait. Before the sandbox ends
// one, it sends each thread a signal, whose handler reports the calls that the thread is in.
#define _GNU_SOURCE
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>
#include <unwind.h>

#include "report.h"
#include "wire.h"

static int pauses_left;

struct stack {
    void *frames[WIRE_MAX_FRAMES];
    int count;
};

// A return address belongs to the instruction after the call, which may be on the next line.
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct stack *stack = argument;
    stack->frames[stack->count++] = (char *)_Unwind_GetIP(context) - 1;
    return stack->count < WIRE_MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// To return would end a wait such as sem_wait's, and let the program go on.
// NOLINTBEGIN(bugprone-signal-handler): the thread is asleep in a wait, and never goes on
static void report_wait(int signal_number) {
    static const int never_changed;
    struct stack stack = {0};
    (void)signal_number;
    __atomic_store_n(&pauses_left, 0, __ATOMIC_RELAXED);
    _Unwind_Backtrace(add_frame, &stack);
    __judge_report_frames(WIRE_WAITS, stack.frames);
    for (;;)
        syscall(SYS_futex, &never_changed, FUTEX_WAIT_PRIVATE, 0, NULL);
}
// NOLINTEND(bugprone-signal-handler)

__attribute__((constructor(101))) static void await_deadlock(void) {
    const char *pauses = getenv(WIRE_PAUSES_VARIABLE);
    pauses_left = pauses ? (int)strtol(pauses, NULL, 10) : 0;
    signal(WIRE_DEADLOCK_SIGNAL, report_wait);
}

// A thread that is slow to go on with a lock gives the others time to take theirs. Any scheduler
// may do as much, so a deadlock that follows is one that the program can really have.
static int pause_after(int status) {
    if (__atomic_load_n(&pauses_left, __ATOMIC_RELAXED) > 0 &&
        __atomic_sub_fetch(&pauses_left, 1, __ATOMIC_RELAXED) >= 0)
        usleep(1000);
    return status;
}

// The linker's --wrap leads the calls here.
// NOLINTBEGIN(bugprone-macro-parentheses): these are definitions, and no expression
#define PAUSES_AFTER(name, type)                                                                   \
    int __real_##name(type *lock);                                                                 \
    int __wrap_##name(type *lock) {                                                                \
        return pause_after(__real_##name(lock));                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
PAUSES_AFTER(pthread_mutex_lock, pthread_mutex_t)
PAUSES_AFTER(mtx_lock, mtx_t)
PAUSES_AFTER(sem_wait, sem_t)

// A thread that blocks every signal must still get this one.
int __real_pthread_sigmask(int how, const sigset_t *set, sigset_t *old);
int __wrap_pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t spared;
    if (set) {
        spared = *set;
        sigdelset(&spared, WIRE_DEADLOCK_SIGNAL);
    }
    return __real_pthread_sigmask(how, set ? &spared : NULL, old);
}
