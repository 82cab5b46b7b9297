// Linked into the build that looks for data races. ThreadSanitizer's first one goes into the
// report, as addresses, and ends the process.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "report.h"
#include "wire.h"

#define STACK_REACH (64 << 20)

int __tsan_get_report_data(void *report, const char **kind, int *count, int *stacks, int *accesses,
                           int *locations, int *mutexes, int *threads, int *thread_ids,
                           void **sleep_frames, size_t most_frames);
int __tsan_get_report_mop(void *report, size_t index, int *thread, void **address, int *size,
                          int *writes, int *is_atomic, void **frames, size_t most_frames);
int __tsan_get_report_loc(void *report, size_t index, const char **kind, void **address,
                          size_t *start, size_t *size, int *thread, int *descriptor,
                          int *is_suppressible, void **frames, size_t most_frames);

// Its other complaints are no races, and must not change what the program does.
const char *__tsan_default_options(void) {
    return "symbolize=0:disable_coredump=0:color=never:exitcode=0:atexit_sleep_ms=0:history_size=4"
           ":allocator_may_return_null=1:die_after_fork=0:detect_deadlocks=0:report_thread_leaks=0"
           ":report_signal_unsafe=0:report_destroy_locked=0:report_mutex_bugs=0:handle_segv=0"
           ":handle_sigbus=0:handle_sigfpe=0";
}

// Without /proc, ThreadSanitizer does not know the first thread's stack.
static uintptr_t first_stack;

__attribute__((constructor(101))) static void note_first_stack(void) {
    first_stack = (uintptr_t)environ;
}

// A return address belongs to the instruction after the call, which may be on the next line.
static void report_calls(const char *word, void *frames[]) {
    for (int i = 0; i < WIRE_MAX_FRAMES && frames[i]; i++)
        frames[i] = (char *)frames[i] - 1;
    __judge_report_frames(word, frames);
}

void __tsan_on_report(void *report) {
    void *frames[WIRE_MAX_FRAMES] = {0}, *address;
    const char *kind, *home = "";
    int accesses, locations, writes, unused;
    size_t unused_size;
    __tsan_get_report_data(report, &kind, &unused, &unused, &accesses, &locations, &unused, &unused,
                           &unused, frames, 0);
    if (strncmp(kind, "data-race", strlen("data-race")) != 0 || accesses < 2)
        return;
    if (locations)
        __tsan_get_report_loc(report, 0, &home, &address, &unused_size, &unused_size, &unused,
                              &unused, &unused, frames, WIRE_MAX_FRAMES);
    // Closing a descriptor that another thread waits on is a usual way to stop a server.
    if (strcmp(home, "fd") == 0)
        return;
    if (strcmp(home, "heap") == 0)
        report_calls(WIRE_RACE_BLOCK, frames);
    for (int i = 0; i < 2; i++) {
        memset(frames, 0, sizeof frames);
        __tsan_get_report_mop(report, i, &unused, &address, &unused, &writes, &unused, frames,
                              WIRE_MAX_FRAMES);
        report_calls(writes ? WIRE_ACCESS WIRE_WRITES : WIRE_ACCESS, frames);
    }
    if (strcmp(home, "stack") == 0 || (!*home && first_stack - (uintptr_t)address < STACK_REACH))
        __judge_report(WIRE_RACE_LOCAL "\n");
    __judge_report_address(WIRE_RACE, address);
    syscall(SYS_exit_group, WIRE_SANITIZER_STATUS);
}

// After main has called pthread_exit, the last thread ends the process. ThreadSanitizer has one
// that never ends, so the program's are counted here.

int __interceptor_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                 void *run(void *), void *argument);
void __tsan_acquire(void *address);
void __tsan_release(void *address);

static int live_threads;
static pthread_key_t key;

// It asks to be called again, so that the student's own destructors come first.
static void end_thread(void *value) {
    static _Thread_local int calls;
    if (++calls < 3) {
        pthread_setspecific(key, value);
        return;
    }
    __tsan_release(&live_threads);
    if (__atomic_sub_fetch(&live_threads, 1, __ATOMIC_SEQ_CST))
        return;
    __tsan_acquire(&live_threads);
    exit(0);
}

