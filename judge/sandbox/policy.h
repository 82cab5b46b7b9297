// The system-call policy as data. filter.c turns it into BPF, and monitor.c rules by it.
#pragma once

#include <seccomp.h>

#include "sandbox/sandbox.h"

enum ruling {
    ALLOW,
    REFUSE,       // fails with `error_number`; the program goes on
    WATCH_MEMORY, // allowed, but the supervisor sees it, to know when an allocation is refused
    WATCH_SIGNAL, // allowed if aimed at the caller, and the supervisor sees it; otherwise forbidden
    FORBID,       // ends the run
};

// Values that are only known at launch, and are then written into the BPF program.
#define PLACEHOLDER_PID UINT32_C(0x7A11D001)
#define PLACEHOLDER_KEY_HIGH UINT32_C(0x7A11D002)
#define PLACEHOLDER_KEY_LOW UINT32_C(0x7A11D003)

struct rule {
    unsigned confinements; // a bit for each enum confinement
    enum ruling ruling;
    const char *calls; // names, separated by spaces; those an architecture lacks are skipped
    const char *reason;
    int error_number;
    struct scmp_arg_cmp conditions[2]; // all must hold; an unused one has op 0
};

extern const struct rule policy[];
extern const size_t policy_length;

bool rule_applies(const struct rule *rule, enum confinement confinement);
// The rule for a call that the filter did not settle; NULL if the policy does not know the call.
const struct rule *policy_fallback(const char *call, enum confinement confinement);
