// Starts a request's program with all its confinement in place.
#pragma once

#include <sys/types.h>

#include "sandbox/protocol.h"

struct child {
    pid_t pid;
    int listener;        // for seccomp notifications, or -1
    int capped_resource; // an rlimit that the host holds below what was asked, or -1
};

// The caller's own descriptors 0 to 3 must be copies of `placeholder`, and are so again afterwards.
bool launch(const struct request *request, const int streams[STREAM_COUNT], int placeholder,
            struct child *child, struct error *error);
// Builds the filter for those traits of policy.h ahead of its first use.
void launch_prepare(unsigned traits);
