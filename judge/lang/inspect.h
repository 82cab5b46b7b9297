// Questions about C and C++ code that the compiler answers, each in a build of its own. A scan of
// the text would be fooled by macros, comments and strings.
//
// `options` are those of a build that succeeded, with the form that it found. False means that the
// host failed.
#pragma once

#include "lang/compilation.h"

// A call that the student's code makes, or a function's address that it takes.
struct function_use {
    char *name;         // with no namespace or class
    bool is_own;        // the student defines the function
    struct place place; // may be nowhere
};

// Starts as {0}. A main that is not run is left out.
struct call_facts {
    bool is_known; // false if this build failed
    struct function_use *uses;
    size_t use_count;
    struct strings defined;   // the student's functions
    struct strings recursive; // those that lead to a cycle of calls among them
};

bool inspect_calls(const struct source *source, const struct compile_options *options,
                   struct call_facts *facts, struct error *error);
void call_facts_free(struct call_facts *facts);

// Adds each warning about the student's files, under the problem's flags or else -Wall. A program
// gets no prelude, so what was a warning may be an error, which is added too.
bool inspect_warnings(const struct source *source, const struct compile_options *options,
                      struct strings *warnings, struct error *error);

// For a run of a program that was built with INSPECT_LEAKS: adds, as "FILE:LINE", each line of the
// student's that allocated a block which was never freed. `are_all_placed` is false if such a block
// comes from a line that is neither the student's, the teacher's nor a library's.
bool inspect_leaks(const struct program *program, const struct source *source,
                   const struct build_recipe *recipe, const char *report, struct strings *places,
                   bool *are_all_placed, struct error *error);
