// What went wrong inside a run, as a watched build's report or a traceback tells it.
//
// The sanitizers' words reach the judge in the report of runtime/wire.h, never through standard
// error. The report still comes from the student's process, so a fault's name is always one of the
// judge's own, and its place is a line that the student's file has.
#pragma once

#include "run/run.h"

// How likely a fault is to be why a program failed.
enum severity {
    SEVERITY_HARMLESS, // undefined in C, but compilers and processors do what was meant
    SEVERITY_WRONG,    // it gives a wrong value, but cannot crash
    SEVERITY_GRAVE,
};

enum fault_kind {
    FAULT_NONE,
    // UBSan finds these.
    FAULT_INTEGER_OVERFLOW,
    FAULT_DIVISION_BY_ZERO,
    FAULT_INDEX,
    FAULT_NULL_POINTER,
    FAULT_SHIFT,
    FAULT_MISALIGNED,
    FAULT_ARRAY_SIZE,
    FAULT_MISSING_RETURN,
    FAULT_UNDEFINED,
    // ASan finds these.
    FAULT_HEAP_OVERRUN,
    FAULT_STACK_OVERRUN,
    FAULT_STACK_UNDERRUN,
    FAULT_DYNAMIC_OVERRUN,
    FAULT_GLOBAL_OVERRUN,
    FAULT_USE_AFTER_FREE,
    FAULT_USE_AFTER_SCOPE,
    FAULT_DOUBLE_FREE,
    FAULT_BAD_FREE,
    FAULT_BAD_DELETE,
    FAULT_NEGATIVE_SIZE,
    FAULT_MEMCPY_OVERLAP,
    FAULT_STRCPY_OVERLAP,
    FAULT_STRNCPY_OVERLAP,
    FAULT_STRCAT_OVERLAP,
    FAULT_STRNCAT_OVERLAP,
    FAULT_STACK_OVERFLOW,
    FAULT_OUT_OF_MEMORY,
    FAULT_SEGV,
    FAULT_BUS,
    FAULT_ABRT,
    FAULT_FPE,
    FAULT_ILL,
    FAULT_OTHER_MEMORY,

    FAULT_UNSET_MEMORY,
    FAULT_DATA_RACE,
    FAULT_DEADLOCK,
    FAULT_EXCEPTION, // in Python
};

// One of the lines of a fault that lies between threads.
struct fault_site {
    struct place place;
    char *source; // the text of that line
    char *what;   // a thread does there, in the judge's own words
};

// Starts as {0}, which is no fault.
struct fault {
    enum fault_kind kind;
    const char *name;    // such as "heap-buffer-overflow" or "IndexError"; from a fixed table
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
    // A fault between threads has these, and no `place`.
    struct fault_site *sites;
    size_t site_count;
};
#define AUTO_FAULT AUTO(fault_free)

// The text of the report in a run of a watched build; empty if it sent none.
char *report_of(const struct run *run);
// How often the program was started, and how often it was watched to its end. A report that was cut
// short vouches for no run.
struct reported_runs {
    size_t started, ended;
};
struct reported_runs report_count_runs(const char *report);
// What follows the report, if there is one, in what a driver wrote.
struct blob records_after_report(struct blob records);

// With a NULL `detail`, it has the kind's own words.
struct fault fault_make(enum fault_kind kind, const char *detail);
// The exception that ended an interpreted program, if one did.
struct fault fault_of_traceback(const struct source *source, const struct run *run);
// The last fault in a sanitized run, which ended it unless the build recovers.
struct fault fault_of(const struct run *run);
// For a build that recovers from undefined behaviour: the first of the gravest faults of the run.
struct fault worst_fault_of(const struct run *run);
// The same among its bad uses of memory, which undefined arithmetic is not.
struct fault memory_fault_of(const struct run *run);
// Sets `place`, if the fault is in the student's files and the host can tell where.
bool fault_place(struct fault *fault, const struct program *sanitized, const struct source *source,
                 struct error *error);
// Whether ASan saw an access just outside an array or a block.
bool fault_is_overrun(const struct fault *fault);
// Whether the sanitizer's own appetite for stack or memory could have caused it.
bool fault_may_be_overhead(const struct fault *fault);
// Whether it happened under many calls, as in a recursion.
bool fault_is_deep(const struct fault *fault);
void fault_free(struct fault *fault);
