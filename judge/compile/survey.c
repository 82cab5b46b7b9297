#include "compile/survey.h"

#include "base/files.h"
#include "base/json.h"
#include "compile/tool.h"

enum command_id {
    COMPILE,
    ASSEMBLE,
    LINK,
    SYMBOLIZER,
    COMMAND_COUNT,
};
static const char *const command_keys[] = {"compile", "assemble", "link", "symbolizer"};

struct survey {
    const char *compiler, *folder;
    struct strings commands[COMMAND_COUNT];
    struct strings readable, stamped;
};

static void survey_free(struct survey *survey) {
    for (int i = 0; i < COMMAND_COUNT; i++)
        strings_free(&survey->commands[i]);
    strings_free(&survey->readable);
    strings_free(&survey->stamped);
}

static bool ask(const struct survey *survey, char *arguments, struct strings *lines,
                struct error *error) {
    AUTO_TEXT struct text answer = {0};
    bool ran = tool_run_trusted(survey->compiler, arguments, survey->folder, &answer, error);
    strings_split(lines, text_string(&answer), "\n");
    free(arguments);
    return ran;
}

// -### prints words separated by spaces, some in double quotes with backslash escapes.
static void split_command(const char *line, struct strings *words) {
    while (*(line += strspn(line, " "))) {
        struct text word = {0};
        for (bool quoted = false; *line && (quoted || *line != ' '); line++) {
            if (*line == '"') {
                quoted = !quoted;
                continue;
            }
            line += quoted && line[0] == '\\' && line[1];
            text_add_bytes(&word, line, 1);
        }
        strings_take(words, text_take(&word));
    }
}

static char *locate(const struct survey *survey, const char *name, struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    if (name[0] != '/' && !ask(survey, xformat("-print-prog-name=%s", name), &lines, error))
        return NULL;
    char *path = find_program(lines.count ? lines.items[0] : name);
    if (!path)
        fail(error, ERROR_MISSING, "the compiler needs %s, which was not found; install binutils",
             name);
    return path;
}

// Temporary names become fixed ones, and the linker is called without collect2 and its plugin.
static bool adopt_command(const struct survey *survey, const char *line, struct strings *command,
                          struct error *error) {
    AUTO_STRINGS struct strings words = {0};
    split_command(line, &words);
    char *program =
        locate(survey, ends_with(words.items[0], "collect2") ? "ld" : words.items[0], error);
    if (!program)
        return false;
    strings_take(command, program);
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        if (equal(word, "-plugin"))
            i++;
        else if (ends_with(word, ".s"))
            strings_add(command, UNIT_STEM ".s");
        else if (equal(word, RUNTIME_FILE))
            strings_add(command, KIT_PLACEHOLDER "/" RUNTIME_FILE);
        else if (!starts_with(word, "-plugin-opt") && !starts_with(word, "--build-id") &&
                 !(ends_with(word, "/" START_FILE) && strings_contain(&words, "-static")))
            strings_add(command, word);
    }
    return true;
}

// The driver's commands fill `first` to `last` in order; it may have fewer, but not none or more.
static bool learn_commands(struct survey *survey, char *arguments, enum command_id first,
                           enum command_id last, struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    if (!ask(survey, arguments, &lines, error))
        return false;
    size_t next = first;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (line[0] != ' ' || !line[strspn(line, " ")] || starts_with(line, " (in-process)"))
            continue;
        if (next++ <= last && !adopt_command(survey, line, &survey->commands[next - 1], error))
            return false;
    }
    return (next > first && next <= last + 1) ||
           fail(error, ERROR_MISSING, "%s does not behave like gcc or clang", survey->compiler);
}

static void allow(struct survey *survey, const char *path) {
    AUTO_FREE char *resolved = realpath(path, NULL);
    for (size_t i = 0; resolved && i < survey->readable.count; i++) {
        const char *granted = survey->readable.items[i];
        if (starts_with(resolved, granted) && strchr("/", resolved[strlen(granted)]))
            return;
    }
    if (resolved)
        strings_add(&survey->readable, resolved);
}

static void depend_on(struct survey *survey, const char *path) {
    allow(survey, path);
    if (!strings_contain(&survey->stamped, path))
        strings_add(&survey->stamped, path);
}

