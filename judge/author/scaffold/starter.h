// The file that a student starts from. It compiles, and gives an empty answer to everything.
#pragma once

#include "problem/problem.h"

// Writes a program, whatever the form, if the problem declares no function.
void starter_write(const struct problem *problem, enum language_id language, enum form form,
                   struct buffer *out);
