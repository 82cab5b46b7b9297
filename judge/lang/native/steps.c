#include "lang/native/steps.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "lang/native/native.h"

#define LISTING_LIMIT (16 * MIB)
#define HUGE_PAGES_FOLDER "/sys/kernel/mm/transparent_hugepage"

static bool write_files(const char *folder, const struct fileset *files, enum build_purpose purpose,
                        const struct strings *banned, bool with_marks, struct error *error) {
    for (size_t i = 0; i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        if (member->is_provided && member->file->language)
            continue;
        AUTO_BUFFER struct buffer text = {0};
        fileset_text(files, i, &text);
        if (!member->is_provided)
            text_for_purpose(&text, purpose, banned);
        if (!member->is_provided && with_marks)
            text_add_marks(&text, i);
        AUTO_FREE char *path = path_join(folder, member->file->build_name);
        if (!write_file(path, buffer_string(&text), text.length, error))
            return fail_as(error, ERROR_HOST);
    }
    return true;
}

struct scratch *build_folder_make(const struct fileset *files, enum build_purpose purpose,
                                  const struct strings *banned, struct error *error) {
    struct scratch *folder = scratch_make(NULL, error);
    if (folder && !write_files(folder->path, files, purpose, banned, false, error))
        scratch_remove(&folder);
    return folder;
}

char *object_name(const char *prefix, const struct source *file) {
    return xformat("%s%s.o", prefix, file->build_name);
}

void build_attempt_free(struct build_attempt *attempt) {
    free(attempt->limit);
    free(attempt->distrust);
    diagnostics_free(&attempt->diagnostics);
    object_facts_free(&attempt->facts);
    strings_free(&attempt->marks);
    *attempt = (struct build_attempt){0};
}

const char *attempt_cause(const struct build_attempt *attempt) {
    return attempt->limit ? attempt->limit
                          : diagnostics_first_error(&attempt->diagnostics)->printed;
}

static char *describe_limit(enum ending ending, const struct limits *limits) {
    switch (ending) {
    case ENDED_CPU_LIMIT:
    case ENDED_WALL_LIMIT:
        return xformat("the compiler went over its time limit of %d s", limits->cpu_ms / 1000);
    case ENDED_MEMORY_LIMIT:
        return xformat("the compiler went over its memory limit of %d MiB; does a macro expand "
                       "without end?",
                       (int)(limits->memory_bytes / MIB));
    case ENDED_OUTPUT_LIMIT:
        return xformat("the compiler went over its output size limit of %d MiB; a large array with "
                       "an initialiser is stored whole in the program, so fill it in a loop",
                       (int)(limits->output_bytes / MIB));
    default:
        return NULL;
    }
}

// A student can print these words too, so the disk itself is asked.
static bool disk_has_room(const struct build *build, const char *log, struct error *error) {
    if (!strstr(log, strerror(ENOSPC)) && !strstr(log, strerror(EDQUOT)))
        return true;
    AUTO_FREE char *path = path_join(build->folder, "__room");
    AUTO_CLOSE int probe = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    off_t wanted = build->toolchain->language->compiler_limits.output_bytes;
    int problem = probe < 0 ? errno : posix_fallocate(probe, 0, wanted);
    unlink(path);
    return problem == 0 ||
           fail(error, ERROR_HOST, "the compiler has no room for temporary files: %s",
                strerror(problem));
}

static bool had_its_memory(const struct outcome *outcome, const char *log, struct error *error) {
    static const char *const complaints[] = {"out of memory", "memory exhausted", "Cannot allocate",
                                             "failed to map", "internal compiler error"};
    for (size_t i = 0; outcome->host_capped_limit && i < COUNT(complaints); i++)
        if (strstr(log, complaints[i]))
            return fail(error, ERROR_HOST,
                        "the compiler failed under the host's hard limit on %s; raise it",
                        outcome->host_capped_limit);
    return true;
}

