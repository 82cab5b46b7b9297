// A declared problem's cases: from a recipe to bytes, and from those bytes back to values.
#pragma once

#include "problem/problem.h"
#include "run/run.h"

// Appends the case's input in the wire format. `generator` is used only if the recipe says so.
bool declared_case_make(const struct problem *problem, const struct case_plan *plan, uint64_t seed,
                        const struct program *generator, struct buffer *wire, struct error *error);
// About how many bytes that will be.
double declared_case_bytes(const struct problem *problem, const struct case_plan *plan);
// Fails if the case is a sample that states another answer than the reference's.
bool declared_sample_check(const struct problem *problem, const struct case_plan *plan,
                           struct blob answer, struct error *error);

// From a user's text: a JSON object as in "samples", or what a program reads. It must be legal.
bool declared_input_parse(const struct problem *problem, const struct buffer *text,
                          struct buffer *wire, struct error *error);
bool declared_input_decode(const struct problem *problem, struct blob wire, struct input *input,
                           struct error *error);
// Appends what a solution in that form reads.
bool declared_input_encode(const struct problem *problem, struct blob wire, enum form form,
                           int64_t varied_constant, struct buffer *encoded, struct error *error);