static void count_first_thread(void) {
    live_threads = 1;
    pthread_setspecific(key, &key);
}

__attribute__((constructor(101))) static void count_threads(void) {
    pthread_key_create(&key, end_thread);
    count_first_thread();
    pthread_atfork(NULL, NULL, count_first_thread);
}

struct counted {
    void *(*run)(void *);
    void *argument;
};

static void *run_counted(void *block) {
    const struct counted start = *(struct counted *)block;
    free(block);
    pthread_setspecific(key, &key);
    return start.run(start.argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *run(void *),
                   void *argument) {
    struct counted *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (struct counted){run, argument};
    __atomic_add_fetch(&live_threads, 1, __ATOMIC_SEQ_CST);
    int failure = __interceptor_pthread_create(thread, attributes, run_counted, start);
    if (failure) {
        __atomic_sub_fetch(&live_threads, 1, __ATOMIC_SEQ_CST);
        free(start);
    }
    return failure;
}

// The C library's own C11 threads go round the functions that ThreadSanitizer watches, so it would
// crash in such a thread, and take every lock for none. These are the same, in the open.

static int c11_status(int failure) {
    switch (failure) {
    case 0:
        return thrd_success;
    case EBUSY:
        return thrd_busy;
    case ETIMEDOUT:
        return thrd_timedout;
    case ENOMEM:
        return thrd_nomem;
    default:
        return thrd_error;
    }
}

struct start {
    thrd_start_t function;
    void *argument;
};

static void *run_thread(void *block) {
    const struct start start = *(struct start *)block;
    free(block);
    return (void *)(intptr_t)start.function(start.argument);
}

int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    struct start *start = malloc(sizeof *start);
    if (!start)
        return thrd_nomem;
    *start = (struct start){function, argument};
    int failure = pthread_create(thread, NULL, run_thread, start);
    if (failure)
        free(start);
    return c11_status(failure);
}

int thrd_join(thrd_t thread, int *status) {
    void *returned;
    int failure = pthread_join(thread, &returned);
    if (!failure && status)
        *status = (int)(intptr_t)returned;
    return c11_status(failure);
}

int thrd_detach(thrd_t thread) {
    return c11_status(pthread_detach(thread));
}

void thrd_exit(int status) {
    pthread_exit((void *)(intptr_t)status);
}

void call_once(once_flag *flag, void (*function)(void)) {
    pthread_once((pthread_once_t *)flag, function);
}

int mtx_init(mtx_t *mutex, int type) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    if (type & mtx_recursive)
        pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    return c11_status(pthread_mutex_init((pthread_mutex_t *)mutex, &attributes));
}

int mtx_lock(mtx_t *mutex) {
    return c11_status(pthread_mutex_lock((pthread_mutex_t *)mutex));
}

int mtx_trylock(mtx_t *mutex) {
    return c11_status(pthread_mutex_trylock((pthread_mutex_t *)mutex));
}

int mtx_timedlock(mtx_t *mutex, const struct timespec *end) {
    return c11_status(pthread_mutex_timedlock((pthread_mutex_t *)mutex, end));
}

int mtx_unlock(mtx_t *mutex) {
    return c11_status(pthread_mutex_unlock((pthread_mutex_t *)mutex));
}

void mtx_destroy(mtx_t *mutex) {
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

int cnd_init(cnd_t *condition) {
    return c11_status(pthread_cond_init((pthread_cond_t *)condition, NULL));
}

int cnd_signal(cnd_t *condition) {
    return c11_status(pthread_cond_signal((pthread_cond_t *)condition));
}

int cnd_broadcast(cnd_t *condition) {
    return c11_status(pthread_cond_broadcast((pthread_cond_t *)condition));
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
    return c11_status(pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex));
}

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *end) {
    return c11_status(
        pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, end));
}

void cnd_destroy(cnd_t *condition) {
    pthread_cond_destroy((pthread_cond_t *)condition);
}
