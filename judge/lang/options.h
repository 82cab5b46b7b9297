// What a build is asked for.
#pragma once

#include "lang/binding.h"
#include "lang/recipe.h"

enum form {
    FORM_ANY,
    FORM_FUNCTION,
    FORM_PROGRAM,
};

// A further build that is made to learn something about the code. See inspect.h.
enum inspection {
    INSPECT_NOTHING,
    INSPECT_CALLS,
    INSPECT_ENTRIES,
    INSPECT_RECURSION,
    INSPECT_WARNINGS,
    INSPECT_LEAKS,
};

struct compile_options {
    const struct interface *interface; // may be NULL for FORM_PROGRAM
    enum form form;
    bool sanitize;
    const char *varied_constant;       // a global that each input sets, or NULL
    const struct stop *stop;           // or NULL
    const struct build_recipe *recipe; // or NULL
    bool recovers;                     // with `sanitize`: UBSan reports a fault and goes on
    enum inspection inspection;
    // With INSPECT_ENTRIES: the symbols whose call by the student is reported, and ends the run.
    const struct strings *tripwires;
    // With INSPECT_CALLS: the functions whose __builtin_ spelling is to be a call of them.
    const struct strings *banned;
    bool lists_marks;  // the build also finds its marks; see native/inspected.h
    const bool *takes; // by language: whether other files in it may be built; NULL for all
};

enum after_fault {
    STOP_AT_FAULT, // the run's verdict is wanted
    GO_PAST_FAULT, // its worst fault is wanted, which may follow a harmless one
};

// The same build, with the sanitizers.
static inline struct compile_options with_sanitizers(struct compile_options options,
                                                     enum after_fault after) {
    options.sanitize = true;
    options.recovers = after == GO_PAST_FAULT;
    return options;
}

// "function" or "program"; NULL for FORM_ANY.
static inline const char *form_name(enum form form) {
    static const char *const names[] = {[FORM_FUNCTION] = "function", [FORM_PROGRAM] = "program"};
    return names[form];
}
