// Adds a pinned case to a problem.json.
#pragma once

#include "problem/problem.h"

// Sets `name` to the case that holds the input, as GROUP/NAME. The file is replaced whole or not
// at all, and is left alone if it pins that input already.
bool pin_input(const char *folder, const struct input *input, char **name, bool *is_new,
               struct error *error);
