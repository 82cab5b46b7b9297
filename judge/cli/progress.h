// What `grade` and `merge` show while they work and when they end.
#pragma once

#include "cli/command.h"

// Starts as {0}.
struct progress {
    double started_ms, drawn_ms;
};

// A progress_callback, which draws a bar if standard error is a terminal.
void progress_show(size_t done, size_t total, void *progress);
// Prints the summary, or the error if that is NULL, and returns the exit status.
enum status conclude(const json_t *summary, bool as_text, const struct error *error);
