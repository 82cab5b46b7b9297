// The files that the teacher chose for one student, in adjustments.csv.
#pragma once

#include "grading/matching/classify_files.h"
#include "grading/results/adjustments.h"

struct pick {
    const struct adjustment *adjustment;
    const struct handin *handin;
    const struct submitted_file *file;
};

// Starts as {.adjustments}.
struct picks {
    const struct adjustments *adjustments;
    struct pick *items;
    size_t count;
};
#define AUTO_PICKS AUTO(picks_free)

// A name that fits no file, or two, is an input error.
bool picks_find(struct picks *picks, const struct student *student, struct error *error);
// Sets the candidates' `picked_for`. Call it before the claims are found, and again after: a pick
// that names no problem is for the one that the file claims.
bool picks_apply(const struct picks *picks, struct inventory *inventory, bool claims_known,
                 struct error *error);
void picks_free(struct picks *picks);
