// Landlock: which files a process can reach. glibc has no wrappers for these calls.
#pragma once

#include "base/error.h"
#include "base/strings.h"

// 0, with errno, if the kernel has none.
int landlock_abi(void);
// A ruleset that denies all but reading and running `readable`, and making, changing and removing
// plain files in `writable`. Either may be NULL; paths that do not exist are skipped.
int landlock_ruleset(int abi, const struct strings *readable, const char *writable,
                     struct error *error);
// Confines the caller, and proves it by a denial. Safe between vfork and exec.
bool landlock_enter(int ruleset);
