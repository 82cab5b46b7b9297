// Linked in where a problem allows threads. The linker's --wrap leads the start of each one here,
// so that it begins as main does: on a stack that was filled, and known to what watches the run.
#include "thread_start.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#pragma weak __judge_thread_prepare
#pragma weak __judge_thread_begin
#pragma weak __judge_thread_abandon

typedef void *routine(void *argument);

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, routine *run,
                          void *argument);

struct start {
    routine *run;
    void *argument, *prepared;
    size_t stack_bytes;
};

static void *begin(void *block) {
    const struct start start = *(struct start *)block;
    free(block);
    if (__judge_thread_begin)
        __judge_thread_begin(start.prepared);
    __judge_fill_new_stack(start.stack_bytes);
    return start.run(start.argument);
}

static size_t stack_bytes_of(const pthread_attr_t *attributes) {
    pthread_attr_t usual;
    size_t bytes = 0;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(attributes ? attributes : &usual, &bytes);
    pthread_attr_destroy(&usual);
    return bytes;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, routine *run,
                          void *argument) {
    struct start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    void *prepared = __judge_thread_prepare ? __judge_thread_prepare(argument) : NULL;
    *start = (struct start){run, argument, prepared, stack_bytes_of(attributes)};
    int failure = __real_pthread_create(thread, attributes, begin, start);
    if (failure && __judge_thread_abandon)
        __judge_thread_abandon(prepared);
    if (failure)
        free(start);
    return failure;
}

// As in glibc, a C11 thread is a POSIX one, whose result is cut to an int when it is joined.
int __wrap_thrd_create(pthread_t *thread, routine *run, void *argument) {
    enum {
        SUCCESS = 0,
        ERROR = 2, // an older C library has no <threads.h>
    };
    return __wrap_pthread_create(thread, NULL, run, argument) ? ERROR : SUCCESS;
}
