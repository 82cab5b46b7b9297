// A submission's C and C++ files on their way to one program: finds the root, compiles it, and
// adds other files until the linker misses nothing.
#pragma once

#include "lang/native/units.h"

struct project {
    struct compile_options options;
    struct fileset files;
    struct units units;
    struct scratch *folder;

    struct unit *root;    // NULL if the program starts in the teacher's code
    struct unit *broken;  // another unit that is needed and does not compile; or NULL
    struct attempt whole; // the root's compilation, and the link
    enum form form;       // FORM_ANY if the text is valid but fits neither form
    int program;          // in memory, or -1
    const struct toolchain *linker;
    struct strings notes;
};
#define AUTO_PROJECT AUTO(project_free)

// `project` starts as {0}. False means that the host or the problem failed.
bool project_build(const struct source *source, const struct compile_options *options,
                   struct project *project, struct error *error);
void project_free(struct project *project);
bool project_is_built(const struct project *project);
// How a linked unit was compiled.
const struct attempt *project_attempt(const struct project *project, const struct unit *unit);
// Adds the marks of the linked units, and sorts them.
void project_add_marks(const struct project *project, struct strings *marks);
