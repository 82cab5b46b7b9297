// The cases and groups of a text problem, from a folder of test files.
#pragma once

#include "problem/problem.h"

// Each subfolder is a group, and all cases but the samples share 100 points equally. A folder with
// no test files gives no cases, which is left to the caller to refuse.
bool tests_plan(const char *folder, struct problem *problem, struct error *error);
// Raises the output limit to leave room for the longest answer, or fails if the problem states one
// that is too low.
bool tests_fit_output_limit(struct problem *problem, bool is_stated, struct error *error);
// Makes the problem's key cover the names and bytes of its test files.
bool tests_digest(struct problem *problem, struct error *error);
// Adds the paths of a case's input, answer, given and written files, in that order. The first two
// are "" if the case has none, and so is that of an empty folder.
void case_files_list(const struct case_files *files, struct strings *paths);
void case_files_free(struct case_files *files);
