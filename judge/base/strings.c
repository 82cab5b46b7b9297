#include "base/strings.h"

#include <ctype.h>
#include <errno.h>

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

void strings_add_words(struct strings *list, const char *const words[]) {
    for (; *words; words++)
        strings_add(list, *words);
}

const char *const *strings_words(const struct strings *list) {
    static const char *const none[] = {NULL};
    return list->items ? (const char *const *)list->items : none;
}

bool strings_contain(const struct strings *list, const char *string) {
    return is_one_of(string, strings_words(list));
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

bool is_one_of(const char *word, const char *const words[]) {
    for (; *words; words++)
        if (equal(*words, word))
            return true;
    return false;
}

char *join(const char *const words[], const char *separator) {
    struct buffer joined = {0};
    for (size_t i = 0; words[i]; i++)
        buffer_printf(&joined, "%s%s", i ? separator : "", words[i]);
    return buffer_take(&joined);
}

char *replace_all(const char *string, const char *old, const char *replacement) {
    struct buffer result = {0};
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
        buffer_add_bytes(&result, string, found - string);
        buffer_add(&result, replacement);
    }
    buffer_add(&result, string);
    return buffer_take(&result);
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
