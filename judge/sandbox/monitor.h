// Follows a launched program to its end, and enforces the limits that rlimits cannot.
#pragma once

#include "sandbox/launch.h"

// `socket` becomes readable when the run is to be cancelled, and `deaths` is a signalfd for
// SIGCHLD. The child is gone and reaped on return, whatever the result.
bool monitor(const struct request *request, const struct child *child, int socket, int deaths,
             struct outcome *outcome, struct error *error);
