// Runs one of the toolchain's programs through the sandbox and collects what it prints.
#pragma once

#include "sandbox/sandbox.h"

#define TOOL_LOG_LIMIT (128 * KIB)

// What a tool gets of the judge's environment: a compiler from `module load` needs its libraries.
const struct strings *tool_environment(void);
// Supplies the job's streams and environment. Appends about `log_limit` bytes of both outputs, at
// most, to `log`.
bool tool_capture(struct job job, size_t log_limit, struct buffer *log, struct outcome *outcome,
                  struct error *error);
// Adds the shared libraries that these programs load, unless they are in the list.
void list_shared_libraries(const char *const programs[], const char *folder,
                           struct strings *libraries);
// Runs a program unconfined in `folder`, on the judge's own text only, and fails if it does.
// `log` may be NULL.
bool tool_run_trusted(const char *program, const char *const arguments[], const char *folder,
                      struct buffer *log, struct error *error);
