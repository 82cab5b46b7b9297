// From a declared signature to the text that calls it and the text that shows it.
#pragma once

#include "lang/language.h"
#include "value/input.h"

// How a problem's function is called.
struct interface {
    char *function;
    char *macros; // those that runtime/call_c.h and call_cpp.hpp expect
    char *signatures[LANGUAGE_COUNT];
};

struct interface interface_make(const char *function, const struct signature *signature);
void interface_free(struct interface *interface);
// Names that could not stand in a declaration beside the others.
bool is_keyword(const char *name);
bool names_size_of(const char *name, const struct param *param);
