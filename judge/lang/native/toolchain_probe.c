#include "lang/native/toolchain.h"

#include "base/files.h"
#include "base/json.h"
#include "lang/libraries.h"
#include "lang/native/native.h"

#define EMPTY_PROGRAM                                                                              \
    "int start(void) __asm__(\"" SYMBOL_PREFIX "main\");\nint start(void) { return 0; }\n"

const char *const command_keys[COMMAND_COUNT] = {"compile", "assemble", "preprocess", "link",
                                                 "readelf", "objcopy",  "addr2line"};

struct probe {
    const struct toolchain_plan *plan;
    struct strings commands[COMMAND_COUNT];
    struct strings readable, loaded, stamped;
};

static void probe_free(struct probe *probe) {
    for (int i = 0; i < COMMAND_COUNT; i++)
        strings_free(&probe->commands[i]);
    strings_free(&probe->readable);
    strings_free(&probe->loaded);
    strings_free(&probe->stamped);
}

bool run_compiler(const struct toolchain_plan *plan, const char *const first[],
                  const char *const rest[], struct buffer *log, struct error *error) {
    AUTO_STRINGS struct strings arguments = {0};
    strings_add_words(&arguments, first);
    strings_add_words(&arguments, rest);
    return tool_run_trusted(plan->compiler, strings_words(&arguments), plan->folder, log, error);
}

static bool ask(const struct probe *probe, const char *const flags[], const char *const question[],
                struct strings *lines, struct error *error) {
    AUTO_BUFFER struct buffer answer = {0};
    bool ran = run_compiler(probe->plan, flags, question, &answer, error);
    strings_split(lines, buffer_string(&answer), "\n");
    return ran;
}

// -### prints words separated by spaces, some in double quotes with backslash escapes.
static void split_command(const char *line, struct strings *words) {
    while (*(line += strspn(line, " "))) {
        struct buffer word = {0};
        for (bool quoted = false; *line && (quoted || *line != ' '); line++) {
            if (*line == '"') {
                quoted = !quoted;
                continue;
            }
            line += quoted && line[0] == '\\' && line[1];
            buffer_add_bytes(&word, line, 1);
        }
        strings_take(words, buffer_take(&word));
    }
}

static char *locate(const struct probe *probe, const char *name, struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    AUTO_FREE char *question = xformat("-print-prog-name=%s", name);
    if (name[0] != '/' && !ask(probe, WORDS(NULL), WORDS(question), &lines, error))
        return NULL;
    char *path = find_program(lines.count ? lines.items[0] : name);
    if (!path)
        fail(error, ERROR_MISSING, "the compiler needs %s, which was not found; install binutils",
             name);
    return path;
}

// Temporary names become fixed ones, and the linker is called without collect2 and its plugin.
static bool adopt_command(const struct probe *probe, const char *line, struct strings *command,
                          struct error *error) {
    AUTO_STRINGS struct strings words = {0};
    split_command(line, &words);
    char *program =
        locate(probe, ends_with(words.items[0], "collect2") ? "ld" : words.items[0], error);
    if (!program)
        return false;
    strings_take(command, program);
    // gcc for arm64 says -Bstatic.
    bool is_static = strings_contain(&words, "-static") || strings_contain(&words, "-Bstatic");
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        if (equal(word, "-plugin"))
            i++;
        else if (ends_with(word, ".s") && !strchr(word, '='))
            strings_add(command, ASSEMBLY_FILE);
        else if (equal(word, RUNTIME_FILE))
            strings_add(command, TOOLCHAIN_PLACEHOLDER "/" RUNTIME_FILE);
        else if (!starts_with(word, "-plugin-opt") && !starts_with(word, "--build-id") &&
                 !(ends_with(word, "/" START_FILE) && is_static))
            strings_add(command, word);
    }
    return true;
}

// The driver's commands fill `first` to `last` in order; it may have fewer, but not none or more.
static bool learn_commands(struct probe *probe, const char *const flags[],
                           const char *const question[], enum command_id first,
                           enum command_id last, struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    if (!ask(probe, flags, question, &lines, error))
        return false;
    size_t next = first;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (line[0] != ' ' || !line[strspn(line, " ")] || starts_with(line, " (in-process)"))
            continue;
        if (next++ <= last && !adopt_command(probe, line, &probe->commands[next - 1], error))
            return false;
    }
    return (next > first && next <= last + 1) ||
           fail(error, ERROR_MISSING, "%s does not behave like gcc or clang",
                probe->plan->compiler);
}

