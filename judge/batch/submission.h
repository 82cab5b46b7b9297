// One of a student's files, with the local headers that it includes.
#pragma once

#include "batch/class.h"

// Thread-safe. `sha256` is that of the file's own bytes, and may be NULL.
bool submission_load(const struct class *class, const struct student *student,
                     const struct handed *file, struct source *source, struct key *sha256,
                     struct error *error);
