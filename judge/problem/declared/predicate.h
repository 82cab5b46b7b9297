// A problem's validator or checker: a function that is written like a submission, and says yes or
// no. It is built when it is first asked.
#pragma once

#include "base/blob.h"
#include "problem/problem.h"

// `bool valid(PARAMS)`. For a class it is the class itself, with every method returning bool.
// Both take the path, and borrow from the signature.
struct predicate *validator_make(char *path, const struct signature *signature);
// `bool check(PARAMS, expected, got)`.
struct predicate *checker_make(char *path, const struct signature *signature);
void predicate_free(struct predicate *predicate);

// Asks about `count` inputs, which follow each other in `wire`. Thread-safe. That the function
// does not build, or does not return, is an ERROR_INPUT.
bool predicate_ask(const struct problem *problem, struct predicate *predicate,
                   const struct buffer *wire, size_t count, bool verdicts[], struct error *error);
// Asks the problem's validator, if it has one.
bool validate_inputs(const struct problem *problem, const struct input inputs[], size_t count,
                     bool valid[], struct error *error);
