// A small, whole problem for an author to start from.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/strings.h"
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

// starter_body.c: The statements of a starter program: they read a function's parameters and print
// its answer.

// Function `index` of the signature. Each line starts with `indent`, and the last has no newline.
char *starter_body(const struct signature *signature, size_t index, enum language_id language,
                   const char *indent);
// A name for a variable of the starter's own, which gives way to the parameters.
char *unused_name(const struct signature *signature, const char *wanted);
// The empty value of a type, as an expression.
const char *zero_of(const struct type *type, enum language_id language);
// What is asked where the answer is not the result, as a sentence; otherwise NULL.
char *describe_task(const struct signature *signature);
