// Linked into the builds that watch which calls are really made. Under -finstrument-functions, the
// compiler calls the two hooks below at the start and the end of each function.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include "report.h"
#include "wire.h"

#define MAX_FUNCTIONS 4096
#define SLOTS (2 * MAX_FUNCTIONS)

static struct function {
    const void *address;
    long open_calls;
    bool has_recursed;
} slots[SLOTS];
static size_t function_count;
// Those that have an open call, and have not recursed yet.
static size_t waiting_count;

// NULL if there is no room for it.
static struct function *function_at(const void *address) {
    size_t slot = (uintptr_t)address % SLOTS;
    while (slots[slot].address && slots[slot].address != address)
        slot = (slot + 1) % SLOTS;
    if (slots[slot].address)
        return &slots[slot];
    if (function_count == MAX_FUNCTIONS)
        return NULL;
    function_count++;
    slots[slot].address = address;
    __judge_report_address(WIRE_ENTERED, address);
    return &slots[slot];
}

// A recursion counts for each function that led to it.
static void report_recursion(void) {
    for (struct function *function = slots; function < slots + SLOTS; function++) {
        if (function->open_calls && !function->has_recursed) {
            function->has_recursed = true;
            __judge_report_address(WIRE_RECURSED, function->address);
        }
    }
    waiting_count = 0;
}

void __cyg_profile_func_enter(void *address, void *caller) {
    (void)caller;
    struct function *function = function_at(address);
    if (function && function->open_calls++ == 0)
        waiting_count += !function->has_recursed;
    else if (function && waiting_count)
        report_recursion();
}

void __cyg_profile_func_exit(void *address, void *caller) {
    (void)caller;
    struct function *function = function_at(address);
    if (function && --function->open_calls == 0)
        waiting_count -= !function->has_recursed;
}

// A library's function has no hooks, so the student's calls of it are led here. That one is made is
// all that the run is for.
void __judge_tripwire(void) {
    __judge_report(WIRE_TRIPPED "\n");
    _exit(0);
}
