#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

char *buffer_extend(struct buffer *buffer, size_t length) {
    size_t needed = buffer->length + length + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = MAX(needed, 2 * buffer->capacity + 32);
        buffer->data = xrealloc(buffer->data, buffer->capacity);
    }
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
    return buffer->data + buffer->length - length;
}

void buffer_truncate(struct buffer *buffer, size_t length) {
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length) {
    char *place = buffer_extend(buffer, length);
    if (length)
        memcpy(place, bytes, length);
}

void buffer_add(struct buffer *buffer, const char *string) {
    buffer_add_bytes(buffer, string, strlen(string));
}

// Several times as fast as printf, which matters for grids of 40,000 numbers.
void buffer_add_integer(struct buffer *buffer, int64_t number) {
    char digits[20], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    buffer_add_bytes(buffer, first, digits + sizeof digits - first);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *printed = xvformat(format, arguments);
    va_end(arguments);
    buffer_add(buffer, printed);
    free(printed);
}

const char *buffer_string(const struct buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

char *buffer_take(struct buffer *buffer) {
    char *string = buffer->data ? buffer->data : xstrdup("");
    *buffer = (struct buffer){0};
    return string;
}

void buffer_add_commented(struct buffer *buffer, const char *mark, const char *text) {
    while (*text) {
        int length = (int)strcspn(text, "\n");
        buffer_printf(buffer, "%s%s%.*s\n", mark, length ? " " : "", length, text);
        text += length + (text[length] == '\n');
    }
}
