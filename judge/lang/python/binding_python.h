// How Python spells what a problem declares.
#pragma once

#include "lang/binding.h"

// A parameter's name, with an underscore after it if Python needs the word.
char *python_variable(const char *name);
