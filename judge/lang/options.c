#include "lang/options.h"

const char *form_name(enum form form) {
    static const char *const names[] = {[FORM_FUNCTION] = "function", [FORM_PROGRAM] = "program"};
    return names[form];
}
