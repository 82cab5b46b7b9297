// The inputs that a search tries. They come in rounds; each round has one size and one way of
// drawing, and depends only on the suite's seed and its own number.
#pragma once

#include "explain/differential.h"
#include "problem/suite.h"

// After this many rounds, every kind has had its turn.
#define STRESS_KINDS 12

// Thread-safe. Fills an empty list with up to `max_inputs` inputs.
bool stress_round(const struct suite *suite, size_t round, size_t max_inputs,
                  struct input_list *list, struct error *error);
// The most inputs in one round.
size_t stress_round_size(const struct differential *differential);
