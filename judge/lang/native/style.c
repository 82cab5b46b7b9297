// Asks clang-format what it would change in the student's files, and diff to show that. Both run
// confined, in a folder that holds nothing but the teacher's config and those files.
#include "lang/inspect.h"

#include <pthread.h>

#include "base/files.h"
#include "base/utf8.h"
#include "lang/native/native.h"

#define FORMATTED_LIMIT (16 * MIB)
#define MAX_DIFF_LINES 80
#define MAX_DIFF_COLUMNS 200
#define CONFIG_FILE ".clang-format"
#define FORMATTED_FILE "__formatted"
#define TRIAL_FILE "__trial.c"
// A comment that has the first turns the tool off. The second is as wide, and means nothing to it.
#define SWITCH "clang-format o"
#define DEAD_SWITCH "clang-formaT o"

static struct {
    char *formatter, *differ; // NULL if it is not installed
    struct strings readable;
} tools;

static void find_tools(void) {
    tools.formatter = find_program("clang-format");
    tools.differ = find_program("diff");
    if (!tools.formatter || !tools.differ)
        return;
    strings_add_words(&tools.readable, WORDS(tools.formatter, tools.differ, "/etc/ld.so.cache"));
    list_shared_libraries(WORDS(tools.formatter, tools.differ), "/", &tools.readable);
}

static bool require_tools(struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_tools);
    return (tools.formatter && tools.differ) ||
           fail(error, ERROR_MISSING, "the rule style needs %s; install the package %s",
                tools.formatter ? "diff" : "clang-format",
                tools.formatter ? "diffutils" : "clang-format");
}

// `status` is -1 if the tool did not exit.
static bool run_in(const char *folder, const char *const words[], struct buffer *printed,
                   int *status, struct error *error) {
    AUTO_STRINGS struct strings command = {0};
    strings_add_words(&command, words);
    struct job job = {.profile = PROFILE_TOOL,
                      .arguments = &command,
                      .folder = folder,
                      .readable = &tools.readable,
                      .limits = languages[LANGUAGE_CPP].compiler_limits};
    job.limits.output_bytes = FORMATTED_LIMIT;
    struct outcome outcome;
    if (!tool_capture(job, FORMATTED_LIMIT, printed, &outcome, error))
        return false;
    *status = outcome.ending == ENDED_EXIT ? outcome.code : -1;
    return true;
}

static bool put_file(const char *folder, const char *name, const char *text, struct error *error) {
    return write_in(folder, name, text, error) || fail_as(error, ERROR_HOST);
}

// A failure on an empty function is not the student's.
static bool try_config(const char *folder, struct error *error) {
    AUTO_BUFFER struct buffer printed = {0};
    int status;
    if (!put_file(folder, TRIAL_FILE, "void f(void) {}\n", error) ||
        !run_in(folder, WORDS(tools.formatter, "--style=file", TRIAL_FILE), &printed, &status,
                error))
        return false;
    AUTO_FREE char *inside = xformat("%s/", folder);
    AUTO_FREE char *said = replace_all(buffer_string(&printed), inside, "");
    said[strcspn(said, "\n")] = '\0';
    if (status == 1)
        return fail(error, ERROR_INPUT, "clang-format refuses the config of the rule style: %s",
                    said);
    return status == 0 || fail(error, ERROR_HOST, "clang-format does not run: %s", said);
}

static size_t count_lines(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

static void add_to_diff(const char *printed, struct buffer *diff) {
    AUTO_FREE char *text = replace_all(printed, DEAD_SWITCH, SWITCH);
    size_t count = count_lines(diff->data, diff->length);
    for (const char *line = text; *line && count <= MAX_DIFF_LINES; count++) {
        size_t length = strcspn(line, "\n"), shown = MIN(length, MAX_DIFF_COLUMNS);
        if (count == MAX_DIFF_LINES)
            shown = 0;
        buffer_printf(diff, "%.*s%s\n", (int)shown, line, shown < length ? "…" : "");
        line += length + (line[length] == '\n');
    }
}

static bool add_change(const char *folder, const struct source *file, const char *name,
                       const char *text, const char *formatted, struct style_facts *facts,
                       struct error *error) {
    size_t same = 0;
    while (text[same] == formatted[same])
        same++;
    strings_take(&facts->changes, xformat("clang-format would change %s, first at line %zu",
                                          file->name, count_lines(text, same) + 1));
    AUTO_FREE char *before = xformat("--label=%s", file->name);
    AUTO_FREE char *after = xformat("--label=%s, formatted", file->name);
    AUTO_BUFFER struct buffer printed = {0};
    int status;
    if (!put_file(folder, FORMATTED_FILE, formatted, error) ||
        !run_in(folder, WORDS(tools.differ, "--text", "-U1", before, after, name, FORMATTED_FILE),
                &printed, &status, error))
        return false;
    if (status == 1)
        add_to_diff(buffer_string(&printed), &facts->diff);
    return true;
}

// The tool takes the language from the name's ending, and the file's own header from the rest.
static char *name_for_tool(const struct source *file) {
    const char *name = file->build_name, *ending = strrchr(name, '.');
    return xformat("%.*s%s", (int)(ending ? (size_t)(ending - name) : strlen(name)), name,
                   file->language ? file->language->extensions[0] : ".h");
}

static bool check_file(const char *folder, const struct source *file, struct style_facts *facts,
                       struct error *error) {
    AUTO_FREE char *name = name_for_tool(file);
    // A NUL would hide the rest of the file.
    AUTO_FREE char *whole = utf8_repair(buffer_string(&file->text), file->text.length);
    AUTO_FREE char *text = replace_all(whole, SWITCH, DEAD_SWITCH);
    AUTO_BUFFER struct buffer printed = {0};
    int status;
    if (!put_file(folder, name, text, error) ||
        !run_in(folder, WORDS(tools.formatter, "--style=file", name), &printed, &status, error))
        return false;
    if (status != 0) {
        facts->has_failed = true;
        return try_config(folder, error);
    }
    // The text has plain line ends, whatever the student saved and the config asks for.
    AUTO_FREE char *formatted = replace_all(buffer_string(&printed), "\r\n", "\n");
    return equal(text, formatted) || add_change(folder, file, name, text, formatted, facts, error);
}

bool inspect_style_config(const struct buffer *config, struct error *error) {
    AUTO_SCRATCH struct scratch *folder = require_tools(error) ? scratch_make(NULL, error) : NULL;
    return folder && put_file(folder->path, CONFIG_FILE, buffer_string(config), error) &&
           try_config(folder->path, error);
}

bool inspect_style(const struct source *source, const struct compile_options *options,
                   const struct compilation *judged, const struct buffer *config,
                   struct style_facts *facts, struct error *error) {
    if (!require_tools(error))
        return false;
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    if (!folder || !put_file(folder->path, CONFIG_FILE, buffer_string(config), error))
        return false;
    AUTO_FILESET struct fileset files = fileset_make(source, options->recipe);
    AUTO_FREE bool *is_used = xcalloc(files.count + 1, sizeof(bool));
    for (size_t i = 0; i < files.count; i++)
        if (files.members[i].is_provided ||
            strings_contain(&judged->files, files.members[i].file->name))
            fileset_mark_reached(&files, i, is_used);
    for (size_t i = 0; i < files.count; i++)
        if (is_used[i] && !files.members[i].is_provided &&
            !check_file(folder->path, files.members[i].file, facts, error))
            return false;
    return true;
}
