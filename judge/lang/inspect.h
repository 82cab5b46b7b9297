// Questions about C and C++ code that the compiler answers, each in a build of its own. A scan of
// the text would be fooled by macros, comments and strings. native/steps.h says how such a
// build is kept true to the judged one.
//
// `options` are those of a build that succeeded, with the form that it found. False means that the
// host failed.
#pragma once

#include "lang/compile.h"

// A build has this mark if the student's code has assembly once its macros are expanded.
#define ASSEMBLY_MARK "assembly"

// Starts as {0}.
struct call_facts {
    bool is_known; // false if this build failed
    bool calls_through_pointer;
    struct strings marks;
    struct known_function {
        char *name;   // with no namespace or class
        char *symbol; // as the compiler spells it
        bool is_students;
        // It is a library's, and not one that only the compiler or a header asks for.
        bool is_library_call;
        bool is_live;      // something leads to it from the program's start, or could
        bool is_recursive; // it leads to a cycle of calls among the student's functions
    } * functions;
    // A call that the student's code makes, or a library function's address that it takes. Those
    // of a main that is not run, and of its helpers, are left out.
    struct function_use {
        const struct known_function *function;
        bool is_live;
        struct place place; // may be nowhere
    } * uses;
    size_t function_count, use_count;
};

// The library's functions whose __builtin_ spelling gcc may expand in place, or turn into another.
extern const char *const expanded_builtins[];

bool inspect_calls(const struct source *source, const struct compile_options *options,
                   struct call_facts *facts, struct error *error);
void call_facts_free(struct call_facts *facts);
// Whether the judged build calls a library function of this name that the facts know nothing of.
bool call_facts_miss(const struct call_facts *facts, const struct compilation *judged,
                     const char *name);
// For the report of a program that was built with BUILD_ENTRIES or BUILD_RECURSION: adds the
// name of each function that was entered, or that led to a recursion.
bool inspect_watched_calls(const struct program *program, const struct call_facts *facts,
                           const char *report, struct strings *names, struct error *error);

// Starts as {0}, and keeps what is learnt of the judged build.
struct judged_marks {
    bool is_known;
    struct strings marks;
};

// Whether it has an #if that might go another way in another build. Only then does inspect_likeness
// need the marks of a build that is run; the others always have theirs.
bool source_may_branch_by_build(const struct source *source);
// Sets `doubt` to a clause if a build with these marks may not be of the code that was judged, and
// else to NULL.
bool inspect_likeness(const struct source *source, const struct compile_options *options,
                      const struct strings *marks, struct judged_marks *judged, const char **doubt,
                      struct error *error);

// Adds each warning about the student's files, under the problem's flags or else -Wall. A program
// gets no prelude, so what was a warning may be an error, which is added too. `is_known` is false
// if the build failed for another reason.
bool inspect_warnings(const struct source *source, const struct compile_options *options,
                      struct strings *warnings, struct strings *marks, bool *is_known,
                      struct error *error);

// Finds the line of the teacher's files that a sanitizer's "FILE:LINE" names.
void inspect_provided_place(const struct source *provided, const char *location,
                            struct place *place);

// The library's functions that runtime/leaks.c stands in for.
extern const char *const tracked_allocators[];

// For the report of a program that was built with BUILD_LEAKS: adds, as "FILE:LINE", each line of
// the student's that the report has after `word`, WIRE_LEAKED or WIRE_UNCLOSED. `are_all_placed` is
// false if it has a line that is neither the student's, the teacher's nor a library's, or that a
// macro of the student's may have put into theirs.
bool inspect_leaks(const struct program *program, const struct source *source,
                   const struct build_recipe *recipe, const char *report, const char *word,
                   struct strings *places, bool *are_all_placed, struct error *error);

// Starts as {0}, which is no race.
struct race {
    char *memory; // such as "`total`"
    // A place is nowhere if no line of the student's leads to it. Such an access comes last.
    struct access {
        struct place place;
        bool writes;
    } accesses[2];
};
#define AUTO_RACE AUTO(race_free)

// The first race in the report of a program that was built with BUILD_RACES.
bool inspect_race(const struct program *program, const struct source *source, const char *report,
                  struct race *race, struct error *error);
void race_free(struct race *race);
// Whether the code has a fence, a futex or assembly. ThreadSanitizer does not see the order that
// those give, so a race that it reports may be none.
bool orders_threads_unseen(const struct source *source, const struct build_recipe *recipe);

// Starts as {0}.
struct waits {
    struct wait {
        struct place place;
        const char *call; // from a fixed table; or NULL
        size_t threads;
    } * items; // in the order of their lines
    size_t count;
    size_t elsewhere; // the threads that are in no line of the student's
};
#define AUTO_WAITS AUTO(waits_free)

// Where the threads wait, by the report of a program that was built with BUILD_WAITS.
bool inspect_waits(const struct program *program, const struct source *source, const char *report,
                   struct waits *waits, struct error *error);
void waits_free(struct waits *waits);

// Starts as {0}.
struct style_facts {
    struct strings changes; // a clause for each file that would change
    struct buffer diff;     // of those files, up to a bounded size
    bool has_failed;        // on one of the files
};

// An ERROR_INPUT if clang-format refuses the config.
bool inspect_style_config(const struct buffer *config, struct error *error);
// Asks clang-format about the student's files in the judged build. A config that it refuses is an
// ERROR_INPUT.
bool inspect_style(const struct source *source, const struct compile_options *options,
                   const struct compilation *judged, const struct buffer *config,
                   struct style_facts *facts, struct error *error);
