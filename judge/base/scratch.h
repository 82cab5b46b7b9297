// Private temporary folders. Each is locked while its owner lives, so a later judge can tell one
// that SIGKILL left behind from one in use.
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct scratch {
    char *path; // absolute
    int lock;
    struct scratch *next;
};
#define AUTO_SCRATCH AUTO(scratch_remove)

// Makes a folder in `parent`, or in the system's temporary folder if that is NULL.
struct scratch *scratch_make(const char *parent, struct error *error);
// Where such folders are made. `parent` is as above.
char *scratch_place(const char *parent);
void scratch_remove(struct scratch **scratch);
// Removes this user's abandoned folders from `parent`, which is as in scratch_make.
void scratch_sweep(const char *parent);
// For a process about to end: removes all its folders, and blocks any thread that wants another.
void scratch_remove_all(void);
