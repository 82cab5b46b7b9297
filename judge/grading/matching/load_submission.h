// One of a student's files, with the local headers that it includes.
#pragma once

#include "grading/matching/students.h"

// Thread-safe. `sha256` is that of the file's own bytes, and may be NULL.
bool submission_load(const struct class *class, const struct student *student,
                     const struct submitted_file *file, struct source *source, struct hash *sha256,
                     struct error *error);
