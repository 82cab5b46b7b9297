// Source text in, executable or a readable reason out.
#pragma once

#include "lang/native/toolchain.h"
#include "lang/options.h"
#include "lang/source.h"

// Something that the sandbox can run. Starts as {0}, which holds nothing.
struct program {
    const struct toolchain *toolchain;
    int file; // -1 if its static data is too large even to link
    enum form form;
    int64_t static_bytes;
    bool sanitized;
    struct profile profile;
    struct strings arguments; // the start of its argv
    struct strings readable;
    struct hash identity; // as compile_identity gives it
};
#define AUTO_PROGRAM AUTO(program_close)

struct compilation {
    bool built;
    bool ignores_main; // it is in function form, and has a main as well
    struct program executable;
    char *message; // why it was not built
    char *log;     // the compiler's words, about the student's file alone
    char *doubt;   // why a failure may not be the student's fault; or NULL
    struct strings notes;
};
#define AUTO_COMPILATION AUTO(compilation_free)

// Thread-safe. False means that the host failed, and says nothing about the source.
bool compile(const struct source *source, const struct compile_options *options,
             struct compilation *compilation, struct error *error);
// Changes with anything that could change the build: files, options, compiler or judge.
bool compile_identity(const struct source *source, const struct compile_options *options,
                      struct hash *identity, struct error *error);
// For a problem's own programs, which are built once and kept in the cache. A source that does not
// build is an ERROR_INPUT that starts with `label`.
bool compile_cached(const struct source *source, const struct compile_options *options,
                    const char *label, struct program *program, struct error *error);
void compilation_free(struct compilation *compilation);
void program_close(struct program *executable);
