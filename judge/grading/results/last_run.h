// What the result folder held before this run, and what of it the run would lose.
#pragma once

#include "grading/results/records.h"
#include "grading/results/result_folder.h"
#include "grading/roster/roster.h"

#define MANIFEST_FORMAT 3

// Starts as {0}, which is also a folder that holds no results.
struct last_run {
    int format;
    json_t *manifest;         // NULL unless it is whole
    const char *damaged_file; // one that is missing, or is not as that run left it; or NULL
};
#define AUTO_LAST_RUN AUTO(last_run_free)

// Damage is no error here, but a folder from a later version of the judge is.
bool last_run_open(const struct folder *folder, struct last_run *last, struct error *error);
void last_run_free(struct last_run *last);
// The digests that a manifest keeps, by which the next run knows damage.
json_t *last_run_seal(const struct folder *folder);
// False if the folder has none.
bool last_run_seed(const struct folder *folder, const struct last_run *last, uint64_t *seed);
// The students, as keys.
json_t *last_run_ids(const struct folder *folder, const struct last_run *last);
// {ID: {PROBLEM: outcome}}, as results.jsonl has them.
json_t *last_run_outcomes(const struct folder *folder);
// {ID: what record_brief gives}
json_t *last_run_briefs(const struct folder *folder);
// Backs the folder up, with a warning, if it holds work that `records` lack, if it is damaged, or
// if the first release wrote it.
bool last_run_protect(struct folder *folder, const struct last_run *last, const json_t *briefs,
                      const struct records *records, struct error *error);
// Maps the heading of each gradebook column to the `history` of its struct upload.
json_t *last_run_uploads(const struct folder *folder);
// Reads the folder's copy of the roster. `column` is NULL for the one that was used then.
bool last_run_roster(const char *folder, const char *column, struct roster *roster,
                     struct error *error);
