// Source text in, executable or a readable reason out.
#pragma once

#include "lang/native/toolchain.h"
#include "lang/options.h"
#include "lang/source.h"

// Starts as {0}, which holds nothing.
struct program {
    const struct toolchain *toolchain;
    int file; // -1 if its static data is too large even to link
    enum form form;
    int64_t static_bytes;
};
#define AUTO_PROGRAM AUTO(program_close)

struct compilation {
    bool built;
    bool ignores_main; // it is in function form, and has a main as well
    struct program executable;
    char *message; // why it was not built
    char *log;     // the compiler's words, about the student's file alone
    struct strings notes;
};
#define AUTO_COMPILATION AUTO(compilation_free)

// Thread-safe. False means that the host failed, and says nothing about the source.
bool compile(const struct source *source, const struct compile_options *options,
             struct compilation *compilation, struct error *error);
void compilation_free(struct compilation *compilation);
void program_close(struct program *executable);
