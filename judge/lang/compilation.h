// What a build gives: a program that the sandbox can run, or a readable reason why not.
#pragma once

#include "base/scratch.h"
#include "lang/diagnostic.h"
#include "lang/options.h"

#define PROGRAM_NAME "solution"

// Starts as {0}, which holds nothing.
struct program {
    const struct toolchain *toolchain; // private to lang/
    int file;                          // -1 if its static data is too large even to link
    enum form form;
    int64_t static_bytes;
    bool sanitized;
    struct profile profile;
    struct strings arguments; // the start of its argv
    struct strings environment, readable;
    struct scratch *folder; // holds the files of a program that is interpreted
    struct hash identity;   // as compile_identity gives it
    struct data_files data; // borrowed from the recipe
};
#define AUTO_PROGRAM AUTO(program_close)

struct compilation {
    bool built;
    bool is_unavailable; // this host could not run such a build, so none was tried
    bool ignores_main;   // it is in function form, and has a main as well
    struct program executable;
    char *message;         // why it was not built
    char *log;             // the compiler's words, about the student's files alone
    char *doubt;           // why a failure may not be the student's fault; or NULL
    struct strings rivals; // the files that the doubt is between, if it is about which one is meant
    struct strings files;  // the student's sources that were built; the program starts in the first
    struct strings needed; // the symbols that those files use and do not define
    struct strings marks;  // if the options ask for them
    struct strings notes;
    struct diagnostics diagnostics; // of C and C++: the log, parsed and not cut
};
#define AUTO_COMPILATION AUTO(compilation_free)

// Turns the "solution: list.c:12:" of each failed assert into "list.c, line 12:".
char *reword_assertions(const char *text);
void program_close(struct program *program);
void compilation_free(struct compilation *compilation);
