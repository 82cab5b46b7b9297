// What the kernel tells a supervisor about its running child.
#pragma once

#include <sys/types.h>

#include "base/memory.h"

struct proc_status {
    bool known; // false on a host without /proc
    bool asleep;
    int64_t mapped_bytes, resident_bytes, page_table_bytes;
};

enum activity {
    ACTIVITY_RUNNING,  // or ready to
    ACTIVITY_SLEEPING, // by its own choice
    ACTIVITY_READING,
    ACTIVITY_WRITING,
    ACTIVITY_POLLING, // or asleep in a call that the host keeps secret
};

struct proc_status proc_status(pid_t pid);
// For a process that proc_status has found asleep.
enum activity proc_activity(pid_t pid);
double proc_cpu_ms(pid_t pid);
// Copies a string out of its memory. Returns 0 or an errno.
int proc_read_string(pid_t pid, uint64_t address, char *string, size_t size);
// Sets bits of a word in its memory, if the host allows that.
void proc_set_bits(pid_t pid, uint64_t address, unsigned long bits);
// The path, free of links, of a descriptor of its, or of AT_FDCWD. NULL if that cannot be told.
char *proc_path(pid_t pid, int descriptor);
