// Starts a request's program with all its confinement in place.
#pragma once

#include <sys/types.h>

#include "sandbox/protocol.h"

struct child {
    pid_t pid;
    int listener;                  // for seccomp notifications, or -1
    const char *host_capped_limit; // a limit that the host holds below what was asked, or NULL
};

// The streams must already be the caller's descriptors 0 to 3.
bool launch(struct request *request, const int descriptors[SLOT_COUNT], struct child *child,
            struct error *error);
// Builds a filter ahead of its first use.
void launch_prepare(enum confinement confinement);
