#include "lang/make/make.h"

#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"
#include "lang/file_names.h"
#include "lang/libraries.h"
#include "lang/native/native.h"
#include "lang/native/toolchain.h"

#define MAKE "/usr/bin/make"
#define MAX_ADDED_FOLDERS 4

EMBED(make_start_script, "judge/lang/make/templates/start.sh");
EMBED(make_make_script, "judge/lang/make/templates/make.sh");
EMBED(make_compiler_script, "judge/lang/make/templates/compiler.sh");
EMBED_FILES(make_runtime, "judge/runtime/report.c,judge/runtime/report.h,judge/runtime/wire.h,"
                          "judge/lang/make/templates/watched.c");

static const struct limits make_limits = {.cpu_ms = 60000,
                                          .wall_ms = MAKE_WALL_SECONDS * 1000,
                                          .memory_bytes = 2048 * MIB,
                                          .stack_bytes = 64 * MIB,
                                          .output_bytes = 64 * MIB,
                                          .folder_bytes = 256 * MIB,
                                          .folder_files = 10000,
                                          .processes = 128};

// The files of a tree. It owns only their names.
struct tree_files {
    struct named_blob *items;
    size_t count;
    struct strings names;
};
#define AUTO_TREE_FILES AUTO(tree_files_free)

static void tree_files_free(struct tree_files *files) {
    free(files->items);
    strings_free(&files->names);
}

static void add_file(struct tree_files *files, const char *folder, struct named_blob file) {
    strings_take(&files->names, path_join(folder, file.name));
    file.name = files->names.items[files->names.count - 1];
    *PUSH(files->items, files->count) = file;
}

static void add_text(struct tree_files *files, const char *folder, const char *name,
                     const char *text) {
    add_file(
        files, folder,
        (struct named_blob){.name = name, .bytes = blob_of_string(text), .is_executable = true});
}

static void add_tools(struct tree_files *files) {
    add_text(files, "tools", "start", make_start_script);
    add_text(files, "tools", "make", make_make_script);
    for (const char *const *name = WORDS("cc", "gcc", "clang", "c++", "g++", "clang++"); *name;
         name++)
        add_text(files, "tools", *name, make_compiler_script);
    for (const char *path = make_runtime, *text; *path; path = strchr(text, '\0') + 1) {
        text = strchr(path, '\0') + 1;
        add_text(files, "runtime", path_name(path), text);
    }
}

static bool has_file(const struct tree_files *files, const char *name) {
    AUTO_FREE char *path = path_join(PROJECT, name);
    return strings_contain(&files->names, path);
}

static void add_project(struct tree_files *files, const struct source *source,
                        const struct build_recipe *recipe) {
    for (size_t i = 0; i < recipe->make_files.count; i++)
        add_file(files, PROJECT, recipe->make_files.items[i]);
    for (size_t i = 0; source->made_from && i < source->made_from->files.count; i++)
        add_file(files, PROJECT, source->made_from->files.items[i]);
    for (size_t i = 0; !source->made_from && i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        if (!has_file(files, file->build_name))
            add_file(files, PROJECT,
                     (struct named_blob){.name = file->build_name,
                                         .bytes = blob_of_buffer(&file->text)});
    }
}

static void make_run_free(struct make_run *run) {
    buffer_free(&run->log);
}

static void add_flags(struct strings *environment, const char *variable,
                      const char *const flags[]) {
    AUTO_FREE char *joined = join(flags, " ");
    strings_take(environment, xformat("%s=%s", variable, joined));
}

// `folder` receives the tree's working folder, unless it is NULL.
static bool run_make(const struct tree_files *files, const char *target, const char *program,
                     const struct compile_options *options, struct make_run *run, int *folder,
                     struct error *error) {
    AUTO_STRINGS struct strings arguments = {0}, environment = {0};
    strings_add_words(&arguments, WORDS("/bin/sh", "tools/start", target, program));
    strings_add_words(&environment,
                      WORDS("LC_ALL=C", "HOME=/tmp", "TMPDIR=/tmp", "SOURCE_DATE_EPOCH=978307200"));
    if (options->purpose != BUILD_PLAIN) {
        add_flags(&environment, "JUDGE_FLAGS", purposes[options->purpose].flags);
        add_flags(&environment, "JUDGE_LINK", purposes[options->purpose].link_flags);
    }
    struct tree tree = {.files = files->items, .file_count = files->count};
    tree.folder = folder;
    const struct job job = {.profile = {.reads_files = true,
                                        .lists_folders = true,
                                        .reserves_address_space = true,
                                        .is_tool = true,
                                        .may = {.threads = true, .processes = true}},
                            .arguments = &arguments,
                            .environment = &environment,
                            .tree = &tree,
                            .limits = make_limits,
                            .output_limit_is_fatal = true,
                            .errors_limit_is_fatal = true,
                            .stop = options->stop};
    buffer_truncate(&run->log, 0);
    if (!tool_capture(job, TOOL_LOG_LIMIT, &run->log, &run->outcome, error))
        return false;
    // The log is read as a string, and a NUL would hide the cause.
    for (size_t i = 0; i < run->log.length; i++)
        if (!run->log.data[i])
            run->log.data[i] = ' ';
    return true;
}

