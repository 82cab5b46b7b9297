#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void text_free(struct text *text) {
    free(text->data);
    *text = (struct text){0};
}

char *text_extend(struct text *text, size_t length) {
    size_t needed = text->length + length + 1;
    if (!text->data || needed > text->capacity) {
        text->capacity = MAX(needed, 2 * text->capacity + 32);
        text->data = xrealloc(text->data, text->capacity);
    }
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void text_truncate(struct text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

void text_add_bytes(struct text *text, const void *bytes, size_t length) {
    char *place = text_extend(text, length);
    if (length)
        memcpy(place, bytes, length);
}

void text_add(struct text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

// Several times as fast as printf, which matters for grids of 40,000 numbers.
void text_add_integer(struct text *text, int64_t number) {
    char digits[20], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    text_add_bytes(text, first, digits + sizeof digits - first);
}

void text_printf(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *printed = xvformat(format, arguments);
    va_end(arguments);
    text_add(text, printed);
    free(printed);
}

const char *text_string(const struct text *text) {
    return text->data ? text->data : "";
}

char *text_take(struct text *text) {
    char *string = text->data ? text->data : xstrdup("");
    *text = (struct text){0};
    return string;
}

void strings_free(struct strings *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

void strings_take(struct strings *list, char *string) {
    list->items = xrealloc(list->items, (list->count + 2) * sizeof *list->items);
    list->items[list->count++] = string;
    list->items[list->count] = NULL;
}

void strings_add(struct strings *list, const char *string) {
    strings_take(list, xstrdup(string));
}

void strings_add_all(struct strings *list, const struct strings *more) {
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

void strings_split(struct strings *list, const char *string, const char *separators) {
    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        strings_take(list, xstrndup(string, length));
        string += length;
    }
}

bool strings_contain(const struct strings *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (equal(list->items[i], string))
            return true;
    return false;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && equal(string + length - tail, suffix);
}

bool is_listed(const char *word, const char *words) {
    for (size_t wanted = strlen(word), length; *(words += strspn(words, " ")); words += length) {
        length = strcspn(words, " ");
        if (length == wanted && starts_with(words, word))
            return true;
    }
    return false;
}

char *replace_all(const char *string, const char *old, const char *replacement) {
    struct text result = {0};
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
        text_add_bytes(&result, string, found - string);
        text_add(&result, replacement);
    }
    text_add(&result, string);
    return text_take(&result);
}

bool parse_integer(const char *string, int64_t *number) {
    if (!isdigit((unsigned char)string[*string == '-']))
        return false;
    char *end;
    errno = 0;
    *number = strtoll(string, &end, 10);
    return errno == 0 && *end == '\0';
}

bool nearly_equal(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), distance[64];
    if (MAX(a_length, b_length) >= COUNT(distance))
        return false;
    for (size_t j = 0; j <= b_length; j++)
        distance[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = distance[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t swap = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = distance[j + 1];
            distance[j + 1] = MIN(swap, 1 + MIN(distance[j], diagonal));
        }
    }
    return distance[b_length] <= 1 + MAX(a_length, b_length) / 4;
}
