// Runs one of the toolchain's programs through the sandbox and collects what it prints.
#pragma once

#include "sandbox/sandbox.h"

// Takes the job's streams upon itself. Appends a bounded part of both outputs to `log`.
bool tool_run(struct job job, struct buffer *log, struct outcome *outcome, struct error *error);
// Runs a command unconfined in `folder`, on the judge's own text only, and fails if it does.
// `log` may be NULL.
bool tool_run_trusted_command(const struct strings *command, const char *folder, struct buffer *log,
                              struct error *error);
// The same, with arguments that are separated by spaces.
bool tool_run_trusted(const char *program, const char *arguments, const char *folder,
                      struct buffer *log, struct error *error);
