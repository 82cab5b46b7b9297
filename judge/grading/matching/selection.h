// The files of a hand-in that go with one source to one problem. The build links only those of them
// that it needs.
#pragma once

#include "grading/matching/classify_files.h"
#include "grading/matching/load_submission.h"

struct selection selection_around(const struct inventory *inventory,
                                  const struct candidate *principal, size_t problem);
// Whether one program can hold only one of them, as the answer to the problem.
bool are_alternatives(const struct inventory *inventory, const struct candidate *a,
                      const struct candidate *b, size_t problem);
