#include "lang/native/native.h"

#include <fnmatch.h>

#include "lang/libraries.h"
#include "lang/native/toolchain.h"

#define SHOWN_LIMIT (8 * KIB)
enum {
    LINE_LIMIT = 400
};

static bool is_include_trail(const char *line) {
    return starts_with(line, "In file included from ") ||
           starts_with(line + strspn(line, " "), "from ");
}

static bool is_judges(const struct diagnostic *diagnostic) {
    return is_one_of(diagnostic->file, WORDS(UNIT_FILE, TAIL_FILE));
}

// A note belongs to the message before it, and so does quoted source, which names no file. Beside
// errors, warnings would only crowd them out.
static bool hides(const struct diagnostic *diagnostic, bool hiding, bool has_errors) {
    if (!strchr(diagnostic->file, '.'))
        return hiding;
    if (is_judges(diagnostic) || strstr(diagnostic->printed, PRELUDE_HEADER))
        return true;
    if (diagnostic->severity == DIAGNOSTIC_NOTE)
        return hiding;
    bool is_heading = !diagnostic->severity && strstr(diagnostic->printed, ": In function");
    return has_errors && (diagnostic->severity == DIAGNOSTIC_WARNING || is_heading);
}

// The real name of the file whose object the linker names first in `text`; NULL if it names none.
static char *object_owner(const char *text, const struct fileset *files) {
    const char *start = strstr(text, RENAMED_PREFIX), *end = start ? strpbrk(start, ":(") : NULL;
    if (!end)
        return NULL;
    start += strlen(RENAMED_PREFIX);
    start += starts_with(start, MEMBERS_PREFIX) ? strlen(MEMBERS_PREFIX) : 0;
    AUTO_FREE char *build_name = xstrndup(start, MAX(end - start - (ptrdiff_t)strlen(".o"), 0));
    const struct fileset_member *member = fileset_find(files, build_name);
    return member                       ? xstrdup(member->file->name)
           : is_binary_name(build_name) ? xstrdup(build_name)
                                        : NULL;
}

// Adds a line that starts with the file's name, and takes over `rest`.
static void show(struct diagnostics *shown, const char *file, char *rest) {
    AUTO_FREE char *line = xformat("%s%.*s", file, LINE_LIMIT, rest);
    diagnostics_parse(shown, line);
    free(rest);
    // A real name may look like a part of a message.
    if (*file) {
        free(shown->items[shown->count - 1].file);
        shown->items[shown->count - 1].file = xstrdup(file);
    }
}

static char *spell_link_error(const struct diagnostic *complaint, const struct fileset *files) {
    AUTO_FREE char *clause = xstrndup(complaint->text, strcspn(complaint->text, ";"));
    AUTO_FREE char *plain = replace_all(clause, "`" SYMBOL_PREFIX, "`");
    AUTO_FREE char *first = object_owner(complaint->text, files);
    return first ? xformat(": error: %s; it is defined in %s too", plain, first)
                 : xformat(": error: %s", plain);
}

static void show_with_real_name(struct diagnostics *shown, const struct diagnostic *diagnostic,
                                const struct fileset *files, const char *unit_name) {
    const struct fileset_member *member = fileset_find(files, diagnostic->file);
    const char *name = member ? member->file->name : unit_name, *rest = diagnostic->printed;
    if (member || equal(diagnostic->file, ASSEMBLY_FILE))
        rest = strchrnul(rest, ':');
    else
        name = "";
    show(shown, name, replace_all(rest, IGNORED_MAIN, "main"));
}

void log_for_student(const struct diagnostics *log, const struct fileset *files,
                     const char *unit_name, struct diagnostics *shown) {
    bool hiding = false, has_errors = diagnostics_count_errors(log);
    AUTO_FREE char *linked_name = xstrdup(unit_name);
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *diagnostic = &log->items[i];
        const char *line = diagnostic->printed;
        hiding = hides(diagnostic, hiding, has_errors);
        AUTO_FREE char *place = xstrndup(line, strlen(line) - strlen(diagnostic->text));
        char *owner = object_owner(place, files);
        if (owner) {
            free(linked_name);
            linked_name = owner;
        }
        if (*diagnostic_symbol(diagnostic)) {
            show(shown, linked_name, spell_link_error(diagnostic, files));
        } else if (is_judges(diagnostic) && diagnostic->severity >= DIAGNOSTIC_ERROR) {
            // The compiler ran off the end of the student's text.
            show(shown, unit_name, xformat(": error: %s", diagnostic->text));
        } else if (!hiding && !is_include_trail(line) &&
                   !(owner && strstr(line, ": in function"))) {
            show_with_real_name(shown, diagnostic, files, unit_name);
        }
    }
}

char *log_text(const struct diagnostics *shown) {
    struct buffer text = {0};
    size_t next = 0;
    while (next < shown->count && text.length <= SHOWN_LIMIT)
        buffer_printf(&text, "%s\n", shown->items[next++].printed);
    if (next < shown->count)
        buffer_add(&text, "[the rest of the log is cut: it is over the limit of 8 KiB]\n");
    return buffer_take(&text);
}

const struct source *log_students_file(const struct diagnostic *diagnostic,
                                       const struct fileset *files) {
    const struct fileset_member *member = fileset_find(files, diagnostic->file);
    return member && !member->is_provided ? member->file : NULL;
}

void log_list_complaints(const struct diagnostics *log, const struct fileset *files,
                         struct strings *complaints) {
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *diagnostic = &log->items[i];
        const struct source *file = log_students_file(diagnostic, files);
        if (!file || diagnostic->severity < DIAGNOSTIC_WARNING)
            continue;
        AUTO_FREE char *said = without_flag_advice(diagnostic->printed);
        AUTO_FREE char *complaint = xformat("%s%.*s", file->name, LINE_LIMIT, strchrnul(said, ':'));
        if (!strings_contain(complaints, complaint))
            strings_add(complaints, complaint);
    }
}

bool log_blames_only_teacher(const struct diagnostics *log, const struct fileset *files) {
    for (size_t i = 0; i < files->count; i++)
        if (!files->members[i].is_provided && source_renames_itself(files->members[i].file))
            return false;
    bool is_about_error = false, blames_teacher = false;
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *diagnostic = &log->items[i];
        bool is_error = diagnostic->severity >= DIAGNOSTIC_ERROR;
        // An installed archive may need another library, which the problem must then list.
        if (recipe_has_libraries(files->recipe) && !diagnostic->severity &&
            fnmatch("*: /*.a(*): in function*", diagnostic->printed, 0) == 0 &&
            diagnostics_miss(log, NULL))
            return true;
        if (diagnostic->severity > DIAGNOSTIC_NOTE)
            is_about_error = is_error;
        if (!is_about_error || !diagnostic->severity)
            continue;
        if (log_students_file(diagnostic, files))
            return false;
        blames_teacher |= is_error && (fileset_find(files, diagnostic->file) ||
                                       starts_with(diagnostic->file, PROVIDED_FOLDER));
    }
    return blames_teacher;
}
