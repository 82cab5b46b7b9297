// What a build is asked for.
#pragma once

#include "lang/binding.h"
#include "lang/recipe.h"

enum form {
    FORM_ANY,
    FORM_FUNCTION,
    FORM_PROGRAM,
};

struct compile_options {
    const struct interface *interface; // may be NULL for FORM_PROGRAM
    enum form form;
    bool sanitize;
    const char *varied_constant;       // a global that each input sets, or NULL
    const struct stop *stop;           // or NULL
    const struct build_recipe *recipe; // or NULL
};

// "function" or "program"; NULL for FORM_ANY.
static inline const char *form_name(enum form form) {
    static const char *const names[] = {[FORM_FUNCTION] = "function", [FORM_PROGRAM] = "program"};
    return names[form];
}
