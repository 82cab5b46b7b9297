// The loader of a problem.json.
#pragma once

#include "problem/problem.h"

// Fills in a problem whose folder and defaults are set.
bool problem_json_load(struct problem *problem, struct error *error);
// The document in a problem.json or an assignment file, before any check of its keys.
json_t *problem_json_read(const char *path, struct error *error);
// Appends the document laid out for people: one line for each parameter, sample and case.
void problem_json_lay_out(const json_t *document, struct buffer *text);
