// Source text in, executable or a readable reason out.
#pragma once

#include "compile/kit.h"
#include "compile/source.h"

enum form {
    FORM_ANY,
    FORM_FUNCTION,
    FORM_PROGRAM,
};

// How a problem's function is called.
struct interface {
    char *function;
    char *macros; // those that runtime/call_c.h and call_cpp.hpp expect
    char *signatures[LANGUAGE_COUNT];
};

struct compile_options {
    const struct interface *interface; // may be NULL for FORM_PROGRAM
    enum form form;
    bool sanitize;
    const char *knob;        // a global that each input sets, or NULL
    const struct stop *stop; // or NULL
};

// Starts as {0}, which holds nothing.
struct executable {
    const struct kit *kit;
    int file; // -1 if its static data is too large even to link
    enum form form;
    int64_t static_bytes;
};
#define AUTO_EXECUTABLE AUTO(executable_close)

struct compilation {
    bool built;
    bool ignores_main; // it is in function form, and has a main as well
    struct executable executable;
    char *message; // why it was not built
    char *log;     // the compiler's words, about the student's file alone
    struct strings notes;
};
#define AUTO_COMPILATION AUTO(compilation_free)

// Thread-safe. False means that the host failed, and says nothing about the source.
bool compile(const struct source *source, const struct compile_options *options,
             struct compilation *compilation, struct error *error);
void compilation_free(struct compilation *compilation);
void executable_close(struct executable *executable);
// "function" or "program"; NULL for FORM_ANY.
const char *form_name(enum form form);
