// Asks a compiler driver what it would run and read. The judge then runs those steps itself: that
// is faster, and no step needs the right to start a process.
#pragma once

#include <jansson.h>

#include "lang/language.h"

// Stands for the toolchain's folder, which is renamed after the probe.
#define TOOLCHAIN_PLACEHOLDER "/JUDGE_TOOLCHAIN"
#define RUNTIME_FILE "runtime.o"
// In a static build this is part of RUNTIME_FILE, and is left out of the link command.
#define START_FILE "crt1.o"

enum command_id {
    COMMAND_COMPILE,
    COMMAND_ASSEMBLE, // empty if the compiler does that itself
    COMMAND_PREPROCESS,
    COMMAND_LINK,
    // Of these, only the program is given.
    COMMAND_READELF,
    COMMAND_OBJCOPY,
    COMMAND_ADDR2LINE,
    COMMAND_COUNT,
};
extern const char *const command_keys[COMMAND_COUNT];

struct probe_request {
    const char *compiler;
    const struct language *language;
    const char *const *flags, *const *link_flags;
    bool is_dynamic;    // its programs load shared libraries
    const char *folder; // it must hold RUNTIME_FILE
};

// Returns lists of strings: each command, under its key; the paths that they need, "readable"; and
// the files whose change means a new toolchain, "stamped".
json_t *toolchain_probe(const struct probe_request *request, struct error *error);
