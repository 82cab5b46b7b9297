// Which problems each source of a hand-in is for. The first of these that says anything decides:
// the teacher's pick, the lists of files, the function that it defines, samples that it passes, its
// name, and which problem is still unanswered.
#pragma once

#include "grading/matching/classify_files.h"
#include "grading/matching/samples.h"

// Builds a source for a problem and runs it on the samples. False means that the host failed.
struct sample_runner {
    bool (*run)(void *context, size_t problem, const struct source *source,
                enum sample_result *result, struct error *error);
    void *context;
};

// Sets each candidate's `claims` and `is_spare`.
bool find_claims(struct inventory *inventory, const struct sample_runner *runner,
                 struct error *error);
