// One program on one input, in a fresh sandboxed process.
//
// Theory of operation
//
// The program's streams are files in memory, so there is no pipe to drain and nothing touches the
// disk. What it wrote stays in those files until the run is freed, and is read from there as
// blobs. Nothing here knows what the bytes mean: ending.c says how a run ended, sanitizer.c reads a
// sanitizer's report, and selftest.c tries the sandbox for `judge doctor`.
#pragma once

#include "base/blob.h"
#include "lang/compile.h"
#include "run/console.h"
#include "run/script.h"
#include "run/workdir.h"

// run.c
#define MAX_FOLDER_FILES 100
#define KEPT_DEBUG (2 * KIB)

struct run_request {
    struct blob input;
    const struct strings *arguments; // or NULL
    // NAME=VALUE, or NULL. These replace any others, so the loader refuses the judge's own names.
    const struct strings *environment;
    const struct script *script; // which is run in the program's place; or NULL
    bool judges_errors; // standard error is kept whole, and the output limit is fatal there too
    bool has_folder;    // it gets a working folder, with copies of the given files
    const struct named_blob *given;
    size_t given_count;
    struct console console; // against an interactor, it only keeps output out of buffers
    struct limits limits;
    const struct stop *stop; // or NULL
};

// What the views of console.h in a set all show.
struct run_view {
    unsigned set;
    struct blob output, errors, echoes;
};

// Starts as {0}.
struct run {
    struct outcome outcome;
    struct blob output;         // standard output
    struct blob answers;        // what the driver wrote for a function
    struct buffer errors;       // the end of standard error
    struct buffer first_errors; // its first KEPT_DEBUG bytes
    struct blob whole_errors;   // empty unless the request `judges_errors`
    bool shares_errors;         // a sanitizer writes its own warnings there too
    // On a terminal, the views that differ, with the likely one first. `output`,
    // `whole_errors` and `echoes` are those of one of them.
    struct run_view views[VIEW_COUNT];
    size_t view_count;
    struct blob echoes; // as `struct screen` has them
    bool prompt_hid_answer;
    // It failed on a terminal after it had asked for more input than there was, and this is the
    // dialogue up to that ask.
    bool outran_input;
    struct blob dialogue;
    bool is_script;
    int sleep_ms; // what a script added to the wall limit
    struct workdir workdir;
    int *files; // the descriptors that its blobs are in
    size_t file_count;
    struct interaction *interaction; // NULL unless it ran against an interactor
};
#define AUTO_RUN AUTO(run_free)

// The other side of an interactive run. The flags are those of `struct pair_outcome`.
struct interaction {
    struct run interactor;
    struct blob transcript;
    bool interactor_ended_first, deadlocked, transcript_is_cut;
};

struct partner {
    const struct program *program;
    const struct run_request *request;
    uint64_t accepting_statuses;
};

// Thread-safe. False means that the host failed.
bool run_program(const struct program *program, const struct run_request *request, struct run *run,
                 struct error *error);
// Runs only the request's NAME.pre, with no program, and fails if that does.
bool run_preparation(struct allowances may, const struct run_request *request, struct run *run,
                     struct error *error);
// Runs a program that talks with an interactor. Neither request's input is read.
bool run_with_interactor(const struct program *program, const struct run_request *request,
                         const struct partner *interactor, struct run *run, struct error *error);
// A file that the program left in its working folder. It can be read until the run is freed.
bool run_open_file(struct run *run, const char *name, struct blob *bytes, bool *exists,
                   struct error *error);
// The same for `whole_errors`, which has no name and always exists.
bool run_open_errors(struct run *run, const char *name, struct blob *bytes, bool *exists,
                     struct error *error);
// Makes one of its `views` the one that is judged.
void run_take_view(struct run *run, size_t index);
void run_free(struct run *run);

// ending.c: How a run ended, in a student's terms.

// For a run that did not succeed. Only with `may_quote` does the sentence hold anything that the
// program chose, such as its last words or its exit status.
char *describe_ending(const struct run *run, const struct limits *limits, bool may_quote);
// It failed after the sandbox had refused it memory.
bool ran_out_of_memory(const struct outcome *outcome);

// selftest.c: Proves each layer of the sandbox with one action that it must allow and one that it
// must stop. Every action is harmless if it is not stopped.
enum need {
    NEED_ALWAYS,
    NEED_UNLESS_WEAK,
    NEED_OPTIONAL,
};

struct layer {
    const char *name;
    enum need need;
    bool (*check)(const struct layer *layer, struct error *error);
    const char *allowed, *denied; // words for runtime/probe.c
    enum ending ending;           // of the denied action
    const char *proof, *advice;
};

extern const struct layer layers[];
extern const size_t layer_count;

// What to do about a failed check. The cause may lie outside the layer that was being checked.
const char *layer_advice(const struct layer *layer, const struct error *error);
