#include "problem/text/scripts.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/files.h"
#include "base/utf8.h"

#define MAX_SMALL_BYTES (16 * KIB)
#define MAX_SCRIPT_BYTES (64 * KIB)
#define MAX_TITLE_BYTES 300
#define BLANKS " \t"

static bool read_text(const char *path, size_t limit, struct buffer *text, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, limit, &bytes, error))
        return false;
    decode_text(bytes.data, bytes.length, text);
    return strlen(buffer_string(text)) == text->length ||
           fail(error, ERROR_INPUT, "%s is not text: it holds a NUL byte", path);
}

static bool read_small_file(const char *path, struct buffer *text, struct error *error) {
    return read_text(path, MAX_SMALL_BYTES, text, error);
}

bool is_blank_file(const char *path) {
    AUTO_BUFFER struct buffer text = {0};
    struct error unread;
    return read_small_file(path, &text, &unread) &&
           strspn(buffer_string(&text), BLANKS "\r\n") == text.length;
}

// An empty line among others counts, but those at the end are an editor's.
static void split_lines(const char *line, struct strings *lines) {
    while (line[strspn(line, "\r\n")]) {
        size_t length = strcspn(line, "\r\n");
        strings_take(lines, xstrndup(line, length));
        line += length + (line[length] == '\r');
        line += *line == '\n';
    }
}

static bool read_arguments(const char *path, struct strings *arguments, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!read_small_file(path, &text, error))
        return false;
    split_lines(buffer_string(&text), arguments);
    return true;
}

// NULL if no argument ends in white space.
static struct strings *trim_arguments(const struct strings *arguments) {
    AUTO_STRINGS struct strings trimmed = {0};
    bool differs = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        size_t length = strlen(argument);
        while (length && isblank((unsigned char)argument[length - 1]))
            length--;
        differs |= argument[length] != '\0';
        strings_take(&trimmed, xstrndup(argument, length));
    }
    if (!differs)
        return NULL;
    size_t count = trimmed.count;
    while (count && !*trimmed.items[count - 1])
        count--;
    struct strings *kept = xcalloc(1, sizeof *kept);
    for (size_t i = 0; i < count; i++)
        strings_add(kept, trimmed.items[i]);
    return kept;
}

static bool read_status(const char *path, int *status, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!read_small_file(path, &text, error))
        return false;
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, buffer_string(&text), " \t\r\n");
    int64_t number;
    if (words.count != 1 || !parse_integer(words.items[0], &number) || number < 0 || number > 255)
        return fail(error, ERROR_INPUT, "%s must hold one exit status, a number from 0 to 255",
                    path);
    *status = (int)number;
    return true;
}

// A program may make no folder, so it is given those that it has to write in.
static void give_written_folders(const struct strings *written, struct strings *given) {
    for (size_t i = 0; i < written->count; i++) {
        const char *path = written->items[i];
        AUTO_FREE char *folder = xstrndup(path, path_name(path) - path);
        bool is_given = !*folder;
        for (size_t j = 0; j < given->count && !is_given; j++)
            is_given = starts_with(given->items[j], folder);
        if (!is_given)
            strings_add(given, folder);
    }
}

