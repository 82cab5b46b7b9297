// Every legal input, where there are few.
#pragma once

#include "value/domain.h"

// Sets `inputs` to them all, smallest first, and returns how many there are. Returns 0 if there
// are more than `most`. The caller frees the inputs and the array.
size_t enumerate_inputs(const struct signature *signature, size_t most, struct input **inputs);
