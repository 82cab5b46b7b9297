// What a teacher should know about a run as a whole, before it judges anything.
#pragma once

#include "grading/matching/students.h"

// Of a public seed, a problem without a maximum, and work that has no time.
void warn_of_class(const struct class *class, struct strings *warnings);
// For --add: `manifest` is the earlier run's, and `about` describes this one in the same keys.
void warn_of_other_terms(const json_t *manifest, const json_t *about, struct strings *warnings);