// No student is blamed until make has built a project that is known to be good.
static bool make_works(const struct language *language, const struct compile_options *options,
                       struct error *error) {
    AUTO_TREE_FILES struct tree_files files = {0};
    AUTO_FREE char *name = xformat("canary%s", language->extensions[0]);
    add_tools(&files);
    add_text(&files, PROJECT, name, "#include <time.h>\nint main(void) { return clock() < 0; }\n");
    AUTO(make_run_free) struct make_run run = {0};
    if (!run_make(&files, "canary", "canary", options, &run, NULL, error))
        return false;
    AUTO_DIAGNOSTICS struct diagnostics said = {0};
    diagnostics_parse(&said, buffer_string(&run.log));
    return outcome_is_success(&run.outcome) ||
           fail(error, ERROR_HOST, "make fails even on a correct project: %s",
                said.count ? diagnostics_first_error(&said)->printed : "it gives no message");
}

static const struct toolchain *tools_for(const struct language *language,
                                         const struct compile_options *options,
                                         struct error *error) {
    for (const char *const *tool = WORDS(MAKE, "/usr/bin/gcc"); *tool; tool++) {
        if (access(*tool, X_OK) != 0) {
            fail(error, ERROR_MISSING,
                 "the problem is built by make, and there is no %s; install it", *tool);
            return NULL;
        }
    }
    return toolchain_for(language->has_c_syntax ? language : &languages[LANGUAGE_C], options,
                         error);
}

// Why make need not be started; or NULL.
static char *refuse(const struct source *source, const struct tree_files *files,
                    const struct build_recipe *recipe) {
    if (source->made_from && source->made_from->refusal)
        return xstrdup(source->made_from->refusal);
    for (size_t i = 0; i < recipe->required.count; i++) {
        bool is_there = false;
        for (size_t j = 0; j < files->count; j++)
            is_there |= starts_with(files->items[j].name, PROJECT "/") &&
                        equal(path_name(files->items[j].name), recipe->required.items[i]);
        if (!is_there)
            return describe_missing_file(recipe->required.items[i]);
    }
    if (has_file(files, "Makefile") || has_file(files, "makefile") ||
        has_file(files, "GNUmakefile"))
        return NULL;
    for (size_t i = 0; i < files->count; i++)
        if (strcasestr(path_name(files->items[i].name), "makefile"))
            return xformat("there is no Makefile beside the sources, though there is %s; hand in "
                           "one file that is called just Makefile, in the project's top folder",
                           files->items[i].name + strlen(PROJECT "/"));
    return xformat("there is no Makefile with the sources, and the problem is built with `make %s`",
                   recipe->make_target);
}

// Neither git nor an upload keeps an empty folder, such as the one that the objects go in.
static bool add_absent_folder(const struct make_run *run, struct tree_files *files) {
    AUTO_FREE char *absent = make_absent_folder(run);
    const char *path = absent && starts_with(absent, "./") ? absent + 2 : absent;
    if (!path || !is_plain_path(path))
        return false;
    AUTO_FREE char *whole = xformat(PROJECT "/%s/", path), *name = xformat("%s/", path);
    for (size_t i = 0; i < files->count; i++)
        if (starts_with(files->items[i].name, whole) || lies_in(whole, files->items[i].name))
            return false;
    add_file(files, PROJECT, (struct named_blob){.name = name});
    return true;
}

static void describe_files(const struct source *source, const struct build_recipe *recipe,
                           struct compilation *compilation) {
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        if (file->language && !source_file_named(&recipe->provided, path_name(file->name)))
            strings_add(&compilation->files, file->name);
    }
    const struct made_from *made = source->made_from;
    if (!made)
        return;
    strings_add_all(&compilation->notes, &made->notes);
    strings_add_all(&compilation->rivals, &made->rivals);
    const char *doubt = made->doubt;
    if (!doubt && !compilation->built)
        doubt = made->refusal ? "the limit is the judge's, and not the problem's" : made->lost;
    if (doubt && !compilation->doubt)
        compilation->doubt = xstrdup(doubt);
}

