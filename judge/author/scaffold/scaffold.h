// A small, whole problem for an author to start from.
#pragma once

#include "lang/binding.h"
#include "problem/problem.h"

// scaffold.c

// The folder must be new or empty. Adds the paths of the files that it writes to `written`.
// `kind` is "text", or the name of a folder in examples/problems, which is built into the judge.
bool scaffold_problem(const char *folder, const char *kind, struct strings *written,
                      struct error *error);

// starter.c: The file that a student starts from. It compiles, and gives an empty answer to
// everything.

// Writes a program, whatever the form, if the problem declares no function.
void starter_write(const struct problem *problem, enum language_id language, enum form form,
                   struct buffer *out);
// Whether it is a lab, in which the teacher's driver has the main function.
bool has_provided_driver(const struct problem *problem);
// It includes the provided headers, and leaves their functions to be defined.
void lab_starter_write(const struct problem *problem, struct buffer *out);
