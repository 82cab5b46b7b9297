// What a problem says about the build: the teacher's flags and files.
#pragma once

#include "base/blob.h"
#include "base/digest.h"
#include "lang/source.h"

// Starts as {0}, which asks for the default build.
struct build_recipe {
    struct strings flags;
    struct source provided;                 // the teacher's files, as its `others`
    struct source included[LANGUAGE_COUNT]; // unless empty, each replaces those for one language
    struct strings required;                // the names of the files that a student must hand in
    struct data_files data[LANGUAGE_COUNT]; // for the working folder of a program in that language
    struct data_files binaries;             // the teacher's objects and archives
    struct strings libraries;               // those that are installed, as -l names them
    struct strings reserved;      // fnmatch patterns of the symbols that no student may define
    struct strings originals;     // the texts of provided files from before the judge edited them
    char *program_name;           // or NULL for the default
    char *make_target;            // or NULL, for a build that the judge makes by itself
    struct data_files make_files; // all that is provided, at the paths where make finds it
    struct allowances may;        // what its programs may use
    bool traps_missing;           // a function that nobody defines ends the run that calls it
    bool uses_contest_standard;
    // The compiler gets this much, where its language would give it less.
    int compiler_ms;
    int64_t compiler_bytes;
    int64_t max_code_bytes; // of the student's files that are built; 0 for no limit
};

// Refuses, by name, a flag that is not known to be harmless.
bool recipe_add_flag(struct build_recipe *recipe, const char *flag, struct error *error);
// Whether it is installed shows only once something is built.
bool recipe_add_library(struct build_recipe *recipe, const char *name, struct error *error);
// Reads a file of the teacher's. `name` is as listed, and may have folders. It replaces any file of
// the student's that is called so.
bool recipe_add_provided(struct build_recipe *recipe, const char *name, const char *path,
                         struct error *error);
// The same for a source or a header that the judge has written.
bool recipe_add_text(struct build_recipe *recipe, const char *name, const char *text,
                     struct error *error);
// Call it after the provided files are added.
bool recipe_require_file(struct build_recipe *recipe, const char *name, struct error *error);
void recipe_free(struct build_recipe *recipe);

// The rest take NULL for the default build.
bool recipe_uses_make(const struct build_recipe *recipe);
bool recipe_provides_makefile(const struct build_recipe *recipe);
bool recipe_has_flags(const struct build_recipe *recipe);
// Whether its programs load shared libraries, as they do if it names any.
bool recipe_has_libraries(const struct build_recipe *recipe);
// Whether its provided sources are unit tests, which a student's code may neither read nor change.
bool recipe_has_tests(const struct build_recipe *recipe);
// Adds the functions that -Wl,--wrap= names.
void recipe_wrapped(const struct build_recipe *recipe, struct strings *names);
// Whether the recipe was written for C, as one with -std=c99 or a required stack.c is.
bool recipe_is_c_only(const struct build_recipe *recipe);
// The teacher's files for a submission in this language, as its `others`.
const struct source *recipe_provided(const struct build_recipe *recipe,
                                     const struct language *language);
// Whether the teacher's files hold the program's main.
bool recipe_provides_main(const struct build_recipe *recipe);
// Adds the flags that mean something to this language's compiler.
void recipe_flags_for(const struct build_recipe *recipe, const struct language *language,
                      struct strings *flags);
void recipe_digest(const struct build_recipe *recipe, struct digest *digest);
// What each builder says of a required file that is absent.
char *describe_missing_file(const char *name);
// Whether the flag turns warnings into errors.
bool flag_makes_errors(const char *flag);
