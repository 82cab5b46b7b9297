// The language table: one row for each language that can be judged.
#pragma once

#include "sandbox/sandbox.h"

enum language_id {
    LANGUAGE_C,
    LANGUAGE_CPP,
    LANGUAGE_PYTHON,
    LANGUAGE_COUNT,
};

#define MAX_PRELUDES 4
#define PRELUDE_HEADER "judge-prelude.h"
#define LIGHT_HEADER "light-" PRELUDE_HEADER

struct language {
    enum language_id id;
    const char *name;
    const char *const *extensions;
    const char *package_code; // its name in a problem package
    const char *line_comment;
    const struct builder *builder; // see compile.h
    const struct binding *binding; // writes the call of a declared function
    struct limits compiler_limits;

    // Its abilities.
    bool has_c_syntax;     // the C lexer reads it, so it has #include, mutants and findings
    bool starts_at_main;   // and not at its first line
    bool can_be_inspected; // it has the sanitizers, and the builds of inspect.h
    bool builds_quickly;   // a further build takes well under a second
    bool must_return;      // it is undefined to run off a function's end, even if no value is used

    // The rest is for the native languages, and is NULL otherwise.
    const char *gcc_name, *clang_name;
    const char *x_name;           // for the compiler's -x
    const char *dialect_flag;     // defines or undefines __cplusplus, as its compiler does
    const char *standard;         // the -std flag
    const char *contest_standard; // the newer one that contests use; or NULL
    const char *prelude_header;   // the text of PRELUDE_HEADER, which is precompiled
    // Preludes to try in order. Later ones declare fewer names, so they clash less with the
    // student's.
    const char *preludes[MAX_PRELUDES];
    const char *light_header; // the text of LIGHT_HEADER, a part of the prelude's; or NULL
    const char *support;      // source that is linked in beside the driver, or NULL
};

extern const struct language languages[LANGUAGE_COUNT];

// By the file's extension, in either case; NULL if no language claims it.
const struct language *language_of(const char *file_name);
