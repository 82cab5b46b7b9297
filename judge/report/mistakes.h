// What a teacher is told that a program got wrong. The words hold no value, name or line of the
// student's, so that all who made one mistake can be counted together.
#pragma once

#include "base/json.h"

// A list of phrases that each complete "23 students ...", none twice: why the report's cases
// failed, as far as that is known, and then each rule that was broken.
json_t *mistakes_of(const json_t *report);
// The phrases as one: "A, B and C".
char *mistakes_joined(const json_t *mistakes);
