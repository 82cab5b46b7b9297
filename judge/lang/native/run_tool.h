// Runs one of the toolchain's programs through the sandbox and collects what it prints.
#pragma once

#include "sandbox/sandbox.h"

// Supplies the job's streams. Appends a bounded part of both outputs to `log`.
bool tool_run(struct job job, struct buffer *log, struct outcome *outcome, struct error *error);
// Runs a program unconfined in `folder`, on the judge's own text only, and fails if it does.
// `log` may be NULL.
bool tool_run_trusted(const char *program, const char *const arguments[], const char *folder,
                      struct buffer *log, struct error *error);
