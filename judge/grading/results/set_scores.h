// A score, a bonus or a lateness that the teacher sets is for the work that they saw. The folder
// remembers which that was, so that what the student hands in later cannot vanish behind the row.
#pragma once

#include "grading/results/adjustments.h"
#include "grading/results/records.h"

// Sets each row's `is_outdated`. `briefs` are those of the last run, by id, and `problems` is
// [{"id"}].
bool set_scores_review(const struct folder *folder, const json_t *briefs,
                       const struct records *records, const json_t *problems,
                       struct adjustments *adjustments, struct error *error);