static void allow(struct probe *probe, const char *path) {
    AUTO_FREE char *resolved = realpath(path, NULL);
    for (size_t i = 0; resolved && i < probe->readable.count; i++) {
        const char *granted = probe->readable.items[i];
        if (starts_with(resolved, granted) && strchr("/", resolved[strlen(granted)]))
            return;
    }
    if (resolved)
        strings_add(&probe->readable, resolved);
}

static void depend_on(struct probe *probe, const char *path) {
    allow(probe, path);
    if (!strings_contain(&probe->stamped, path))
        strings_add(&probe->stamped, path);
}

// From Debian 13 on, the kernel's headers are links out of the header folders. No other link is
// followed, since it might lead to a course's own files.
static void allow_kernel_headers(struct probe *probe, const char *header_folder) {
    AUTO_FREE char *header = path_join(header_folder, "asm/errno.h");
    AUTO_FREE char *resolved = realpath(header, NULL);
    AUTO_FREE char *folder = resolved ? path_parent(resolved) : NULL;
    if (folder)
        allow(probe, folder);
}

static bool allow_headers(struct probe *probe, struct error *error) {
    const struct toolchain_plan *plan = probe->plan;
    AUTO_STRINGS struct strings lines = {0};
    if (!ask(probe, strings_words(&plan->flags),
             WORDS("-E", "-v", "-x", plan->language->x_name, UNIT_FILE), &lines, error))
        return false;
    bool in_list = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (line[0] != ' ') {
            in_list = starts_with(line, "#include <");
        } else if (in_list) {
            allow(probe, line + 1);
            allow_kernel_headers(probe, line + 1);
            // The one optional part of the prelude, which may be installed later.
            strings_take(&probe->stamped, path_join(line + 1, "uthash.h"));
        }
    }
    return true;
}

// The libraries lie beside the start-up files that the link command names.
static void allow_libraries(struct probe *probe) {
    const struct strings *link = &probe->commands[COMMAND_LINK];
    for (size_t i = 1; i < link->count; i++) {
        const char *word = link->items[i];
        AUTO_FREE char *resolved = word[0] == '/' ? realpath(word, NULL) : NULL;
        if (!resolved || !(ends_with(word, ".o") || ends_with(word, ".a")) ||
            strings_contain(&probe->stamped, word))
            continue;
        AUTO_FREE char *folder = path_parent(resolved);
        allow(probe, folder);
        depend_on(probe, resolved);
    }
}

// A compiler that brings its own C library keeps the shared part in other folders of its sysroot.
static void allow_sysroot_libraries(struct probe *probe) {
    const struct strings *link = &probe->commands[COMMAND_LINK];
    for (size_t i = 1; i < link->count; i++) {
        if (!starts_with(link->items[i], "--sysroot="))
            continue;
        for (const char *const *name = WORDS("lib", "lib64"); *name; name++) {
            AUTO_FREE char *folder = xformat("%s/%s", strchr(link->items[i], '=') + 1, *name);
            allow(probe, folder);
        }
    }
}

static void allow_clang_resources(struct probe *probe) {
    const struct strings *compile = &probe->commands[COMMAND_COMPILE];
    for (size_t i = 1; i < compile->count; i++)
        if (equal(compile->items[i - 1], "-resource-dir"))
            allow(probe, compile->items[i]);
}

static void allow_programs(struct probe *probe) {
    AUTO_STRINGS struct strings files = {0};
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (probe->commands[i].count)
            strings_add(&files, probe->commands[i].items[0]);
    AUTO_STRINGS struct strings libraries = {0};
    list_shared_libraries(strings_words(&files), probe->plan->folder, &libraries);
    strings_add_all(&files, &libraries);
    for (size_t i = 0; i < files.count; i++)
        depend_on(probe, files.items[i]);
}

