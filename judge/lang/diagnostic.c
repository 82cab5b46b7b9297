#include "lang/diagnostic.h"

#include <ctype.h>

static const struct label {
    const char *spelling;
    enum diagnostic_severity severity;
} labels[] = {
    {"note: ", DIAGNOSTIC_NOTE},         {"warning: ", DIAGNOSTIC_WARNING},
    {"error: ", DIAGNOSTIC_ERROR},       {"Error: ", DIAGNOSTIC_ERROR},
    {"fatal error: ", DIAGNOSTIC_FATAL}, {"internal compiler error: ", DIAGNOSTIC_FATAL},
};

// The first label counts, since the text after it may quote another. clang gives no place for a
// fault in its flags, or for its last words.
static const char *find_label(const char *line, bool may_be_source, const struct label **found) {
    bool has_no_place =
        starts_with(line, "fatal error: ") || (!may_be_source && starts_with(line, "error: "));
    const char *at = has_no_place ? line : strstr(line, ": ");
    for (; at; at = strstr(at + 1, ": ")) {
        const char *start = *at == ':' ? at + 2 : at;
        for (*found = labels; *found < labels + COUNT(labels); ++*found)
            if (starts_with(start, (*found)->spelling))
                return at;
    }
    return NULL;
}

// The place is "FILE:LINE:COLUMN" or "FILE:(SECTION)". A name may hold a colon, so the numbers are
// read from the right.
static void read_place(const char *start, const char *end, struct diagnostic *diagnostic) {
    const char *section = memmem(start, end - start, ":(", 2);
    if (section)
        end = section;
    for (int numbers = 0; numbers < 2; numbers++) {
        const char *digits = end;
        while (digits > start && isdigit((unsigned char)digits[-1]))
            digits--;
        if (digits == end || digits == start || digits[-1] != ':')
            break;
        diagnostic->column = diagnostic->line;
        diagnostic->line = (int)MIN(strtol(digits, NULL, 10), INT32_MAX);
        end = digits - 1;
    }
    diagnostic->file = xstrndup(start, end - start);
}

static void read_text(const char *text, struct diagnostic *diagnostic) {
    const char *end = strchr(text, '\0'), *bracket = strrchr(text, '[');
    bool has_option = bracket && starts_with(bracket, "[-") && end[-1] == ']';
    diagnostic->option = has_option ? xstrndup(bracket + 1, end - bracket - 2) : xstrdup("");
    if (has_option)
        end = bracket - (bracket > text);
    diagnostic->text = xstrndup(text, end - text);
}

static char *symbol_after(const char *text, const char *complaint) {
    const char *symbol = starts_with(text, complaint) ? text + strlen(complaint) : "";
    return xstrndup(symbol, strcspn(symbol, "'"));
}

static const char *find_link_complaint(const char *line) {
    const char *found = strstr(line, ": undefined reference to `");
    if (!found)
        found = strstr(line, ": multiple definition of `");
    if (!found)
        found = strstr(line, ": cannot find ");
    return found ? found + 2 : NULL;
}

// gcc indents the source that it quotes. clang may not, but quotes only after a line with a place.
static struct diagnostic parse_line(const char *line, bool may_be_source) {
    struct diagnostic diagnostic = {.printed = xstrdup(line)};
    const char *start = starts_with(line, "./") ? line + 2 : line;
    const struct label *label = NULL;
    const char *place_end = *line == ' ' ? NULL : find_label(start, may_be_source, &label);
    const char *text = *line == ' ' ? NULL : find_link_complaint(start);
    if (place_end) {
        diagnostic.severity = label->severity;
        text = strstr(place_end, label->spelling) + strlen(label->spelling);
    } else {
        place_end = start + strcspn(start, ": ");
        place_end = *place_end == ':' ? place_end : start;
    }
    read_place(start, place_end, &diagnostic);
    read_text(text ? text : "", &diagnostic);
    diagnostic.undefined = symbol_after(diagnostic.text, "undefined reference to `");
    diagnostic.duplicate = symbol_after(diagnostic.text, "multiple definition of `");
    return diagnostic;
}

void diagnostics_parse(struct diagnostics *diagnostics, const char *log) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        bool follows_place = diagnostics->count && diagnostics->items[diagnostics->count - 1].line;
        *PUSH(diagnostics->items, diagnostics->count) = parse_line(lines.items[i], follows_place);
    }
}

size_t diagnostics_count_errors(const struct diagnostics *diagnostics) {
    size_t errors = 0;
    for (size_t i = 0; i < diagnostics->count; i++)
        errors += diagnostics->items[i].severity >= DIAGNOSTIC_ERROR;
    return errors;
}

const struct diagnostic *diagnostics_first_error(const struct diagnostics *diagnostics) {
    static const struct diagnostic none = {
        .printed = "", .file = "", .text = "", .option = "", .undefined = "", .duplicate = ""};
    for (size_t i = 0; i < diagnostics->count; i++)
        if (diagnostics->items[i].severity >= DIAGNOSTIC_ERROR || i + 1 == diagnostics->count)
            return &diagnostics->items[i];
    return &none;
}

bool diagnostics_miss(const struct diagnostics *diagnostics, const char *symbol) {
    for (size_t i = 0; i < diagnostics->count; i++) {
        const char *missed = diagnostics->items[i].undefined;
        AUTO_FREE char *name = xstrndup(missed, strcspn(missed, "(["));
        if (*missed && (!symbol || equal(name, symbol)))
            return true;
    }
    return false;
}

void diagnostics_truncate(struct diagnostics *diagnostics, size_t count) {
    while (diagnostics->count > count) {
        const struct diagnostic *last = &diagnostics->items[--diagnostics->count];
        free(last->printed);
        free(last->file);
        free(last->text);
        free(last->option);
        free(last->undefined);
        free(last->duplicate);
    }
}

void diagnostics_free(struct diagnostics *diagnostics) {
    diagnostics_truncate(diagnostics, 0);
    free(diagnostics->items);
    *diagnostics = (struct diagnostics){0};
}