// The linker would spend a fifth of its time on the faults of a heap that grows by small pages. The
// two lists are the caller's to free.
static void ask_for_huge_pages(struct job *job, struct strings *environment,
                               struct strings *readable) {
    strings_add_all(environment, tool_environment());
    strings_add(environment, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304");
    strings_add_all(readable, job->readable);
    for (const char *const *name = WORDS("enabled", "hpage_pmd_size"); *name; name++) {
        AUTO_FREE char *setting = path_join(HUGE_PAGES_FOLDER, *name);
        if (access(setting, R_OK) == 0)
            strings_add(readable, setting);
    }
    job->environment = environment;
    job->readable = readable;
}

static bool run_step(const struct build *build, const struct strings *command, size_t log_limit,
                     struct buffer *printed, struct build_attempt *attempt, struct error *error) {
    struct job job = toolchain_job(build->toolchain, command, build->folder, build->options->stop);
    const struct build_recipe *recipe = build->options->recipe;
    if (recipe) {
        job.limits.cpu_ms = MAX(job.limits.cpu_ms, recipe->compiler_ms);
        job.limits.wall_ms = MAX(job.limits.wall_ms, 2 * recipe->compiler_ms);
        job.limits.memory_bytes = MAX(job.limits.memory_bytes, recipe->compiler_bytes);
    }
    AUTO_STRINGS struct strings environment = {0}, readable = {0};
    if (strings_contain(command, build->toolchain->commands[COMMAND_LINK].items[0]))
        ask_for_huge_pages(&job, &environment, &readable);
    struct outcome outcome;
    if (!tool_capture(job, log_limit, printed, &outcome, error))
        return false;
    attempt->succeeded = outcome_is_success(&outcome);
    attempt->limit = describe_limit(outcome.ending, &job.limits);
    const char *log = buffer_string(printed);
    return attempt->succeeded ||
           (disk_has_room(build, log, error) && had_its_memory(&outcome, log, error));
}

bool build_step(const struct build *build, const struct strings *command,
                struct build_attempt *attempt, struct error *error) {
    AUTO_BUFFER struct buffer log = {0};
    if (!run_step(build, command, TOOL_LOG_LIMIT, &log, attempt, error))
        return false;
    diagnostics_parse(&attempt->diagnostics, buffer_string(&log));
    return true;
}

// Runs a step for what it prints. `is_whole` is false if it failed, or printed too much.
static bool run_listing(const struct build *build, const struct strings *command,
                        struct buffer *listing, bool *is_whole, struct error *error) {
    AUTO_BUILD_ATTEMPT struct build_attempt attempt = {0};
    bool ran = run_step(build, command, LISTING_LIMIT, listing, &attempt, error);
    *is_whole = attempt.succeeded && listing->length < LISTING_LIMIT;
    return ran;
}

bool build_read_object(const struct build *build, struct build_attempt *attempt,
                       struct error *error) {
    AUTO_FREE char *object = object_name(COMPILED_PREFIX, build->unit);
    AUTO_STRINGS struct strings command = {0};
    strings_add_all(&command, &build->toolchain->commands[COMMAND_READELF]);
    strings_add_words(&command, WORDS("--wide", "--sections", "--symbols", object));
    AUTO_BUFFER struct buffer listing = {0};
    if (!run_listing(build, &command, &listing, &attempt->succeeded, error))
        return false;
    attempt->succeeded =
        attempt->succeeded && object_read_listing(buffer_string(&listing), &attempt->facts);
    if (!attempt->succeeded)
        attempt->limit = xstrdup(
            "the compiled file has too many symbols or sections, or a section that is not allowed");
    return true;
}

bool build_list_functions(const struct build *build, struct strings *symbols, struct error *error) {
    AUTO_STRINGS struct strings command = {0}, lines = {0};
    strings_add_all(&command, &build->toolchain->commands[COMMAND_READELF]);
    strings_add_words(&command, WORDS("--wide", "--symbols", PROGRAM_FILE));
    AUTO_BUFFER struct buffer listing = {0};
    bool is_whole;
    if (!run_listing(build, &command, &listing, &is_whole, error))
        return false;
    if (is_whole)
        strings_split(&lines, buffer_string(&listing), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        // A shared library's function has its version after this mark.
        lines.items[i][strcspn(lines.items[i], "@")] = '\0';
        if (strstr(lines.items[i], " FUNC ") || strstr(lines.items[i], " IFUNC "))
            strings_add(symbols, without_symbol_prefix(strrchr(lines.items[i], ' ') + 1));
    }
    symbols_sort(symbols);
    return true;
}

// To the compiler, a file has its build name, and a teacher's source is in PROVIDED_FOLDER.
static void map_file_macros(const struct fileset *files, struct strings *command) {
    // clang puts this before the name of a file that is included.
    strings_add(command, "-fmacro-prefix-map=./=");
    for (size_t i = 0; i < files->count; i++) {
        const struct source *file = files->members[i].file;
        const char *wanted = fileset_file_macro(files, i);
        bool is_hidden = files->members[i].is_provided && file->language;
        if (strchr(wanted, '='))
            wanted = file->build_name;
        if (!is_hidden && equal(wanted, file->build_name))
            continue;
        for (const char *const *folder = is_hidden ? WORDS(PROVIDED_FOLDER) : WORDS("", "./");
             *folder; folder++)
            strings_take(command,
                         xformat("-fmacro-prefix-map=%s%s=%s", *folder, file->build_name, wanted));
    }
}

// The commands were learnt with the names UNIT_FILE and OBJECT_FILE.
static struct strings command_for(const struct build *build, enum command_id id, const char *name) {
    const struct strings *pattern = &build->toolchain->commands[id];
    struct strings command = {0};
    for (size_t i = 0; i < pattern->count; i++) {
        const char *word = pattern->items[i];
        // The compiler names its other outputs after -dumpbase.
        if (equal(word, OBJECT_FILE) || (i && equal(pattern->items[i - 1], "-dumpbase")))
            strings_take(&command, object_name(COMPILED_PREFIX, build->unit));
        else if (equal(word, UNIT_FILE))
            strings_add(&command, name);
        // clang's driver names the folder that it was asked in.
        else if (starts_with(word, "-fdebug-compilation-dir="))
            strings_add(&command, "-fdebug-compilation-dir=.");
        else
            strings_add(&command, word);
    }
    if (id == COMMAND_COMPILE && build->files)
        map_file_macros(build->files, &command);
    // Debugging information then names the student's files with no folder.
    if (id == COMMAND_COMPILE && build->toolchain->purpose != BUILD_PLAIN)
        strings_take(&command, xformat("-fdebug-prefix-map=%s=.", build->folder));
    return command;
}

bool build_preprocess(const struct build *build, const char *name, struct buffer *listing,
                      struct build_attempt *attempt, struct error *error) {
    AUTO_STRINGS struct strings command = command_for(build, COMMAND_PREPROCESS, name);
    return run_listing(build, &command, listing, &attempt->succeeded, error);
}

// Marks move the lines, so the files have them only while the preprocessor runs.
static bool list_marks(const struct build *build, const char *name, struct build_attempt *attempt,
                       struct error *error) {
    enum build_purpose purpose = build->toolchain->purpose;
    const struct strings *banned = build->options->banned;
    AUTO_BUFFER struct buffer listing = {0};
    if (!write_files(build->folder, build->listed_files, purpose, banned, true, error) ||
        !build_preprocess(build, name, &listing, attempt, error))
        return false;
    read_marks(buffer_string(&listing), build->listed_files, purpose, banned, &attempt->marks);
    return write_files(build->folder, build->listed_files, purpose, banned, false, error);
}

bool build_file(const struct build *build, const char *name, struct build_attempt *attempt,
                struct error *error) {
    build_attempt_free(attempt);
    AUTO_STRINGS struct strings compile = command_for(build, COMMAND_COMPILE, name);
    AUTO_STRINGS struct strings assemble = command_for(build, COMMAND_ASSEMBLE, name);
    if (!build_step(build, &compile, attempt, error))
        return false;
    if (attempt->succeeded && assemble.count && !build_step(build, &assemble, attempt, error))
        return false;
    if (attempt->succeeded && build->listed_files && !list_marks(build, name, attempt, error))
        return false;
    return !attempt->succeeded || build_read_object(build, attempt, error);
}

bool build_trial(const struct build *build, const char *text, struct build_attempt *attempt,
                 struct error *error) {
    static const struct source trial = {.name = "__trial", .build_name = "__trial"};
    struct build apart = *build;
    apart.unit = &trial;
    AUTO_STRINGS struct strings command = command_for(&apart, COMMAND_COMPILE, UNIT_FILE);
    return write_in(build->folder, UNIT_FILE, text, error) &&
           build_step(&apart, &command, attempt, error);
}

// The leniency would overrule a teacher's -Werror.
static const char *leniency_for(const struct build_recipe *recipe) {
    for (size_t i = 0; recipe && i < recipe->flags.count; i++)
        if (flag_makes_errors(recipe->flags.items[i]))
            return "";
    return "#include <" LENIENCY_HEADER ">\n";
}

bool build_object(const struct build *build, const char *before, const char *after,
                  struct build_attempt *attempt, struct error *error) {
    const char *folder = build->folder;
    // A teacher's warnings and standard are for the student's text, and spare a system header.
    if (recipe_has_flags(build->options->recipe)) {
        AUTO_FREE char *tail = xformat("#pragma GCC system_header\n%s", after);
        if (!write_in(folder, TAIL_FILE, tail, error))
            return false;
        after = "#include \"" TAIL_FILE "\"\n";
    }
    AUTO_FREE char *unit =
        xformat("%s%s#include \"%s\"\n%s", before, leniency_for(build->options->recipe),
                build->unit->build_name, after);
    return write_in(folder, UNIT_FILE, unit, error) && build_file(build, UNIT_FILE, attempt, error);
}
