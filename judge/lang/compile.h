// A submission in, a program or a readable reason out.
//
// Theory of operation
//
// A submission is a set of decoded files (source.h), and a problem may add flags and files of its
// own (recipe.h). The principal file's row in the language table (language.h) names the builder
// for them, unless the problem asks for make. The result carries all that is needed to run it,
// so no caller knows a language. For a declared problem, binding.h writes the call into the
// student's function.
#pragma once

#include "base/scratch.h"
#include "lang/binding.h"
#include "lang/complaint.h"
#include "lang/diagnostic.h"
#include "lang/recipe.h"

// What a build is asked for.

enum form {
    FORM_ANY,
    FORM_FUNCTION,
    FORM_PROGRAM,
};

// What a build is for. Only the plain one is graded; the others instrument the same code to learn
// something about it. Each has a row in native/purposes.c.
enum build_purpose {
    BUILD_PLAIN,
    BUILD_SANITIZED,  // it stops at its first fault
    BUILD_RECOVERING, // it goes past undefined behaviour, since a worse fault may follow
    // inspect.h reads what these show.
    BUILD_CALLS,
    BUILD_ENTRIES,
    BUILD_RECURSION,
    BUILD_WARNINGS,
    BUILD_LEAKS,
    BUILD_RACES,
    BUILD_WAITS,
    BUILD_MUTANTS, // see mutants/mutants.h
    BUILD_PROBED,  // see mutants/probes.h
};

struct compile_options {
    const struct interface *interface; // may be NULL for FORM_PROGRAM
    enum form form;
    enum build_purpose purpose;
    const char *varied_constant;       // a global that each input sets, or NULL
    const struct stop *stop;           // or NULL
    const struct build_recipe *recipe; // or NULL
    // With BUILD_ENTRIES: the symbols whose call by the student is reported, and ends the run.
    const struct strings *tripwires;
    // With BUILD_CALLS: the functions whose __builtin_ spelling is to be a call of them.
    const struct strings *banned;
    bool lists_marks;  // the build also finds its marks; see native/steps.h
    const bool *takes; // by language: whether other files in it may be built; NULL for all
};

// "function" or "program"; NULL for FORM_ANY.
static inline const char *form_name(enum form form) {
    static const char *const names[] = {[FORM_FUNCTION] = "function", [FORM_PROGRAM] = "program"};
    return names[form];
}

// What a build gives: a program that the sandbox can run, or a readable reason why not.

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
    char *distrust;        // why a pass may not be earned; or NULL
    struct strings rivals; // the files that the doubt is between, if it is about which one is meant
    struct strings files;  // the student's sources that were built; the program starts in the first
    struct strings needed; // the symbols that those files use and do not define
    struct strings marks;  // if the options ask for them
    struct strings notes;
    struct diagnostics diagnostics; // of C and C++: the log, parsed and not cut
    struct complaints complaints;   // its first errors, in plain words
};
#define AUTO_COMPILATION AUTO(compilation_free)

// Turns the "solution: list.c:12:" of each failed assert into "list.c, line 12:".
char *reword_assertions(const char *text);
// A copy that also gets these variables, which are given as "A=1 B=2". Only its environment is its
// own.
__attribute__((format(printf, 2, 3))) struct program
program_with_variables(const struct program *program, const char *format, ...);
#define AUTO_PROGRAM_COPY AUTO(program_copy_free)
void program_copy_free(struct program *copy);
void program_close(struct program *program);
void compilation_free(struct compilation *compilation);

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

extern const struct builder native_builder, python_builder, make_builder;

// Picks the C compiler, by name or path; the C++ one is found beside it. The default is gcc.
void toolchain_choose_compiler(const char *compiler);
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
