#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"

static void *checked(void *block) {
    if (!block) {
        fputs("judge: out of memory\n", stderr);
        _exit(STATUS_JUDGE_FAILED);
    }
    return block;
}

void *xmalloc(size_t size) {
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *xrealloc(void *block, size_t size) {
    return checked(realloc(block, size ? size : 1));
}

char *xstrdup(const char *string) {
    return checked(strdup(string));
}

char *xstrndup(const char *string, size_t length) {
    return checked(strndup(string, length));
}

char *xvformat(const char *format, va_list arguments) {
    char *string;
    return checked(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *xformat(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = xvformat(format, arguments);
    va_end(arguments);
    return string;
}

// The capacity is implied by the count: it doubles at each power of two.
void *grow_by_one(void *items, size_t count, size_t size) {
    if ((count & (count - 1)) == 0)
        items = xrealloc(items, (count ? 2 * count : 1) * size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void free_indirect(void *pointer_to_block) {
    free(*(void **)pointer_to_block);
}

void close_indirect(int *descriptor) {
    int saved = errno;
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    errno = saved;
}
