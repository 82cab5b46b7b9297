#include "lang/native/native.h"

#include <pthread.h>

#include "base/files.h"

static struct strings environment;

static void read_environment(void) {
    const char *libraries = getenv("LD_LIBRARY_PATH");
    if (libraries && *libraries)
        strings_take(&environment, xformat("LD_LIBRARY_PATH=%s", libraries));
}

const struct strings *tool_environment(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &environment;
}

// The end as well as the start, since an error may follow any number of warnings.
static bool read_log(int output, int64_t limit, struct buffer *log) {
    int64_t size = file_size(output), head = MIN(size, limit / 2),
            tail = MIN(size - head, limit / 2);
    if (!read_range(output, 0, head, log))
        return false;
    if (head + tail < size)
        buffer_add(log, "\n ");
    return read_range(output, size - tail, tail, log);
}

bool tool_capture(struct job job, size_t log_limit, struct buffer *log, struct outcome *outcome,
                  struct error *error) {
    AUTO_CLOSE int nothing = memory_file(NULL, 0, error);
    AUTO_CLOSE int output = nothing < 0 ? -1 : memory_file(NULL, 0, error);
    if (output < 0)
        return false;
    if (!job.environment)
        job.environment = tool_environment();
    job.streams[STREAM_INPUT] = job.streams[STREAM_ANSWERS] = nothing;
    job.streams[STREAM_OUTPUT] = job.streams[STREAM_ERRORS] = output;
    if (!sandbox_run(&job, outcome, error))
        return false;
    if (outcome->ending == ENDED_CANCELLED)
        return fail(error, ERROR_HOST, "there was no time to finish a build");
    return read_log(output, (int64_t)log_limit, log) ||
           fail_errno(error, ERROR_HOST, "cannot read the compiler's messages");
}

// The driver's error says only that the linker failed, and comes after the linker's own complaint.
static const char *find_cause(const struct diagnostics *log) {
    const struct diagnostic *first_error = diagnostics_first_error(log);
    for (size_t i = 0; i < log->count && &log->items[i] != first_error; i++)
        if (!log->items[i].severity && *log->items[i].text)
            return log->items[i].printed;
    return first_error->printed;
}

bool tool_run_trusted(const char *program, const char *const arguments[], const char *folder,
                      struct buffer *log, struct error *error) {
    AUTO_STRINGS struct strings command = {0};
    strings_add(&command, program);
    strings_add_words(&command, arguments);
    const struct job job = {
        .profile = PROFILE_TRUSTED,
        .arguments = &command,
        .folder = folder,
        .limits = {.cpu_ms = 120000,
                   .wall_ms = 300000,
                   .memory_bytes = 3072 * MIB,
                   .stack_bytes = 64 * MIB,
                   .output_bytes = 1024 * MIB},
    };
    AUTO_BUFFER struct buffer printed = {0};
    struct outcome outcome;
    if (!tool_capture(job, TOOL_LOG_LIMIT, &printed, &outcome, error))
        return false;
    if (log)
        buffer_add(log, buffer_string(&printed));
    if (outcome_is_success(&outcome))
        return true;
    AUTO_DIAGNOSTICS struct diagnostics said = {0};
    diagnostics_parse(&said, buffer_string(&printed));
    return fail(error, ERROR_HOST, "%s failed on the judge's own code: %s", program,
                find_cause(&said));
}

void list_shared_libraries(const char *const programs[], const char *folder,
                           struct strings *libraries) {
    AUTO_FREE char *ldd = find_program("ldd");
    AUTO_BUFFER struct buffer listing = {0};
    struct error ignored; // a static program has no libraries to list
    tool_run_trusted(ldd ? ldd : "/usr/bin/ldd", programs, folder, &listing, &ignored);
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, buffer_string(&listing), " \t\n");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (word[0] == '/' && strstr(word, ".so") && !ends_with(word, ":") &&
            !strings_contain(libraries, word))
            strings_add(libraries, word);
    }
}
