// Measures a running program's working folder against its limits. A removed file takes room for as
// long as it is open or mapped, so such files count too.
#pragma once

#include <sys/types.h>

#include "sandbox/protocol.h"

// The files that a program has mapped. Nothing shows when a mapping goes, so they are held, and
// count, until the run ends.
struct mapped_files {
    int *descriptors;
    size_t count;
    bool too_many;
};

void mapped_files_add(struct mapped_files *mapped, pid_t pid, int its_descriptor);
void mapped_files_free(struct mapped_files *mapped);
// False for a request whose folder has no limits. `pid` is 0 once the program is gone.
bool folder_is_over(const struct request *request, pid_t pid, const struct mapped_files *mapped);
