// This is no parser of the shell's language. It looks only for what may be a file's name, and a
// word too many does little harm.
#include "problem/text/scripts.h"

#include <ctype.h>

#define SEPARATORS " \t\r\n;|&<>()`=:,"
// A longer sleep is meant to be cut short.
#define MAX_ONE_SLEEP_SECONDS 30

static bool is_comment(const char *line) {
    return line[strspn(line, " \t")] == '#';
}

// How many bytes stand for what only the shell can know, as in $n, ${n} and {a,b}.
static size_t unknown_length(const char *text) {
    size_t length = *text == '$';
    size_t inner = strcspn(text + length, "} \t\n");
    if (text[length] == '{' && text[length + inner] == '}')
        return length + inner + 1;
    while (length && (isalnum((unsigned char)text[length]) || text[length] == '_'))
        length++;
    return length;
}

static void split_line(const char *line, struct strings *words) {
    AUTO_BUFFER struct buffer plain = {0};
    for (const char *at = line; *at;) {
        size_t unknown = unknown_length(at);
        if (unknown)
            buffer_add(&plain, SHELL_UNKNOWN);
        else if (!strchr("\"'\\", *at))
            buffer_add_bytes(&plain, at, 1);
        at += MAX(unknown, 1);
    }
    strings_split(words, buffer_string(&plain), SEPARATORS);
    // What is in quotes may also be one name with spaces in it.
    for (const char *open = line, *close;
         (open = strpbrk(open, "\"'")) && (close = strchr(open + 1, *open)); open = close + 1)
        strings_take(words, xstrndup(open + 1, close - open - 1));
}

void shell_words(const char *text, struct strings *words) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, text, "\r\n");
    for (size_t i = 0; i < lines.count; i++)
        if (!is_comment(lines.items[i]))
            split_line(lines.items[i], words);
}

double shell_sleep_seconds(const struct strings *words) {
    double total = 0;
    for (size_t i = 1; i < words->count; i++) {
        if (!is_one_of(path_name(words->items[i - 1]), WORDS("sleep", "timeout")))
            continue;
        char *unit;
        double seconds = strtod(words->items[i], &unit);
        if (seconds > 0 && seconds <= MAX_ONE_SLEEP_SECONDS && (!*unit || equal(unit, "s")))
            total += seconds;
    }
    return total;
}

const char *shell_called_name(const char *word) {
    if (!starts_with(word, "./") || !isalnum((unsigned char)word[2]))
        return NULL;
    for (const char *at = word + 2; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_.+-", *at))
            return NULL;
    return word + 2;
}
