// C and C++, built by gcc or clang.
//
// Theory of operation
//
// A toolchain (toolchain.c) is learnt once for each compiler and set of flags, and cached: the
// commands that the compiler's driver would run, what they read, and the judge's runtime. A build
// lays the files out in a private folder (fileset.c), and runs each command in the sandbox
// (steps.c). project.c chooses the files that belong together (units.c), forms.c finds how the
// root is to be called, and link.c joins the objects. What went wrong becomes a log (log.c) and
// one sentence (diagnose.c).
#pragma once

#include "lang/compilation.h"
#include "lang/options.h"

bool native_compile(const struct source *source, const struct compile_options *options,
                    struct compilation *compilation, struct error *error);
// Adds what identifies the tools that would build the source.
bool native_digest_tools(const struct source *source, const struct compile_options *options,
                         struct digest *digest, struct error *error);
// A program is stored as one file, which is named for its form and the language that linked it.
bool native_store(const struct program *program, const char *folder, struct error *error);
bool native_load(const char *folder, const struct compile_options *options, struct program *program,
                 struct error *error);
// Adds one text for each address: a line with the address, and then a line each for the symbol and
// the place of the functions that it belongs to, innermost first.
bool native_symbolize(const struct program *program, const struct strings *addresses,
                      const struct stop *stop, struct strings *lines, struct error *error);
