// What a build is asked for.
#pragma once

#include "lang/binding.h"

enum form {
    FORM_ANY,
    FORM_FUNCTION,
    FORM_PROGRAM,
};

struct compile_options {
    const struct interface *interface; // may be NULL for FORM_PROGRAM
    enum form form;
    bool sanitize;
    const char *varied_constant; // a global that each input sets, or NULL
    const struct stop *stop;     // or NULL
};

// "function" or "program"; NULL for FORM_ANY.
const char *form_name(enum form form);
