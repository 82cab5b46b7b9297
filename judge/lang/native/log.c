#include "lang/native/log.h"

#include "lang/native/toolchain.h"

#define SHOWN_LIMIT (8 * KIB)
enum {
    LINE_LIMIT = 400
};

static bool is_include_trail(const char *line) {
    return starts_with(line, "In file included from ") ||
           starts_with(line + strspn(line, " "), "from ");
}

// Quoted source is indented by gcc, and has no location from clang.
static bool starts_message(const char *line) {
    size_t name = strcspn(line, ": ");
    return name > 0 && line[name] == ':' && memchr(line, '.', name);
}

static bool reports_error(const char *line) {
    return line[0] != ' ' && (strstr(line, ": error: ") || strstr(line, "fatal error: ") ||
                              strstr(line, ": Error: ") || strstr(line, "compiler error: "));
}

size_t log_error_count(const char *log) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    size_t errors = 0;
    for (size_t i = 0; i < lines.count; i++)
        errors += reports_error(lines.items[i]);
    return errors;
}

// A note belongs to the message before it. Beside errors, warnings would only crowd them out.
static bool hides(const char *message, bool hiding, bool has_errors) {
    if (starts_with(message, UNIT_FILE ":") || starts_with(message, TAIL_FILE ":") ||
        strstr(message, PRELUDE_HEADER))
        return true;
    if (strstr(message, ": note: "))
        return hiding;
    return has_errors && !reports_error(message) &&
           (strstr(message, ": warning: ") || strstr(message, ": In function"));
}

char *log_for_student(const char *log, const char *file_name) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    struct buffer shown = {0};
    bool hiding = false, has_errors = log_error_count(log);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *unlinked = strstr(line, "undefined reference to ");
        if (starts_message(line))
            hiding = hides(line, hiding, has_errors);
        if (shown.length > SHOWN_LIMIT) {
            buffer_add(&shown, "[the rest of the log is cut: it is over the limit of 8 KiB]\n");
            break;
        }
        if (unlinked) {
            buffer_printf(&shown, "%s: error: %.*s\n", file_name, LINE_LIMIT, unlinked);
        } else if (starts_with(line, UNIT_FILE ":") && strstr(line, " error: ")) {
            // The compiler ran off the end of the student's text.
            buffer_printf(&shown, "%s:%.*s\n", file_name, LINE_LIMIT, strstr(line, " error: "));
        } else if (!hiding && !is_include_trail(line) &&
                   !strstr(line, OBJECT_FILE ": in function")) {
            AUTO_FREE char *bare = replace_all(line, "./" SOURCE_FILE, SOURCE_FILE);
            AUTO_FREE char *plain = replace_all(bare, IGNORED_MAIN, "main");
            AUTO_FREE char *own = replace_all(plain, ASSEMBLY_FILE, SOURCE_FILE);
            AUTO_FREE char *named = replace_all(own, SOURCE_FILE, file_name);
            buffer_printf(&shown, "%.*s\n", LINE_LIMIT, named);
        }
    }
    return buffer_take(&shown);
}

char *log_first_error(const char *log) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (reports_error(lines.items[i]))
            return xstrdup(lines.items[i]);
    return xstrdup(lines.count ? lines.items[lines.count - 1] : "");
}
