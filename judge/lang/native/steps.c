#include "lang/native/steps.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/files.h"
#include "lang/native/run_tool.h"

// Beyond this, the small code model cannot address the data, and the link would fail.
#define LINKABLE_BYTES (2000 * MIB)

static bool write_text(const struct build *build, const char *name, const struct buffer *text,
                       struct error *error) {
    AUTO_FREE char *path = path_join(build->folder->path, name);
    AUTO_FREE char *parent = path_parent(path);
    if (make_folders(parent, error) && write_file(path, text->data, text->length, error))
        return true;
    error->kind = ERROR_HOST;
    return false;
}

bool build_begin(struct build *build, const struct source *source, struct error *error) {
    build->folder = scratch_make(NULL, error);
    if (!build->folder)
        return false;
    for (size_t i = 0; i < source->header_count; i++)
        if (!write_text(build, source->headers[i].name, &source->headers[i].text, error))
            return false;
    return write_text(build, SOURCE_FILE, &source->text, error);
}

void build_end(struct build *build) {
    scratch_remove(&build->folder);
}

void attempt_free(struct attempt *attempt) {
    free(attempt->limit);
    buffer_free(&attempt->log);
    *attempt = (struct attempt){0};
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
    AUTO_FREE char *path = path_join(build->folder->path, "__room");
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

static bool run_step(const struct build *build, const struct strings *command,
                     struct attempt *attempt, struct error *error) {
    const struct job job = {.profile = PROFILE_TOOL,
                            .arguments = command,
                            .folder = build->folder->path,
                            .readable = &build->toolchain->readable,
                            .limits = build->toolchain->language->compiler_limits,
                            .stop = build->stop};
    struct outcome outcome;
    if (!tool_run(job, &attempt->log, &outcome, error))
        return false;
    if (outcome.ending == ENDED_CANCELLED)
        return fail(error, ERROR_HOST, "there was no time to finish a build");
    attempt->succeeded = outcome_is_success(&outcome);
    attempt->limit = describe_limit(outcome.ending, &job.limits);
    const char *log = buffer_string(&attempt->log);
    return attempt->succeeded ||
           (disk_has_room(build, log, error) && had_its_memory(&outcome, log, error));
}

static bool prepare_object(const struct build *build, struct attempt *attempt,
                           struct error *error) {
    AUTO_FREE char *path = path_join(build->folder->path, OBJECT_FILE);
    AUTO_CLOSE int file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (file >= 0 && object_prepare(file, &attempt->facts))
        return true;
    if (errno != ENOEXEC)
        return fail_errno(error, ERROR_HOST, "cannot update the compiler's output");
    attempt->succeeded = false;
    attempt->limit = xstrdup(
        "the compiled file has too many symbols or sections, or a section that is not allowed");
    return true;
}

static bool compile_file(const struct build *build, const char *name, struct attempt *attempt,
                         struct error *error) {
    attempt_free(attempt);
    const struct toolchain *toolchain = build->toolchain;
    AUTO_STRINGS struct strings command = {0};
    for (size_t i = 0; i < toolchain->compile.count; i++) {
        const char *word = toolchain->compile.items[i];
        strings_add(&command, equal(word, UNIT_FILE) ? name : word);
    }
    if (!run_step(build, &command, attempt, error))
        return false;
    if (attempt->succeeded && toolchain->assemble.count &&
        !run_step(build, &toolchain->assemble, attempt, error))
        return false;
    return !attempt->succeeded || prepare_object(build, attempt, error);
}

// The leniency would overrule a teacher's -Werror.
static const char *leniency_for(const struct build_recipe *recipe) {
    for (size_t i = 0; recipe && i < recipe->flags.count; i++)
        if (flag_makes_errors(recipe->flags.items[i]))
            return "";
    return "#include <" LENIENCY_HEADER ">\n";
}

bool build_object(const struct build *build, const char *before, const char *after,
                  struct attempt *attempt, struct error *error) {
    const char *folder = build->folder->path;
    // A teacher's warnings and standard are for the student's text, and spare a system header.
    if (recipe_has_flags(build->recipe)) {
        AUTO_FREE char *tail = xformat("#pragma GCC system_header\n%s", after);
        if (!write_in(folder, TAIL_FILE, tail, error))
            return false;
        after = "#include \"" TAIL_FILE "\"\n";
    }
    AUTO_FREE char *unit =
        xformat("%s%s#include \"" SOURCE_FILE "\"\n%s", before, leniency_for(build->recipe), after);
    return write_in(folder, UNIT_FILE, unit, error) &&
           compile_file(build, UNIT_FILE, attempt, error);
}

bool build_bare_object(const struct build *build, struct attempt *attempt, struct error *error) {
    return compile_file(build, SOURCE_FILE, attempt, error);
}

bool build_link(const struct build *build, struct attempt *attempt, int *program,
                struct error *error) {
    if (attempt->facts.static_bytes > LINKABLE_BYTES)
        return true;
    size_t compiler_said = attempt->log.length;
    if (!run_step(build, &build->toolchain->link, attempt, error))
        return false;
    if (!attempt->succeeded)
        return true;
    buffer_truncate(&attempt->log, compiler_said);
    AUTO_FREE char *path = path_join(build->folder->path, PROGRAM_FILE);
    *program = load_program(path, error);
    return *program >= 0;
}

static bool copy_file(int from, int to) {
    for (off_t offset = 0, size = file_size(from); offset < size;)
        if (sendfile(to, from, &offset, size - offset) <= 0)
            return false;
    return true;
}

int load_program(const char *path, struct error *error) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    int program = file < 0 ? -1 : memory_file(NULL, 0, error);
    if (program < 0 || !copy_file(file, program)) {
        fail_errno(error, ERROR_HOST, "cannot load %s", path);
        close_indirect(&program);
    }
    return program;
}

bool save_program(int program, const char *path, struct error *error) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return (file >= 0 && copy_file(program, file)) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", path);
}
