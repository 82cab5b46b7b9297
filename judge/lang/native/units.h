// The C and C++ files of a plan, as the build finds out what they define. Files join the root as
// members of a library would, when they define a symbol that is still missing. Where several
// could, their names decide, and if the names do not, the choice is a doubt for the teacher.
#pragma once

#include "lang/native/steps.h"
#include "lang/plan.h"

struct unit {
    size_t member;      // its index in the file set
    struct source view; // the file, and what it includes
    enum unit_standing standing;
    enum entry_point entry;
    struct strings functions; // those that it seems to define, sorted
    struct strings declared;  // the words at file scope, sorted
    bool is_compiled, is_linked;
    bool rivals_root;
    struct build_attempt attempt;
    char *wanted_for; // the symbol that it was linked for, or NULL
};

// The teacher's units, and then the student's, with the likeliest root first.
struct units {
    struct unit *items;
    size_t count;
    bool is_one_submission; // every file was handed in for this problem
};

struct units units_rank(const struct fileset *files, const struct source *source,
                        const struct compile_options *options);
void units_free(struct units *units);
// The student's units that are not linked, in the order in which to ask them for a symbol.
// Returns how many indexes it wrote to `order`, which has room for all.
size_t units_order_helpers(const struct units *units, size_t order[]);
// By its object, or by its tokens if it does not compile.
bool unit_defines(const struct unit *unit, const char *symbol);
// Whether a linked unit includes this file.
bool unit_is_included(const struct units *units, const struct unit *unit);
// Whether it is linked, or a linked unit includes it or the header that is named after it.
bool unit_is_used(const struct units *units, const struct unit *unit);
// Whether the unit's definition of a symbol should replace the library's in `user`.
bool unit_may_override(const struct units *units, const struct unit *unit, const struct unit *user,
                       const char *symbol);
// Whether a teacher's unit includes a file that only a student can supply, be it there or not.
bool unit_includes_students_file(const struct fileset *files, const struct unit *unit);
// A sentence if a file that was left out has as good a claim as one that was linked; or NULL.
char *units_find_doubt(const struct units *units, const struct unit *root, struct strings *rivals);
