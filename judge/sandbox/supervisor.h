// A supervisor's life: shed what it inherited, then launch and watch one request at a time.
#pragma once

#include <sys/types.h>

enum supervisor_start {
    // A fork, while the judge is still small. It prepares for the job that is likely to come first.
    FORK_FOR_TOOL,
    FORK_FOR_PROGRAM,
    // A new copy of the judge's executable, which has none of the data that the judge has loaded.
    EXEC_AFRESH,
};

// Starts a process that serves `socket` until that closes. -1, with errno, on failure.
pid_t supervisor_start(int socket, enum supervisor_start how);
