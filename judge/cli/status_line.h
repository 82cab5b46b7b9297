// One line on standard error that is written over as work goes on, if that is a terminal.
#pragma once

#include <stddef.h>

// A progress_report.
void status_line_show(const char *what, size_t done, size_t total);
void status_line_clear(void);
