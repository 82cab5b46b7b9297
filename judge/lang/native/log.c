#include "lang/native/native.h"

#include "lang/native/build_files.h"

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

static bool is_judges(const char *message) {
    if (starts_with(message, "./"))
        message += 2;
    return starts_with(message, UNIT_FILE ":") || starts_with(message, TAIL_FILE ":");
}

static const char *link_complaint(const char *line) {
    const char *undefined = strstr(line, "undefined reference to ");
    return undefined ? undefined : strstr(line, "multiple definition of ");
}

// A note belongs to the message before it. Beside errors, warnings would only crowd them out.
static bool hides(const char *message, bool hiding, bool has_errors) {
    if (is_judges(message) || strstr(message, PRELUDE_HEADER))
        return true;
    if (strstr(message, ": note: "))
        return hiding;
    return has_errors && !reports_error(message) &&
           (strstr(message, ": warning: ") || strstr(message, ": In function"));
}

// The real name of the file whose object the linker names first in `text`; NULL if it names none.
static const char *object_owner(const char *text, const struct fileset *files) {
    const char *start = strstr(text, RENAMED_PREFIX), *end = start ? strstr(start, ".o:") : NULL;
    if (!end)
        return NULL;
    start += strlen(RENAMED_PREFIX);
    AUTO_FREE char *build_name = xstrndup(start, end - start);
    const struct fileset_member *member = fileset_find(files, build_name);
    return member ? member->file->name : NULL;
}

static void add_link_error(struct buffer *shown, const char *complaint, const char *file_name,
                           const struct fileset *files) {
    AUTO_FREE char *clause = xstrndup(complaint, MIN(strcspn(complaint, ";"), LINE_LIMIT));
    AUTO_FREE char *plain = replace_all(clause, "`" SYMBOL_PREFIX, "`");
    const char *first = object_owner(complaint, files);
    buffer_printf(shown, "%s: error: %s", file_name, plain);
    if (first)
        buffer_printf(shown, "; it is defined in %s too", first);
    buffer_add(shown, "\n");
}

// The file that a message starts with, if any; `rest` is set to what follows its name.
static const struct fileset_member *member_named_in(const char *line, const struct fileset *files,
                                                    const char **rest) {
    const char *start = starts_with(line, "./") ? line + 2 : line;
    *rest = strchrnul(start, ':');
    AUTO_FREE char *build_name = xstrndup(start, *rest - start);
    return fileset_find(files, build_name);
}

static void add_with_real_name(struct buffer *shown, const char *line, const struct fileset *files,
                               const char *unit_name) {
    const char *rest;
    const struct fileset_member *member = member_named_in(line, files, &rest);
    if (member || starts_with(line, ASSEMBLY_FILE ":")) {
        buffer_add(shown, member ? member->file->name : unit_name);
        line = rest;
    }
    AUTO_FREE char *plain = replace_all(line, IGNORED_MAIN, "main");
    buffer_printf(shown, "%.*s\n", LINE_LIMIT, plain);
}

char *log_for_student(const char *log, const struct fileset *files, const char *unit_name) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    struct buffer shown = {0};
    bool hiding = false, has_errors = log_error_count(log);
    const char *linked_name = unit_name;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *complaint = link_complaint(line);
        if (starts_message(line))
            hiding = hides(line, hiding, has_errors);
        if (shown.length > SHOWN_LIMIT) {
            buffer_add(&shown, "[the rest of the log is cut: it is over the limit of 8 KiB]\n");
            break;
        }
        AUTO_FREE char *place =
            xstrndup(line, complaint ? (size_t)(complaint - line) : strlen(line));
        const char *owner = object_owner(place, files);
        if (owner)
            linked_name = owner;
        if (complaint) {
            add_link_error(&shown, complaint, linked_name, files);
        } else if (is_judges(line) && strstr(line, " error: ")) {
            // The compiler ran off the end of the student's text.
            buffer_printf(&shown, "%s:%.*s\n", unit_name, LINE_LIMIT, strstr(line, " error: "));
        } else if (!hiding && !is_include_trail(line) &&
                   !(owner && strstr(line, ": in function"))) {
            add_with_real_name(&shown, line, files, unit_name);
        }
    }
    return buffer_take(&shown);
}

void log_list_complaints(const char *log, const struct fileset *files, struct strings *complaints) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *rest;
        const struct fileset_member *member = member_named_in(line, files, &rest);
        if (!member || member->is_provided || !(strstr(line, ": warning: ") || reports_error(line)))
            continue;
        AUTO_FREE char *complaint = xformat("%s%.*s", member->file->name, LINE_LIMIT, rest);
        if (!strings_contain(complaints, complaint))
            strings_add(complaints, complaint);
    }
}

bool log_blames_only_teacher(const char *log, const struct fileset *files) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    bool is_about_error = false, blames_teacher = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *rest;
        is_about_error = reports_error(line) || (is_about_error && !strstr(line, ": warning: "));
        if (!is_about_error || line[0] == ' ' || !(reports_error(line) || strstr(line, ": note: ")))
            continue;
        const struct fileset_member *member = member_named_in(line, files, &rest);
        if (member && !member->is_provided)
            return false;
        blames_teacher |= reports_error(line) && (member || starts_with(line, PROVIDED_FOLDER));
    }
    return blames_teacher;
}

char *log_first_error(const char *log) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, log, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (reports_error(lines.items[i]))
            return xstrdup(lines.items[i]);
    return xstrdup(lines.count ? lines.items[lines.count - 1] : "");
}
