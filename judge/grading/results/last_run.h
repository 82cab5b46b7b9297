// What the result folder held before this run, and what of it the run would lose.
#pragma once

#include "grading/results/records.h"
#include "grading/results/result_folder.h"
#include "grading/roster/roster.h"

// {ID: {PROBLEM: outcome}}, as results.jsonl has them.
json_t *last_run_outcomes(const struct folder *folder);
// Backs the folder up, with a warning, if it holds work that `records` lack, or if the first
// release wrote it.
bool last_run_protect(struct folder *folder, const struct records *records, struct error *error);
// Maps the heading of each gradebook column to the `history` of its struct upload.
json_t *last_run_uploads(const struct folder *folder);
// Reads the folder's copy of the roster. `column` is NULL for the one that was used then.
bool last_run_roster(const char *folder, const char *column, struct roster *roster,
                     struct error *error);
