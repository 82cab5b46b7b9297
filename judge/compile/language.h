// The language table: all that differs between C and C++.
#pragma once

#include "sandbox/sandbox.h"

enum language_id {
    LANGUAGE_C,
    LANGUAGE_CPP,
    LANGUAGE_COUNT,
};

// Tried in this order; a later one claims fewer names, for a file that uses them as its own.
enum prelude {
    PRELUDE_FULL,
    PRELUDE_LEAN,
    PRELUDE_NONE,
    PRELUDE_COUNT,
};

#define PRELUDE_HEADER "judge-prelude.h"

struct language {
    enum language_id id;
    const char *name;
    const char *extensions; // separated by spaces
    const char *gcc_name, *clang_name;
    const char *x_name; // for the compiler's -x
    const char *flags;
    const char *prelude_header;          // the text of PRELUDE_HEADER, which is precompiled
    const char *preludes[PRELUDE_COUNT]; // what goes before the student's text
    const char *call;                    // what goes after it, in function form
    const char *support;                 // source that is linked in beside the driver, or NULL
    struct limits compiler_limits;
};

extern const struct language languages[LANGUAGE_COUNT];

// By the file's extension, in either case; NULL if no language claims it.
const struct language *language_of(const char *file_name);
