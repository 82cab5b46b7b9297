// Which students' programs are alike, for a person to judge. No grade depends on it.
//
// For each problem, the judged files of each student become one string of tokens (tokens.c). Lines
// that are also in the starter or the provided code are emptied, and programs that are then equal
// are compared once. An index finds the pairs that can be alike (candidates.c), and sim_c measures
// those (sim.c). The result is kept in the result folder, so a rerun compares only if some program
// changed.
#pragma once

#include "grading/results/records.h"
#include "grading/results/result_folder.h"

// The sandbox must have been started. `problems` is [{"id", "given": {LANGUAGE: the code that every
// student was handed}}]. Returns, for each, {"pairs": [{"a", "b", "percent"}]} with the most alike
// first, or {"note": why there are none}.
// The first few pairs have "sides": for each of the two students, {"id", "name", "lines"}.
// NULL means that the host failed.
json_t *similarity_find(const struct records *records, const json_t *problems,
                        const struct folder *folder, struct error *error);
