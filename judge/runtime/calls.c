// Linked into the builds that watch which calls are really made. Under -finstrument-functions, the
// compiler calls the two hooks below at the start and the end of each function.
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "report.h"
#include "thread_start.h"
#include "wire.h"

#define MAX_FUNCTIONS 4096
#define SLOTS (2 * MAX_FUNCTIONS)

static const void *_Atomic addresses[SLOTS];
static atomic_bool has_recursed[SLOTS];
static atomic_size_t function_count;

// Each thread has its own, since two that are in one function at once are no recursion.
struct open_calls {
    int counts[SLOTS];
    bool is_waiting[SLOTS]; // it is open, and had not recursed when it was entered
    int waiting;
};
static _Thread_local struct open_calls *own_calls;

// They are not on the thread's stack, which may be small, nor on the heap, which may be in use.
static struct open_calls *make_open_calls(void) {
    void *calls =
        mmap(NULL, sizeof *own_calls, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (calls == MAP_FAILED)
        abort();
    return calls;
}

static struct open_calls *open_calls(void) {
    return own_calls ? own_calls : (own_calls = make_open_calls());
}

// -1 if there is no room for it.
static int slot_of(const void *address) {
    for (int slot = (int)((uintptr_t)address % SLOTS);; slot = (slot + 1) % SLOTS) {
        const void *known = addresses[slot];
        if (!known && function_count >= MAX_FUNCTIONS)
            return -1;
        if (!known && atomic_compare_exchange_strong(&addresses[slot], &known, address)) {
            function_count++;
            __judge_report_address(WIRE_ENTERED, address);
            return slot;
        }
        if (known == address)
            return slot;
    }
}

// A recursion counts for each function that led to it.
static void report_recursion(struct open_calls *open) {
    for (int slot = 0; slot < SLOTS; slot++) {
        if (open->is_waiting[slot] && !atomic_exchange(&has_recursed[slot], true))
            __judge_report_address(WIRE_RECURSED, addresses[slot]);
        open->is_waiting[slot] = false;
    }
    open->waiting = 0;
}

void __cyg_profile_func_enter(void *address, void *caller) {
    (void)caller;
    struct open_calls *open = open_calls();
    int slot = slot_of(address);
    if (slot >= 0 && open->counts[slot]++ == 0)
        open->waiting += open->is_waiting[slot] = !has_recursed[slot];
    else if (slot >= 0 && open->waiting)
        report_recursion(open);
}

void __cyg_profile_func_exit(void *address, void *caller) {
    (void)caller;
    struct open_calls *open = open_calls();
    int slot = slot_of(address);
    if (slot < 0 || --open->counts[slot] != 0)
        return;
    open->waiting -= open->is_waiting[slot];
    open->is_waiting[slot] = false;
}

#ifdef _REENTRANT
static pthread_key_t key;

// A thread goes on from the calls that started it, so a function that starts itself recurses.
void *__judge_thread_prepare(void *argument) {
    (void)argument;
    return memcpy(make_open_calls(), open_calls(), sizeof *own_calls);
}

void __judge_thread_begin(void *prepared) {
    own_calls = prepared;
    pthread_setspecific(key, prepared);
}

void __judge_thread_abandon(void *prepared) {
    munmap(prepared, sizeof *own_calls);
}

static void end_thread(void *calls) {
    own_calls = NULL;
    __judge_thread_abandon(calls);
}

__attribute__((constructor(101))) static void make_key(void) {
    pthread_key_create(&key, end_thread);
}
#endif

// A library's function has no hooks, so the student's calls of it are led here. That one is made is
// all that the run is for.
void __judge_tripwire(void) {
    __judge_report(WIRE_TRIPPED "\n");
    _exit(0);
}
