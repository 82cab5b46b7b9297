// Allocators that cannot return NULL, and variables that release themselves.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(free_indirect)
#define AUTO_CLOSE AUTO(close_indirect)

// Grows `items` by one zeroed element and yields a pointer to it.
#define PUSH(items, count)                                                                         \
    ((items) = grow_by_one((items), (count), sizeof *(items)), &(items)[(count)++])

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
void *xrealloc(void *block, size_t size);
char *xstrdup(const char *string);
char *xstrndup(const char *string, size_t length);
__attribute__((format(printf, 1, 2))) char *xformat(const char *format, ...);

__attribute__((format(printf, 1, 0))) char *xvformat(const char *format, va_list arguments);

void *grow_by_one(void *items, size_t count, size_t size);
void free_indirect(void *pointer_to_block);
void close_indirect(int *descriptor);
