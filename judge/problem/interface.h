// From a declared signature to the text that calls it and the text that shows it.
#pragma once

#include "compile/compile.h"
#include "problem/input.h"

struct interface interface_make(const char *function, const struct signature *signature);
void interface_free(struct interface *interface);
