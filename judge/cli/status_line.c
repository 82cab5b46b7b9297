#include "cli/status_line.h"

#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"

void status_line_write(const char *line) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s", line);
}

void status_line_show(const char *what, size_t done, size_t total) {
    AUTO_FREE char *line =
        total ? xformat("%s: %zu of %zu", what, done, total) : xformat("%s: %zu", what, done);
    status_line_write(line);
}

void status_line_clear(void) {
    status_line_write("");
}
