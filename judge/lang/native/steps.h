// The steps of a build, each confined to the toolchain and a private folder. A step returns false
// only when the host failed; whether the student's text got through is in the attempt.
#pragma once

#include "lang/diagnostic.h"
#include "lang/fileset.h"
#include "lang/native/object.h"
#include "lang/native/toolchain.h"
#include "lang/options.h"

// An object file that is compiled already.
struct linked_object {
    const struct source *file;
    const struct object_facts *facts;
    bool is_provided;
    bool is_teachers_alone; // it is provided, and includes no file of the student's
};

struct build {
    const struct toolchain *toolchain; // for `unit`
    const struct toolchain *linker;    // that of C++, if any object is C++
    const struct compile_options *options;
    const char *folder;
    const struct fileset *listed_files; // those in the folder, if marks are wanted; or NULL
    const struct source *unit;     // the file to compile and link; NULL to link `objects` alone
    struct linked_object *objects; // the teacher's come first
    size_t object_count;
};

struct attempt {
    bool succeeded;
    char *limit;       // the limit that the compiler ran into, as a sentence; or NULL
    struct buffer log; // what the latest step printed
    struct diagnostics diagnostics;
    bool blames_teacher; // its errors name the teacher's files alone, in a log that is cut since
    struct object_facts facts;
    struct strings marks;
};
#define AUTO_ATTEMPT AUTO(attempt_free)

// A folder with every file of the set but the teacher's sources.
struct scratch *build_folder_make(const struct fileset *files, enum build_purpose purpose,
                                  const struct strings *banned, struct error *error);
// Compiles the unit's text between `before` and `after`. Starts the attempt afresh.
bool build_object(const struct build *build, const char *before, const char *after,
                  struct attempt *attempt, struct error *error);
// The same for a file of the folder as it stands, whose object becomes the unit's.
bool build_file(const struct build *build, const char *name, struct attempt *attempt,
                struct error *error);
// Fills in the attempt's facts from the unit's object.
bool build_read_object(const struct build *build, struct attempt *attempt, struct error *error);
// The names of the functions in the program that was linked last, as the compiler spelt them.
bool build_list_functions(const struct build *build, struct strings *symbols, struct error *error);
// Runs one of the toolchain's commands, and adds what it prints to the attempt's diagnostics.
bool build_step(const struct build *build, const struct strings *command, struct attempt *attempt,
                struct error *error);
// The name of a file's object in the build folder; `prefix` is from build_files.h.
char *object_name(const char *prefix, const struct source *file);
// Why it failed, in one line.
const char *attempt_cause(const struct attempt *attempt);
void attempt_free(struct attempt *attempt);
