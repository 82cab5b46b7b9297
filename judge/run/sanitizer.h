// Runs under AddressSanitizer and UndefinedBehaviorSanitizer, and what their reports say.
#pragma once

#include "run/run.h"

// How likely a fault is to be why a program failed.
enum severity {
    SEVERITY_HARMLESS, // undefined in C, but compilers and processors do what was meant
    SEVERITY_WRONG,    // it gives a wrong value, but cannot crash
    SEVERITY_GRAVE,
};

// Starts as {0}; `kind` is NULL if there is no fault.
struct fault {
    char *kind;          // such as "heap-buffer-overflow"
    char *detail;        // in a student's terms; it may quote values from the run
    const char *meaning; // the same without any value; or NULL
    enum severity severity;
    bool is_in_library;   // a function of the C library, such as strlen, went too far
    bool is_before_start; // of the array, rather than past its end
    bool is_incidental;   // it was shown not to be why the run failed
    struct place place;   // set by fault_place
    // The report says where in one of two ways.
    char *location;        // as "FILE:LINE"
    struct strings frames; // as code addresses, innermost first
};
#define AUTO_FAULT AUTO(fault_free)

// The fault that ended a sanitized run, if one did.
struct fault fault_of(const struct run *run);
// For a build that recovers from undefined behaviour: the first of the gravest faults of the run.
struct fault worst_fault_of(const struct run *run);
// Sets `place`, if the fault is in the student's files and the host can tell where.
bool fault_place(struct fault *fault, const struct program *sanitized, const struct source *source,
                 struct error *error);
// Whether the sanitizer's own appetite for stack or memory could have caused it.
bool fault_may_be_overhead(const struct fault *fault);
// Whether it happened under many calls, as in a recursion.
bool fault_is_deep(const struct fault *fault);
void fault_free(struct fault *fault);