// A compiler under a prefix of its own has libraries that the loader would not look for.
static bool add_library_paths(struct probe *probe, struct error *error) {
    struct strings *link = &probe->commands[COMMAND_LINK];
    for (const char *const *name = WORDS("libasan.so", "libstdc++.so", "libgcc_s.so.1"); *name;
         name++) {
        AUTO_FREE char *question = xformat("-print-file-name=%s", *name);
        AUTO_STRINGS struct strings lines = {0};
        if (!ask(probe, WORDS(NULL), WORDS(question), &lines, error))
            return false;
        AUTO_FREE char *library =
            lines.count && lines.items[0][0] == '/' ? realpath(lines.items[0], NULL) : NULL;
        if (!library || starts_with(library, "/usr/lib") || starts_with(library, "/lib"))
            continue;
        AUTO_FREE char *folder = path_parent(library);
        strings_add_words(link, WORDS("--disable-new-dtags", "-rpath", folder));
    }
    return true;
}

// Sets `path` to NULL if there is none. The linker looks in /usr/local/lib, though gcc does not.
static bool find_library(const struct probe *probe, const char *name, char **path,
                         struct error *error) {
    *path = NULL;
    for (const char *const *kind = WORDS("so", "a"); *kind && !*path; kind++) {
        AUTO_FREE char *question = xformat("-print-file-name=lib%s.%s", name, *kind);
        AUTO_FREE char *local = xformat("/usr/local/lib/lib%s.%s", name, *kind);
        AUTO_STRINGS struct strings lines = {0};
        if (!ask(probe, WORDS(NULL), WORDS(question), &lines, error))
            return false;
        *path = realpath(lines.count && lines.items[0][0] == '/' ? lines.items[0] : local, NULL);
    }
    return true;
}

static bool fail_not_installed(const char *name, struct error *error) {
    const struct known_library *known = library_known(name);
    if (known)
        return fail(
            error, ERROR_MISSING,
            "the problem needs the library %s, which is not installed; on Debian and Ubuntu, "
            "install the package %s",
            name, known->package);
    return fail(error, ERROR_MISSING,
                "the problem needs the library %s, which is not installed: there is no lib%s.so or "
                "lib%s.a; install it (the package may be lib%s-dev), or list its files under "
                "build.provided",
                name, name, name, name);
}

// Adds the words that link the recipe's libraries, and what an archive among them needs.
static bool list_libraries(struct probe *probe, struct strings *words, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    strings_add_all(&names, &probe->plan->recipe->libraries);
    strings_add(words, "-Wl,--push-state,--no-as-needed,--start-group");
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = NULL;
        if (!find_library(probe, names.items[i], &path, error))
            return false;
        if (!path)
            return fail_not_installed(names.items[i], error);
        const struct known_library *known = library_known(names.items[i]);
        if (known && known->needs && ends_with(path, ".a"))
            strings_split(&names, known->needs, " ");
        depend_on(probe, path);
        strings_add(words, path);
        AUTO_FREE char *folder = path_parent(path);
        if (!starts_with(path, "/usr/lib") && !starts_with(path, "/lib"))
            strings_take(words, xformat("-Wl,-rpath,%s", folder));
    }
    strings_add(words, "-Wl,--end-group,--pop-state");
    return true;
}

static bool learn_link(struct probe *probe, struct error *error) {
    const struct toolchain_plan *plan = probe->plan;
    AUTO_STRINGS struct strings flags = flags_for_linkage(plan, purposes[plan->purpose].link_flags);
    AUTO_STRINGS struct strings question = {0};
    strings_add_words(&question, WORDS("-###", OBJECT_FILE, RUNTIME_FILE));
    if (recipe_has_libraries(plan->recipe) && !list_libraries(probe, &question, error))
        return false;
    add_thread_libraries(plan, &question);
    strings_add_words(&question, WORDS("-lm", "-o", PROGRAM_FILE));
    return learn_commands(probe, strings_words(&flags), strings_words(&question), COMMAND_LINK,
                          COMMAND_LINK, error);
}

