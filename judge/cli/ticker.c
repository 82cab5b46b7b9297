#include "cli/ticker.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

void ticker_show(const char *what, size_t done, size_t total) {
    if (!isatty(STDERR_FILENO))
        return;
    if (total)
        fprintf(stderr, ERASE_LINE "%s: %zu of %zu", what, done, total);
    else
        fprintf(stderr, ERASE_LINE "%s: %zu", what, done);
}

void ticker_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
}
