// All that a build needs besides the student's text: the commands, the precompiled prelude, and
// the driver already linked with the C library. It is made once for each toolchain and cached.
#pragma once

#include "base/cache.h"
#include "lang/language.h"

// The files of a build folder. The student's own name goes back in wherever these are shown.
#define SOURCE_FILE "__submission.c"
#define UNIT_STEM "__unit"
#define UNIT_FILE UNIT_STEM ".c"
#define OBJECT_FILE UNIT_STEM ".o"
#define PROGRAM_FILE "__program"

struct toolchain {
    const struct language *language;
    bool sanitized;
    struct hash identity; // changes with the toolchain and with the judge
    struct cache_entry files;
    struct strings compile, assemble, link; // `assemble` is empty if the compiler does that
    struct strings readable;                // all that those commands may read
    struct strings symbolizer;              // the start of an addr2line command, if there is one
    char *stock; // the path of the program that graft.h works on, or NULL
};

// Picks the C compiler, by name or path; the C++ one is found beside it. The default is gcc.
void toolchain_choose_compiler(const char *compiler);
// Thread-safe. A toolchain lasts as long as the process.
const struct toolchain *toolchain_get(const struct language *language, bool sanitized,
                                      struct error *error);
