// Runs under AddressSanitizer and UndefinedBehaviorSanitizer, and what their reports say.
#pragma once

#include "run/run.h"

// Starts as {0}; `kind` is NULL if there is no fault.
struct fault {
    char *kind;            // such as "heap-buffer-overflow"
    char *detail;          // in a student's terms
    int line;              // in the student's file, or 0
    struct strings frames; // code addresses, innermost first
};
#define AUTO_FAULT AUTO(fault_free)

// The fault that ended a sanitized run, if one did.
struct fault fault_of(const struct run *run);
// Sets `line` from the frames, if it is not yet known and the host has addr2line.
bool fault_locate(struct fault *fault, const struct program *sanitized, const struct stop *stop,
                  struct error *error);
// Whether the sanitizer's own appetite for stack or memory could have caused it.
bool fault_may_be_overhead(const struct fault *fault);
void fault_free(struct fault *fault);
