// The plan of a build: which of a student's files the program starts in, and in what order the
// others come into question. A folder may also hold a test with its own main, an old copy, another
// exercise, or a file that a second one includes.
//
// The plan is a pure function of the files' names and text, and of what the problem asks. It reads
// tokens and starts no compiler, so the builder has the last word on what a file defines.
#pragma once

#include "lang/compile.h"
#include "lang/fileset.h"

// A file's claim to be built, strongest first.
enum unit_standing {
    STANDING_PROVIDED,
    STANDING_REQUIRED,
    STANDING_CHOSEN, // the caller made it the principal file
    STANDING_ORDINARY,
    STANDING_INCLUDED,  // an ordinary file includes it
    STANDING_SET_ASIDE, // its name marks it as a test or an old copy
};

// What a file seems to offer as a start.
enum entry_point {
    ENTRY_FUNCTION,
    ENTRY_MAIN,    // for Python: no other file imports it, except to try it out
    ENTRY_MENTION, // it only names the function
    ENTRY_NONE,
};

// What the tokens of a source say that it defines and calls. Both lists are sorted.
struct links {
    struct strings functions;
    struct strings calls; // the words that it puts before a bracket
};

struct links links_of(const struct source *file);
void links_free(struct links *links);
// Whether the one calls a function that only the other defines, or imports it.
bool file_uses(const struct source *user, const struct links *of_user, const struct source *other,
               const struct links *of_other);

struct planned_file {
    size_t member;            // its index in the file set
    struct source view;       // the file, and what it includes
    struct strings functions; // those that it seems to define, sorted
    enum unit_standing standing;
    enum entry_point entry;
    bool is_taken; // the problem takes its language
    bool is_whole; // it has a start; or functions but no main, beside a teacher's driver
};

struct build_plan {
    // The teacher's sources, then the student's with the likeliest first.
    struct planned_file *files;
    size_t count;
    const struct planned_file *first; // of the student's, which gives the language; or NULL
    const struct planned_file *root;  // the teacher's driver, or else `first`
    struct strings rivals;            // the names of those with as good a claim as the root
};
#define AUTO_PLAN AUTO(build_plan_free)

// `files` is the set that was made of `source`.
struct build_plan build_plan_make(const struct fileset *files, const struct source *source,
                                  const struct compile_options *options);
void build_plan_free(struct build_plan *plan);
// Whether only the alphabet, or the name main.c, puts one of two starts before the other.
bool plan_files_tie(const struct planned_file *a, const struct planned_file *b);
// Whether the several files, which have no principal one, make a single program: no two define the
// same function, and either a main needs another file, or at most one is of no use to the others or
// to the teacher's files.
bool plan_is_one_program(const struct source *sources, const struct build_recipe *recipe);