static bool build_project(const struct source *source, const struct compile_options *options,
                          struct tree_files *files, struct compilation *compilation,
                          struct error *error) {
    const struct build_recipe *recipe = options->recipe;
    const struct toolchain *toolchain = tools_for(source->language, options, error);
    AUTO(make_run_free) struct make_run run = {0};
    AUTO_CLOSE int folder = -1;
    for (int added = 0;; added++) {
        close_indirect(&folder);
        if (!toolchain || !run_make(files, recipe->make_target, make_program_path(recipe), options,
                                    &run, &folder, error))
            return false;
        if (outcome_is_success(&run.outcome) || run.outcome.ending != ENDED_EXIT ||
            added == MAX_ADDED_FOLDERS || !add_absent_folder(&run, files))
            break;
    }
    int file = -1;
    if (outcome_is_success(&run.outcome) &&
        !make_take_program(folder, toolchain, recipe, &file, &compilation->message, error))
        return false;
    compilation->built = file >= 0;
    make_read_log(&run, source, recipe, compilation);
    if (compilation->built) {
        compilation->executable = make_program_of(toolchain, recipe, file);
        return true;
    }
    if (!compilation->message)
        make_describe_failure(&run, &make_limits, source, options, compilation);
    return make_works(toolchain->language, options, error);
}

static bool make_build(const struct source *source, const struct compile_options *options,
                       struct compilation *compilation, struct error *error) {
    if (options->purpose != BUILD_PLAIN && options->purpose != BUILD_RECOVERING) {
        compilation->is_unavailable = true;
        compilation->message = xstrdup("the Makefile decides how the program is compiled");
        return true;
    }
    AUTO_TREE_FILES struct tree_files files = {0};
    add_tools(&files);
    add_project(&files, source, options->recipe);
    compilation->message = refuse(source, &files, options->recipe);
    if (compilation->message)
        compilation->log = xstrdup("");
    else if (!build_project(source, options, &files, compilation, error))
        return false;
    describe_files(source, options->recipe, compilation);
    return true;
}

static bool make_digest_tools(const struct source *source, const struct compile_options *options,
                              struct digest *digest, struct error *error) {
    const struct toolchain *toolchain = tools_for(source->language, options, error);
    if (!toolchain)
        return false;
    digest_string(digest, toolchain->identity.hex);
    for (const char *const *tool = WORDS(MAKE, "/usr/bin/gcc", "/usr/bin/g++", "/usr/bin/clang");
         *tool; tool++)
        digest_stamp(digest, *tool);
    return true;
}

static bool make_store(const struct program *program, const char *folder, struct error *error) {
    return native_builder.store(program, folder, error);
}

static bool make_load(const char *folder, const struct compile_options *options,
                      struct program *program, struct error *error) {
    AUTO_PROGRAM struct program stored = {0};
    if (!native_builder.load(folder, options, &stored, error))
        return false;
    *program = make_program_of(stored.toolchain, options->recipe, stored.file);
    stored.file = -1;
    return true;
}

void make_write_starter(const struct build_recipe *recipe, const struct strings *names,
                        struct buffer *out) {
    AUTO_STRINGS struct strings files = {0};
    strings_add_all(&files, names);
    for (size_t i = 0; i < recipe->make_files.count; i++)
        strings_add(&files, recipe->make_files.items[i].name);
    bool has_cpp = false;
    buffer_printf(out, "%s:", recipe->make_target);
    for (const char *const *name = strings_words(&files); *name; name++) {
        has_cpp |= language_of(*name) == &languages[LANGUAGE_CPP];
        if (language_of(*name) || is_binary_name(*name))
            buffer_printf(out, " %s", *name);
    }
    bool is_target = equal(path_name(recipe->make_target), recipe->program_name);
    buffer_printf(out, "\n%s\t%s -Wall -O2 -o %s $^ -lm",
                  is_target && strchr(recipe->make_target, '/') ? "\tmkdir -p $(@D)\n" : "",
                  has_cpp ? "$(CXX)" : "$(CC)", is_target ? "$@" : recipe->program_name);
    for (size_t i = 0; i < recipe->libraries.count; i++)
        buffer_printf(out, " -l%s", recipe->libraries.items[i]);
    buffer_add(out, "\n");
}

const struct builder make_builder = {
    .build = make_build,
    .digest_tools = make_digest_tools,
    .store = make_store,
    .load = make_load,
};
