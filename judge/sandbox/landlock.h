// Landlock: which files a process can reach. glibc has no wrappers for these calls.
#pragma once

#include "sandbox/sandbox.h"

// 0, with errno, if the kernel has none.
int landlock_abi(void);
// A ruleset that denies all but reading and running the job's `readable`, and making, changing and
// removing plain files in its `folder`. Paths that do not exist are skipped. -1 on failure.
int landlock_ruleset(int abi, const struct job *job, struct error *error);
// Confines the caller, and proves it by a denial. Safe between vfork and exec.
bool landlock_enter(int ruleset);
