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

const char *diagnostic_symbol(const struct diagnostic *diagnostic) {
    return *diagnostic->undefined ? diagnostic->undefined : diagnostic->duplicate;
}

char *diagnostic_quote(const char *text, int number) {
    const char *start = strchr(text, '\'');
    for (int skipped = 0; start && skipped < 2 * number; skipped++)
        start = strchr(start + 1, '\'');
    return start ? xstrndup(start + 1, strcspn(start + 1, "'")) : xstrdup("");
}

// The words that lead up to a flag, as in "use option '-std=c99'"; or NULL. Without them, "-f" may
// be the student's own expression.
static const char *find_flag_advice(const char *text) {
    for (const char *at = text; *at; at++) {
        if (at > text && isalpha((unsigned char)at[-1]))
            continue;
        for (const char *const *lead = WORDS("use option ", "use ", "using ", "with ", "without ",
                                             "try ", "pass ", "add ", "requires ", "by ");
             *lead; lead++) {
            const char *flag = starts_with(at, *lead) ? at + strlen(*lead) : "";
            flag += *flag == '\'';
            if (*flag == '-' && isalpha((unsigned char)flag[1]))
                return at;
        }
    }
    return NULL;
}

// Cuts the clause that names a flag out of a message. False if nothing of use is left.
static bool cut_flag_advice(const char *text, enum diagnostic_severity severity,
                            struct buffer *out) {
    const char *advice = find_flag_advice(text), *clause = advice;
    if (!advice) {
        buffer_add(out, text);
        return true;
    }
    if (severity == DIAGNOSTIC_NOTE)
        return false;
    const char *only = strstr(text, "only available with");
    while (clause > text && !starts_with(clause, " (") && !starts_with(clause, "; ") &&
           !starts_with(clause, ", "))
        clause--;
    if (only)
        buffer_printf(out, "%.*snot available in this version of the language", (int)(only - text),
                      text);
    else if (clause > text)
        buffer_add_bytes(out, text, clause - text);
    else
        buffer_printf(out, "%.*s%s", (int)(advice - text), text, "with this problem's settings");
    return true;
}

static bool is_about_flags(const char *line) {
    return (starts_with(line, "cc1") && ends_with(line, "warnings being treated as errors")) ||
           starts_with(line, "compilation terminated due to -");
}

// False if the whole line is about flags.
static bool add_without_flags(const struct diagnostic *line, struct buffer *out) {
    const char *text = *line->text ? strstr(line->printed, line->text) : NULL;
    if (!line->severity || !text) {
        const char *advice =
            *line->printed == ' ' ? NULL : strstr(line->printed, "; recompile with -");
        buffer_add_bytes(out, line->printed,
                         advice ? (size_t)(advice - line->printed) : strlen(line->printed));
        return !is_about_flags(line->printed);
    }
    buffer_add_bytes(out, line->printed, text - line->printed);
    bool is_kept = cut_flag_advice(line->text, line->severity, out);
    // Such brackets as those of "[-1]" hold no flag.
    if (*line->option && !isalpha((unsigned char)line->option[1]))
        buffer_add(out, text + strlen(line->text));
    return is_kept;
}

char *without_flag_advice(const char *log) {
    struct buffer kept = {0};
    bool follows_place = false, is_dropping = false;
    for (const char *end; *log; log = end + (*end == '\n')) {
        end = strchrnul(log, '\n');
        AUTO_FREE char *printed = xstrndup(log, end - log);
        AUTO_DIAGNOSTICS struct diagnostics one = {0};
        *PUSH(one.items, one.count) = parse_line(printed, follows_place);
        follows_place = one.items->line;
        size_t length = kept.length;
        // The source that a note quotes goes with it.
        is_dropping = !add_without_flags(one.items, &kept) || (is_dropping && *printed == ' ');
        if (is_dropping)
            buffer_truncate(&kept, length);
        else if (*end)
            buffer_add(&kept, "\n");
    }
    return buffer_take(&kept);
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