// These steer the loader, the allocator, the sanitizers, Python or the judge's own runtime.
static bool is_reserved(const char *name) {
    for (const char *const *pattern =
             WORDS("LD_*", "GLIBC_TUNABLES", "GCONV_PATH", "MALLOC_*_", "MALLOC_ARENA_*",
                   "[AHLMT]SAN_*", "UBSAN_*", "PYTHON*", "__PYVENV*", "JUDGE_*", "__JUDGE*");
         *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

static bool is_quoted(const char *value, size_t length) {
    return length >= 2 && strchr("\"'", *value) && value[length - 1] == *value;
}

// As in a shell, `export` may come first, and quotes around the value are no part of it.
static bool parse_variable(const char *line, struct strings *variables, struct error *error) {
    if (starts_with(line, "export "))
        line += strlen("export") + strspn(line + strlen("export"), BLANKS);
    size_t name_length = 0;
    while (isalnum((unsigned char)line[name_length]) || line[name_length] == '_')
        name_length++;
    if (!name_length || isdigit((unsigned char)*line) || line[name_length] != '=')
        return fail(error, ERROR_INPUT,
                    "expected NAME=VALUE, with only letters, digits and _ before the =");
    AUTO_FREE char *name = xstrndup(line, name_length);
    if (is_reserved(name))
        return fail(error, ERROR_INPUT,
                    "a case may not set %s, since that would change how the judge runs and checks "
                    "programs",
                    name);
    for (size_t i = 0; i < variables->count; i++)
        if (strncmp(variables->items[i], line, name_length + 1) == 0)
            return fail(error, ERROR_INPUT, "%s is set twice", name);
    const char *value = line + name_length + 1;
    size_t length = strlen(value);
    while (length && isblank((unsigned char)value[length - 1]))
        length--;
    size_t quote = is_quoted(value, length);
    strings_take(variables, xformat("%s=%.*s", name, (int)(length - 2 * quote), value + quote));
    return true;
}

bool parse_environment(const char *text, struct strings *variables, struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    split_lines(text, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i] + strspn(lines.items[i], BLANKS);
        if (*line && *line != '#' && !parse_variable(line, variables, error))
            return fail_within(error, "line %zu", i + 1);
    }
    return true;
}

static bool read_environment(const char *path, struct strings *variables, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    return read_small_file(path, &text, error) &&
           (parse_environment(buffer_string(&text), variables, error) ||
            fail_within(error, "%s", path));
}

void spell_arguments(const struct strings *arguments, struct buffer *text) {
    for (size_t i = 0; i < arguments->count; i++)
        buffer_printf(text, "%s\n", arguments->items[i]);
}

void spell_environment(const struct strings *variables, struct buffer *text) {
    for (size_t i = 0; i < variables->count; i++) {
        const char *variable = variables->items[i], *value = strchr(variable, '=') + 1;
        size_t length = strlen(value);
        bool ends_blank = length && isblank((unsigned char)value[length - 1]);
        const char *quote = ends_blank || is_quoted(value, length) ? "'" : "";
        buffer_printf(text, "%.*s%s%s%s\n", (int)(value - variable), variable, quote, value, quote);
    }
}

// Its lines are joined, since a title stands within other lines.
static bool read_title(const char *path, char **title, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!read_small_file(path, &text, error))
        return false;
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, buffer_string(&text), BLANKS "\r\n");
    AUTO_FREE char *joined = join(strings_words(&words), " ");
    AUTO_FREE char *line = utf8_printable(joined, false);
    int length = (int)strnlen(line, MAX_TITLE_BYTES);
    while (utf8_continues(line[length]))
        length--;
    *title = length ? xformat("%.*s%s", length, line, line[length] ? "…" : "") : NULL;
    return true;
}

// To bash a carriage return is a letter. An old editor ends a file with Ctrl-Z.
static bool read_script(const char *path, char **script, struct error *error) {
    AUTO_BUFFER struct buffer text = {0}, plain = {0};
    if (!path)
        return true;
    if (!read_text(path, MAX_SCRIPT_BYTES, &text, error))
        return false;
    if (ends_with(buffer_string(&text), "\032"))
        buffer_truncate(&text, text.length - 1);
    AUTO_FREE char *single = replace_all(buffer_string(&text), "\r\r\n", "\n");
    AUTO_STRINGS struct strings lines = {0};
    split_lines(single, &lines);
    for (size_t i = 0; i < lines.count; i++)
        buffer_printf(&plain, "%s\n", lines.items[i]);
    *script = buffer_take(&plain);
    const char *first = lines.count ? lines.items[0] : "";
    return !starts_with(first, "#!") || strstr(first, "bash") || strstr(first, "/sh") ||
           strstr(first, " sh") ||
           fail(error, ERROR_INPUT,
                "%s is run by bash, and its first line asks for something else; move it to a file "
                "of another name, and call that",
                path);
}

static bool read_scripts(char *const paths[ROLE_COUNT], struct script *script,
                         struct error *error) {
    const char *run = paths[ROLE_SCRIPT];
    const char *helper = paths[ROLE_BEFORE] ? paths[ROLE_BEFORE] : paths[ROLE_AFTER];
    if (!run)
        return !helper || fail(error, ERROR_INPUT,
                               "%s goes with a .run file, and its case has none; add one that "
                               "starts the program, or remove it",
                               helper);
    if (paths[ROLE_ARGUMENTS])
        return fail(error, ERROR_INPUT,
                    "%s would not be read, since %s starts the program; put the arguments there",
                    paths[ROLE_ARGUMENTS], run);
    if (is_blank_file(run))
        return fail(error, ERROR_INPUT, "%s is empty, so any program would pass", run);
    script->path = xstrdup(run);
    return read_script(run, &script->run, error) &&
           read_script(paths[ROLE_BEFORE], &script->pre, error) &&
           read_script(paths[ROLE_AFTER], &script->post, error);
}

