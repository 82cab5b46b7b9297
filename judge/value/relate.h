// Parameters that are made from another's items: a target that is present, a word's anagram.
#pragma once

#include "value/draw.h"

// Whether the relation means anything for that parameter.
bool can_relate(const struct signature *signature, size_t index, enum relation relation);
// Remakes the parameter, if the relation means anything for it. The input then needs repair.
void relate(const struct signature *signature, size_t index, enum relation relation,
            struct random *random, struct input *input);
