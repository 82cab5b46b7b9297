// The steps of a build, each confined to the toolchain and a private folder. A step returns false
// only when the host failed; whether the student's text got through is in the attempt.
#pragma once

#include "base/strings.h"
#include "lang/compile.h"
#include "lang/diagnostic.h"
#include "lang/fileset.h"
#include "lang/native/toolchain.h"

// object.c: What an object file holds, as readelf lists it. The judge itself never parses a
// student's ELF.

// Starts as {0}. The lists name symbols as the compiler does, and those of global ones are sorted.
struct object_facts {
    bool defines_main;
    int64_t static_bytes; // code and data, once loaded
    struct strings defined, undefined;
    struct strings plain_names; // those defined that could clash with the C library's
    struct strings functions;   // all that it defines, the static ones too
    // In a problem of unit tests: the functions that a teacher's unit wants from a library.
    struct strings from_library;
};

// Reads the output of `readelf --wide --sections --symbols`. False if the object has a section
// that is not allowed.
bool object_read_listing(const char *listing, struct object_facts *facts);
// Whether it was compiled from a file of unit tests.
bool object_has_tests(const struct object_facts *facts);
void object_facts_free(struct object_facts *facts);
// A symbol of a linked program, as the compiler spelt it.
const char *without_symbol_prefix(const char *symbol);
// For a list of symbols that is sorted.
bool symbols_contain(const struct strings *symbols, const char *name);
// Sorts the list and drops repeats.
void symbols_sort(struct strings *symbols);
// Whether the symbol seems to be that of one of these functions, a sorted list, in C or in C++.
bool symbol_is_of(const char *symbol, const struct strings *functions);

// inspected.c: Keeps the code that another build inspects the same as the code that was judged.
//
// That build has other flags, and some of them show as macros. So in its copy of a student's file,
// the names by which a program would ask about them are respelt, and answer as in the judged build.
// The system's headers still see the truth. Directives that would hide something are blanked.
//
// Macros can do what the text does not show, so the preprocessor is asked too. Its output gives a
// build's marks: one for each branch of an #if that it takes, by which two builds can be compared,
// and HIDING_MARK if a macro has spelt what would have been blanked or respelt.

// What a respelt name starts with.
#define RESPELT_PREFIX "__judged"
#define HIDING_MARK "hiding"

// Rewrites the text of a student's file. `banned` is as in the options, and may be NULL.
void text_for_purpose(struct buffer *text, enum build_purpose purpose,
                      const struct strings *banned);
// `file` is the file's index in its set.
void text_add_marks(struct buffer *text, size_t file);
// `listing` is what the preprocessor makes of a unit whose files went through both of the above.
void read_marks(const char *listing, const struct fileset *files, enum build_purpose purpose,
                const struct strings *banned, struct strings *marks);
// Whether it names a part of the sanitizers, of the judge or of the allocator's insides.
bool source_meddles(const struct source *source);

// An object file that is compiled already.
struct linked_object {
    const struct source *file;
    const struct object_facts *facts;
    bool is_provided;
    bool is_teachers_alone; // it is provided, and includes no file of the student's
    bool is_archive;
};

struct build {
    const struct toolchain *toolchain; // for `unit`
    const struct toolchain *linker;    // that of C++, if any object is C++
    const struct compile_options *options;
    const char *folder;
    const struct fileset *files; // those in the folder; or NULL
    struct traps *traps; // what to link in the place of missing functions, and add to; or NULL
    const struct fileset *listed_files; // those in the folder, if marks are wanted; or NULL
    const struct source *unit;     // the file to compile and link; NULL to link `objects` alone
    struct linked_object *objects; // the teacher's come first
    size_t object_count;
};

struct build_attempt {
    bool succeeded;
    char *limit; // the limit that the compiler ran into, as a sentence; or NULL
    struct diagnostics diagnostics;
    bool blames_teacher; // its errors name the teacher's files alone, in a log that is cut since
    char *distrust;      // why a student's text in a teacher's unit may have changed it; or NULL
    struct object_facts facts;
    struct strings marks;
};
#define AUTO_BUILD_ATTEMPT AUTO(build_attempt_free)

// A folder with every file of the set but the teacher's sources.
struct scratch *build_folder_make(const struct fileset *files, enum build_purpose purpose,
                                  const struct strings *banned, struct error *error);
// Compiles the unit's text between `before` and `after`. Starts the attempt afresh.
bool build_object(const struct build *build, const char *before, const char *after,
                  struct build_attempt *attempt, struct error *error);
// The same for a file of the folder as it stands, whose object becomes the unit's.
bool build_file(const struct build *build, const char *name, struct build_attempt *attempt,
                struct error *error);
// Compiles a text for its diagnostics alone, and leaves the unit's object as it is.
bool build_trial(const struct build *build, const char *text, struct build_attempt *attempt,
                 struct error *error);
// Appends what the preprocessor makes of a file of the folder. Fails the attempt if that is too
// much.
bool build_preprocess(const struct build *build, const char *name, struct buffer *listing,
                      struct build_attempt *attempt, struct error *error);
// Fills in the attempt's facts from the unit's object.
bool build_read_object(const struct build *build, struct build_attempt *attempt,
                       struct error *error);
// The names of the functions in the program that was linked last, as the compiler spelt them.
bool build_list_functions(const struct build *build, struct strings *symbols, struct error *error);
// Runs one of the toolchain's commands, and adds what it prints to the attempt's diagnostics.
bool build_step(const struct build *build, const struct strings *command,
                struct build_attempt *attempt, struct error *error);
// The name of a file's object in the build folder; `prefix` is from toolchain.h.
char *object_name(const char *prefix, const struct source *file);
// Why it failed, in one line.
const char *attempt_cause(const struct build_attempt *attempt);
void build_attempt_free(struct build_attempt *attempt);
