// The loader of a declared problem.
//
// Theory of operation
//
// signature.c reads what a student is to write, with the legal values of each parameter (domains.c,
// scalars.c). recipes.c plans the cases, from the problem's groups or from default_groups.c. Later
// cases.c turns each recipe into bytes. answer.c reads what a solution gives back, and match.c says
// whether that is right. A rule or a choice of answers that no key can state is a function of the
// author's (predicate.c).
#pragma once

#include "problem/problem.h"

#define DECLARED_KEYS                                                                              \
    "function", "params", "returns", "answer", "class", "methods", "calls", "samples", "defaults", \
        "generator", "validator", "path_hook", "handout"

// The problem's folder, key and comparison are set already.
bool read_declared(const struct node *root, struct problem *problem, struct error *error);
void declared_free(struct problem *problem);
