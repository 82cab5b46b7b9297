// Tokens and names that nobody can guess. For numbers that a seed repeats, see random.h.
#pragma once

#include <stddef.h>

#include "base/error.h"

// Fills in `length` random hexadecimal digits, at most 256, and a NUL.
bool random_digits(char *digits, size_t length, struct error *error);
