// All of the judge's code that a sanitized build by make gets.
#include "report.c"

const char *__asan_default_options(void) {
    return WIRE_ASAN_OPTIONS;
}

const char *__ubsan_default_options(void) {
    return WIRE_UBSAN_OPTIONS;
}
