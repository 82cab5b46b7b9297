// A submission in, a program or a readable reason out.
//
// Theory of operation
//
// A submission is a set of decoded files (source.h), and a problem may add flags and files of its
// own (recipe.h). The principal file's row in the language table (language.h) names the builder
// for them. The result carries all that is needed to run it (compilation.h), so no caller knows a
// language. For a declared problem, binding.h writes the call into the student's function.
#pragma once

#include "lang/compilation.h"
#include "lang/native/toolchain.h" // for toolchain_choose_compiler

// One way from files to a program. An operation that it has no use for is NULL.
struct builder {
    bool (*build)(const struct source *source, const struct compile_options *options,
                  struct compilation *compilation, struct error *error);
    // Adds what identifies the tools that would build the source.
    bool (*digest_tools)(const struct source *source, const struct compile_options *options,
                         struct digest *digest, struct error *error);
    // These keep a program in a folder of the cache.
    bool (*store)(const struct program *program, const char *folder, struct error *error);
    bool (*load)(const char *folder, const struct compile_options *options, struct program *program,
                 struct error *error);
    // Finds the line of the first of these code addresses that is in the student's files. `place`
    // stays as it is if none is.
    bool (*locate)(const struct program *program, const struct source *source,
                   const struct strings *addresses, struct place *place, struct error *error);
    // Reads the exception that ended a program from its standard error: its type, its message, and
    // the last of its lines that is the student's. False if there is none.
    bool (*read_traceback)(const struct source *source, const struct buffer *errors, char **kind,
                           char **detail, struct place *place);
};

extern const struct builder native_builder, python_builder;

// Thread-safe. False means that the host failed, or with ERROR_INPUT that the recipe is broken,
// and says nothing about the source.
bool compile(const struct source *source, const struct compile_options *options,
             struct compilation *compilation, struct error *error);
// Changes with anything that could change the build: files, options, compiler or judge.
bool compile_identity(const struct source *source, const struct compile_options *options,
                      struct hash *identity, struct error *error);
// For a problem's own programs, which are built once and kept in the cache. A source that does not
// build is an ERROR_INPUT that starts with `label`.
bool compile_cached(const struct source *source, const struct compile_options *options,
                    const char *label, struct program *program, struct error *error);