bool read_case_files(char *const paths[ROLE_COUNT], struct case_plan *plan, struct error *error) {
    plan->has_given_folder = paths[ROLE_GIVEN];
    plan->has_written_folder = paths[ROLE_WRITTEN];
    if (!read_scripts(paths, &plan->script, error))
        return false;
    if (paths[ROLE_ARGUMENTS] && !read_arguments(paths[ROLE_ARGUMENTS], &plan->arguments, error))
        return false;
    plan->trimmed_arguments = trim_arguments(&plan->arguments);
    if (paths[ROLE_STATUS] && !read_status(paths[ROLE_STATUS], &plan->status, error))
        return false;
    if (paths[ROLE_ENVIRONMENT] &&
        !read_environment(paths[ROLE_ENVIRONMENT], &plan->environment, error))
        return false;
    if (paths[ROLE_TITLE] && !read_title(paths[ROLE_TITLE], &plan->title, error))
        return false;
    if (paths[ROLE_ERRORS])
        case_add_part(plan, CHANNEL_ERRORS, NULL, paths[ROLE_ERRORS]);
    AUTO_STRINGS struct strings given = {0}, written = {0};
    if (paths[ROLE_GIVEN] && !list_given_folder(paths[ROLE_GIVEN], &given, error))
        return false;
    if (paths[ROLE_WRITTEN] && !list_files_below(paths[ROLE_WRITTEN], &written, error))
        return false;
    give_written_folders(&written, &given);
    case_add_files(plan, CHANNEL_GIVEN_FILE, paths[ROLE_GIVEN], &given);
    case_add_files(plan, CHANNEL_WRITTEN_FILE, paths[ROLE_WRITTEN], &written);
    return true;
}

char *own_case_stem(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot && !isdigit((unsigned char)dot[1]) ? xstrndup(path, dot - path) : xstrdup(path);
}

// "input1.txt" goes with both "input1.args" and "1.args", as it does in a folder of tests.
static void find_beside(const char *path, char *paths[ROLE_COUNT]) {
    const char *name = path_name(path);
    AUTO(test_name_free) struct test_name own = test_name_read(name, false);
    AUTO_FREE char *stem = own_case_stem(name);
    AUTO_FREE char *folder = path_parent(path);
    AUTO_STRINGS struct strings names = {0};
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *other = xformat("%.*s%s", (int)(name - path), path, names.items[i]);
        AUTO(test_name_free)
        struct test_name part = test_name_read(names.items[i], is_folder(other));
        if (part.role < ROLE_COUNT && !paths[part.role] &&
            (equal(part.stem, stem) || (own.stem && equal(part.stem, own.stem))))
            paths[part.role] = xstrdup(other);
    }
}

bool read_own_case(const char *given, struct case_plan *plan, char **input, struct strings *beside,
                   struct error *error) {
    AUTO_FREE char *path = xstrdup(given);
    while (strlen(path) > 1 && ends_with(path, "/"))
        path[strlen(path) - 1] = '\0';
    char *found[ROLE_COUNT] = {0}, *used[ROLE_COUNT] = {0};
    find_beside(path, found);
    bool names_other = false;
    static const enum test_role starting[] = {ROLE_ARGUMENTS, ROLE_ENVIRONMENT, ROLE_GIVEN,
                                              ROLE_STATUS,    ROLE_SCRIPT,      ROLE_BEFORE,
                                              ROLE_AFTER};
    for (const enum test_role *role = starting; role < starting + COUNT(starting); role++) {
        used[*role] = found[*role];
        if (used[*role])
            strings_add(beside, used[*role]);
        names_other |= used[*role] && equal(used[*role], path);
    }
    const char *chosen = names_other ? found[ROLE_INPUT] : given;
    *input = chosen && !used[ROLE_SCRIPT] ? xstrdup(chosen) : NULL;
    bool read = read_case_files(used, plan, error);
    for (int role = 0; role < ROLE_COUNT; role++)
        free(found[role]);
    return read;
}