// From Debian 13 on, the kernel's headers are links out of the header folders. No other link is
// followed, since it might lead to a course's own files.
static void allow_kernel_headers(struct survey *survey, const char *header_folder) {
    AUTO_FREE char *header = path_join(header_folder, "asm/errno.h");
    AUTO_FREE char *resolved = realpath(header, NULL);
    AUTO_FREE char *folder = resolved ? path_parent(resolved) : NULL;
    if (folder)
        allow(survey, folder);
}

static bool allow_headers(struct survey *survey, const struct language *language, const char *flags,
                          struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    if (!ask(survey, xformat("%s -E -v -x %s " UNIT_FILE, flags, language->x_name), &lines, error))
        return false;
    bool in_list = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (line[0] != ' ') {
            in_list = starts_with(line, "#include <");
        } else if (in_list) {
            allow(survey, line + 1);
            allow_kernel_headers(survey, line + 1);
            // The one optional part of the prelude, which may be installed later.
            strings_take(&survey->stamped, path_join(line + 1, "uthash.h"));
        }
    }
    return true;
}

// The libraries lie beside the start-up files that the link command names.
static void allow_libraries(struct survey *survey) {
    const struct strings *link = &survey->commands[LINK];
    for (size_t i = 1; i < link->count; i++) {
        const char *word = link->items[i];
        AUTO_FREE char *resolved = word[0] == '/' ? realpath(word, NULL) : NULL;
        if (!resolved || !(ends_with(word, ".o") || ends_with(word, ".a")))
            continue;
        AUTO_FREE char *folder = path_parent(resolved);
        allow(survey, folder);
        depend_on(survey, resolved);
    }
}

static void allow_clang_resources(struct survey *survey) {
    const struct strings *compile = &survey->commands[COMPILE];
    for (size_t i = 1; i < compile->count; i++)
        if (equal(compile->items[i - 1], "-resource-dir"))
            allow(survey, compile->items[i]);
}

static void allow_program(struct survey *survey, const char *program) {
    depend_on(survey, program);
    AUTO_FREE char *ldd = find_program("ldd");
    AUTO_TEXT struct text listing = {0};
    struct error ignored; // a static program has no libraries to list
    char *command[] = {ldd ? ldd : "/usr/bin/ldd", (char *)program, NULL};
    tool_run_trusted_command(&(struct strings){command, 2}, survey->folder, &listing, &ignored);
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, text_string(&listing), " \t\n");
    for (size_t i = 0; i < words.count; i++)
        if (words.items[i][0] == '/' && strstr(words.items[i], ".so"))
            depend_on(survey, words.items[i]);
}

json_t *survey_toolchain(const char *compiler, const struct language *language, const char *flags,
                         const char *link_flags, const char *folder, struct error *error) {
    AUTO(survey_free) struct survey survey = {.compiler = compiler, .folder = folder};
    if (!write_in(folder, UNIT_FILE, "", error) || !write_in(folder, OBJECT_FILE, "", error) ||
        !learn_commands(&survey,
                        xformat("-### %s -I" KIT_PLACEHOLDER " -c -x %s " UNIT_FILE
                                " -o " OBJECT_FILE,
                                flags, language->x_name),
                        COMPILE, ASSEMBLE, error) ||
        !learn_commands(
            &survey,
            xformat("-### %s " OBJECT_FILE " " RUNTIME_FILE " -lm -o " PROGRAM_FILE, link_flags),
            LINK, LINK, error) ||
        !allow_headers(&survey, language, flags, error))
        return NULL;
    char *addr2line = strstr(flags, "-fsanitize") ? find_program("addr2line") : NULL;
    if (addr2line)
        strings_take(&survey.commands[SYMBOLIZER], addr2line);
    allow_libraries(&survey);
    allow_clang_resources(&survey);
    json_t *manifest = json_object();
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (survey.commands[i].count)
            allow_program(&survey, survey.commands[i].items[0]);
        json_object_set_new(manifest, command_keys[i], json_strings(&survey.commands[i]));
    }
    strings_add(&survey.readable, "/etc/ld.so.cache");
    strings_add(&survey.readable, KIT_PLACEHOLDER);
    json_object_set_new(manifest, "readable", json_strings(&survey.readable));
    json_object_set_new(manifest, "stamped", json_strings(&survey.stamped));
    return manifest;
}
