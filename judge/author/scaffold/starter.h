// The file that a student starts from. It compiles, and answers 0 or false to everything.
#pragma once

#include "problem/problem.h"

void starter_write(const struct problem *problem, enum language_id language, enum form form,
                   struct buffer *out);
