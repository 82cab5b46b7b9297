#include "cli/ticker.h"

#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"

void ticker_write(const char *line) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s", line);
}

void ticker_show(const char *what, size_t done, size_t total) {
    AUTO_FREE char *line =
        total ? xformat("%s: %zu of %zu", what, done, total) : xformat("%s: %zu", what, done);
    ticker_write(line);
}

void ticker_clear(void) {
    ticker_write("");
}