// Links a program that does nothing, as PROGRAM_FILE, and allows what it loads.
static bool allow_loaded_libraries(struct probe *probe, struct error *error) {
    const char *folder = probe->plan->folder;
    AUTO_STRINGS struct strings link = {0};
    if (!write_in(folder, UNIT_FILE, EMPTY_PROGRAM, error) ||
        !run_compiler(probe->plan, WORDS(NULL), WORDS("-c", "-xc", UNIT_FILE, "-o", OBJECT_FILE),
                      NULL, error) ||
        !add_library_paths(probe, error))
        return false;
    for (const char *const *word = strings_words(&probe->commands[COMMAND_LINK]); *word; word++)
        strings_take(&link, replace_all(*word, TOOLCHAIN_PLACEHOLDER, folder));
    // What this program has no use for, another may load.
    for (size_t i = 0; recipe_has_libraries(probe->plan->recipe) && i < link.count; i++) {
        if (equal(link.items[i], "--as-needed")) {
            free(link.items[i]);
            link.items[i] = xstrdup("--no-as-needed");
        }
    }
    const char *const *words = strings_words(&link);
    if (!tool_run_trusted(words[0], words + 1, folder, NULL, error))
        return false;
    list_shared_libraries(WORDS(("./" PROGRAM_FILE)), folder, &probe->loaded);
    for (size_t i = 0; i < probe->loaded.count; i++)
        depend_on(probe, probe->loaded.items[i]);
    strings_add(&probe->loaded, "/etc/ld.so.cache");
    return true;
}

// Otherwise each run would fail to start, and that would look like a run with no fault in it.
static bool check_start(const struct probe *probe, struct error *error) {
    AUTO_FREE char *path = path_join(probe->plan->folder, PROGRAM_FILE);
    AUTO_CLOSE int program = load_program(path, error);
    remove_tree(path);
    AUTO_STRINGS struct strings arguments = {0};
    strings_add(&arguments, PROGRAM_FILE);
    const struct job job = {.profile = PROFILE_SANITIZED,
                            .executable = program,
                            .arguments = &arguments,
                            .readable = &probe->readable,
                            .limits = probe->plan->language->compiler_limits};
    AUTO_BUFFER struct buffer printed = {0};
    struct outcome outcome;
    if (program < 0 || !tool_capture(job, TOOL_LOG_LIMIT, &printed, &outcome, error))
        return false;
    const char *cause = buffer_string(&printed);
    return outcome_is_success(&outcome) ||
           fail(error, ERROR_MISSING, "a program that %s builds with %s does not start: %.*s",
                probe->plan->compiler,
                purposes[probe->plan->purpose].is_sanitized ? "the sanitizers"
                                                            : "the problem's libraries",
                (int)strcspn(cause, "\n"), cause);
}

json_t *toolchain_probe(const struct toolchain_plan *plan, struct error *error) {
    AUTO(probe_free) struct probe probe = {.plan = plan};
    if (!write_in(plan->folder, UNIT_FILE, "", error) ||
        !write_in(plan->folder, OBJECT_FILE, "", error))
        return NULL;
    if (!learn_commands(&probe, strings_words(&plan->flags),
                        WORDS("-###", "-isystem", TOOLCHAIN_PLACEHOLDER, "-c", "-x",
                              plan->language->x_name, UNIT_FILE, "-o", OBJECT_FILE),
                        COMMAND_COMPILE, COMMAND_ASSEMBLE, error))
        return NULL;
    if (!learn_commands(&probe, strings_words(&plan->flags),
                        WORDS("-###", "-isystem", TOOLCHAIN_PLACEHOLDER, "-E", "-dD", "-w", "-x",
                              plan->language->x_name, UNIT_FILE),
                        COMMAND_PREPROCESS, COMMAND_PREPROCESS, error))
        return NULL;
    if (!learn_link(&probe, error) || !allow_headers(&probe, error))
        return NULL;
    for (int i = COMMAND_READELF; i < COMMAND_COUNT; i++) {
        char *program = locate(&probe, command_keys[i], error);
        if (!program)
            return NULL;
        strings_take(&probe.commands[i], program);
    }
    allow_libraries(&probe);
    allow_sysroot_libraries(&probe);
    allow_clang_resources(&probe);
    allow_programs(&probe);
    strings_add(&probe.readable, "/etc/ld.so.cache");
    if ((purposes[plan->purpose].is_sanitized || recipe_has_libraries(plan->recipe)) &&
        !(allow_loaded_libraries(&probe, error) && check_start(&probe, error)))
        return NULL;
    json_t *manifest = json_object();
    for (int i = 0; i < COMMAND_COUNT; i++)
        json_object_set_new(manifest, command_keys[i], strings_to_json(&probe.commands[i]));
    strings_add(&probe.readable, TOOLCHAIN_PLACEHOLDER);
    json_object_set_new(manifest, "readable", strings_to_json(&probe.readable));
    json_object_set_new(manifest, "loaded", strings_to_json(&probe.loaded));
    json_object_set_new(manifest, "stamped", strings_to_json(&probe.stamped));
    return manifest;
}
