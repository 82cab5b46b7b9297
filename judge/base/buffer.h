// Growable bytes.
#pragma once

#include "base/memory.h"

// Starts as {0}. May hold any bytes; a NUL always follows them.
struct buffer {
    char *data;
    size_t length, capacity;
};
#define AUTO_BUFFER AUTO(buffer_free)

void buffer_free(struct buffer *buffer);
// Adds `length` bytes that the caller fills in, and returns where they start.
char *buffer_extend(struct buffer *buffer, size_t length);
// Appends each line of the text behind the mark and a space.
void buffer_add_commented(struct buffer *buffer, const char *mark, const char *text);
void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *string);
void buffer_add_integer(struct buffer *buffer, int64_t number);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
                                                         ...);
// Never NULL.
const char *buffer_string(const struct buffer *buffer);
// Hands the string to the caller and leaves the buffer empty.
char *buffer_take(struct buffer *buffer);
