// Makes the files that were selected for a problem into a source to judge.
#pragma once

#include "grading/matching/students.h"

// Starts as {0}.
struct selection {
    const struct handin *handin;
    size_t problem;
    const struct submitted_file **files; // the principal one first
    size_t count;
};
#define AUTO_SELECTION AUTO(selection_free)

void selection_free(struct selection *selection);

// These are thread-safe.
bool submission_load(const struct class *class, const struct selection *selection,
                     struct source *source, struct error *error);
bool submission_load_file(const struct submitted_file *file, struct source *source,
                          struct error *error);
// The SHA-256 of the principal file's own bytes.
bool submission_sha256(const struct selection *selection, struct hash *sha256, struct error *error);
