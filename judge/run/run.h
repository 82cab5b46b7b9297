// One executable on one input, in a fresh sandboxed process.
#pragma once

#include "lang/compile.h"

struct run_options {
    struct limits limits;
    const struct stop *stop; // or NULL
    bool keep_all_output;    // otherwise only its start is kept
};

struct run {
    struct outcome outcome;
    struct buffer output;   // standard output
    struct buffer tokens;   // the start of the same, with single spaces between its words
    struct buffer errors;   // the end of standard error
    bool errors_overflowed; // it passed the output limit, so its true end is lost
    int64_t *answers;       // what a function returned, for each input that it finished
    size_t answer_count;
};
#define AUTO_RUN AUTO(run_free)

// Thread-safe. False means that the host failed.
bool program_run(const struct program *executable, const struct buffer *input,
                 const struct run_options *options, struct run *run, struct error *error);
void run_free(struct run *run);
// Reads the driver's answers, up to the first record that is not one.
void run_read_answers(struct run *run, const char *bytes, size_t length);
