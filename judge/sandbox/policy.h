// The system-call policy as data. filter.c turns it into BPF, and referral.c rules by it.
#pragma once

#include <seccomp.h>

#include "sandbox/sandbox.h"

// All that the policy asks about a job. Each combination has a filter of its own.
enum trait {
    READS = 1 << 0,      // it may open files for reading; Landlock says which
    WRITES = 1 << 1,     // it has a working folder
    SUPERVISED = 1 << 2, // it is no tool
    LOADS = 1 << 3,      // it loads libraries, which look for much that they can do without
    TYPED = 1 << 4,      // its input is given a line at a time
    THREADS = 1 << 5,    // it is one process, which may start threads
    TREE = 1 << 6,       // it has namespaces; only the rules that say so are for it
    FORKS = 1 << 7,      // in a tree, it may start processes
    CLONES = 1 << 8,     // in a tree, it may start threads
    LOOPBACK = 1 << 9,   // in a tree, it may use its own network
    TRAIT_COMBINATIONS = 1 << 10,
};
// In a rule: the job must lack this trait.
#define NOT(trait) ((trait)*TRAIT_COMBINATIONS)
// In a rule: the supervisor answers, since each row that the filter holds slows every launch.
#define UNFILTERED NOT(TRAIT_COMBINATIONS)

// Where no supervisor can be asked, a watched call is allowed, unless its rule has `error_number`.
enum call_ruling {
    ALLOW,
    REFUSE,        // fails with `error_number`, which misleads no program; with 0, seems to work
    DENY,          // the same, but it may mislead, so the outcome names the call
    DENY_STACK,    // seems to work, and the outcome says that it asked for another stack
    SUPPLY,        // the supervisor answers for some of the system's files, or else the next rule
    WATCH_INPUT,   // it gives the next line of input, if the last is used up
    WATCH_SEEK,    // it fails on typed input, as on a terminal
    WATCH_MEMORY,  // it notes an allocation that must fail, and a file that is mapped
    WATCH_SIGNAL,  // it notes a program that kills itself
    WATCH_TIMER,   // it notes that a tree in which all wait may yet go on
    WATCH_HANDLER, // it has calls restarted after the signal
    WATCH_THREAD,  // it counts the threads that are alive
    WATCH_CPUS,    // it answers with the same processors on every host
    WATCH_MOVE,    // it makes sure that it can tell which folder the program is in
    WATCH_PATH,    // it hides files; with `error_number`, all that is outside the working folder
    WATCH_READ,    // it notes a file that Landlock will deny
    WATCH_FOLDER,  // the same, and it first measures the working folder
    FORBID,        // ends the run
};

// In a tree, a call that is watched or forbidden stops for the tracer, which is told the rule's
// index, or one of these for a call through another ABI and for one that no rule fits.
#define FOREIGN_ABI_INDEX 0xFFFF
#define UNKNOWN_CALL_INDEX 0xFFFE

// Values that are only known at launch, and are then written into the BPF program.
#define PLACEHOLDER_PID UINT32_C(0x7A11D001)
#define PLACEHOLDER_KEY_HIGH UINT32_C(0x7A11D002)
#define PLACEHOLDER_KEY_LOW UINT32_C(0x7A11D003)

struct rule {
    unsigned traits; // all must hold
    enum call_ruling ruling;
    const char *const *calls; // those that an architecture lacks are skipped
    const char *reason;
    int error_number;
    struct scmp_arg_cmp conditions[3]; // all must hold; an unused one has op 0
};

extern const struct rule policy[];
extern const size_t policy_length;

unsigned policy_traits(const struct profile *profile, bool has_folder);
bool rule_applies(const struct rule *rule, unsigned traits);
// Whether the filter decides such a call by itself, even where it could ask the supervisor.
bool rule_is_settled(const struct rule *rule);
