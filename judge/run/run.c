// Every stream is a file in memory, so there is no pipe to drain, and nothing touches the disk.
#include "run/run.h"

#include <ctype.h>

#include "base/files.h"
#include "runtime/wire.h"

#define KEPT_OUTPUT (2 * KIB)
#define KEPT_TOKENS 200
#define KEPT_ERRORS (32 * KIB)
#define KEPT_ANSWERS MIB
// What the driver and the C library add to the student's own static data, at the most.
#define RUNTIME_BYTES (16 * MIB)

void run_free(struct run *run) {
    buffer_free(&run->output);
    buffer_free(&run->tokens);
    buffer_free(&run->errors);
    free(run->answers);
    *run = (struct run){0};
}

void run_read_answers(struct run *run, const char *bytes, size_t length) {
    for (struct wire_answer record; length >= sizeof record; length -= sizeof record) {
        memcpy(&record, bytes + run->answer_count * sizeof record, sizeof record);
        if (record.mark != WIRE_ANSWER_MARK)
            return;
        *PUSH(run->answers, run->answer_count) = record.answer;
    }
}

static bool read_tokens(int output, struct buffer *tokens) {
    bool after_space = false;
    for (int64_t offset = 0, size = file_size(output); offset < size; offset += 64 * KIB) {
        AUTO_BUFFER struct buffer block = {0};
        if (!read_range(output, offset, MIN(size - offset, 64 * KIB), &block))
            return false;
        for (size_t i = 0; i < block.length; i++) {
            bool is_space = isspace((unsigned char)block.data[i]);
            if (!is_space && after_space && tokens->length)
                buffer_add(tokens, " ");
            if (!is_space)
                buffer_add_bytes(tokens, &block.data[i], 1);
            after_space = is_space;
            if (tokens->length >= KEPT_TOKENS)
                return true;
        }
    }
    return true;
}

static bool collect(const int streams[], enum form form, const struct run_options *options,
                    struct run *run) {
    int64_t output = file_size(streams[STREAM_OUTPUT]), errors = file_size(streams[STREAM_ERRORS]);
    int64_t kept_errors = MIN(errors, KEPT_ERRORS);
    run->errors_overflowed = errors > options->limits.output_bytes;
    if (!read_range(streams[STREAM_OUTPUT], 0,
                    options->keep_all_output ? output : MIN(output, KEPT_OUTPUT), &run->output) ||
        !read_range(streams[STREAM_ERRORS], errors - kept_errors, kept_errors, &run->errors))
        return false;
    if (form == FORM_PROGRAM)
        return read_tokens(streams[STREAM_OUTPUT], &run->tokens);
    AUTO_BUFFER struct buffer records = {0};
    int answers = streams[STREAM_ANSWERS];
    if (!read_range(answers, 0, MIN(file_size(answers), KEPT_ANSWERS), &records))
        return false;
    run_read_answers(run, records.data, records.length);
    return true;
}

static void close_streams(struct job *job) {
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_indirect(&job->streams[stream]);
}

bool program_run(const struct program *executable, const struct buffer *input,
                 const struct run_options *options, struct run *run, struct error *error) {
    *run = (struct run){0};
    const struct limits *limits = &options->limits;
    // Such a program would die while loading, with nothing to show why.
    if (executable->file < 0 || executable->static_bytes + RUNTIME_BYTES + limits->stack_bytes >
                                    address_space_bytes(limits)) {
        run->outcome.ending = ENDED_MEMORY_LIMIT;
        return true;
    }
    bool sanitized = executable->toolchain->sanitized;
    char *words[] = {"solution", NULL};
    AUTO(close_streams)
    struct job job = {.profile = sanitized ? PROFILE_SANITIZED : PROFILE_STATIC,
                      .executable = executable->file,
                      .arguments = &(struct strings){words, 1},
                      .readable = sanitized ? &executable->toolchain->readable : NULL,
                      .streams = {-1, -1, -1, -1},
                      .limits = *limits,
                      .output_limit_is_fatal = executable->form == FORM_PROGRAM,
                      .stop = options->stop};
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        job.streams[stream] =
            memory_file(input->data, stream == STREAM_INPUT ? input->length : 0, error);
        if (job.streams[stream] < 0)
            return false;
    }
    return sandbox_run(&job, &run->outcome, error) &&
           (collect(job.streams, executable->form, options, run) ||
            fail_errno(error, ERROR_HOST, "cannot read a run's output"));
}
