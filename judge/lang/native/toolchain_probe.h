// Asks a compiler driver what it would run and read. The judge then runs those steps itself: that
// is faster, and no step needs the right to start a process.
#pragma once

#include <jansson.h>

#include "lang/native/toolchain.h"

// Stands for the toolchain's folder, which is renamed after the probe.
#define TOOLCHAIN_PLACEHOLDER "/JUDGE_TOOLCHAIN"
#define RUNTIME_FILE "runtime.o"
// In a static build this is part of RUNTIME_FILE, and is left out of the link command.
#define START_FILE "crt1.o"

// Returns lists of strings: the commands "compile", "assemble", "link" and "symbolizer"; the paths
// that they need, "readable"; and the files whose change means a new toolchain, "stamped".
// `folder` must hold RUNTIME_FILE.
json_t *toolchain_probe(const char *compiler, const struct language *language, const char *flags,
                        const char *link_flags, const char *folder, struct error *error);
