// All that a build needs besides the student's text: the commands, the precompiled prelude, and
// the driver already linked with the C library. It is made once for each compiler and set of
// flags, and cached.
#pragma once

#include <stdatomic.h>

#include "base/cache.h"
#include "lang/native/build_files.h"
#include "lang/native/toolchain_probe.h"
#include "lang/recipe.h"

#define LENIENCY_HEADER "judge-leniency.h"

enum build_purpose {
    BUILD_PLAIN,
    BUILD_SANITIZED,
    BUILD_RECOVERING,
    BUILD_CALLS,
    BUILD_ENTRIES,
    BUILD_RECURSION,
    BUILD_WARNINGS,
    BUILD_LEAKS,
};

struct toolchain_request {
    const struct language *language;
    enum build_purpose purpose;
    const struct build_recipe *recipe; // or NULL
    bool is_bare; // the recipe's flags replace the defaults, and nothing surrounds the text
};

struct toolchain {
    const struct language *language;
    bool sanitized;
    struct hash identity; // changes with the compiler, the flags and the judge
    struct cache_entry files;
    enum build_purpose purpose;
    struct strings commands[COMMAND_COUNT];
    atomic_bool *has_worked; // set once it has built a program in this process
    struct strings readable; // all that those commands may read
};

// Picks the C compiler, by name or path; the C++ one is found beside it. The default is gcc.
void toolchain_choose_compiler(const char *compiler);
// Thread-safe. A toolchain lasts as long as the process.
const struct toolchain *toolchain_open(const struct toolchain_request *request,
                                       struct error *error);
// One of the toolchain's commands, confined to it and to `folder`.
struct job toolchain_job(const struct toolchain *toolchain, const struct strings *command,
                         const char *folder, const struct stop *stop);
