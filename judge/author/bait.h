// The inputs that a hunt tries. They come in rounds; each round has one size and one way of
// drawing, and depends only on the suite's seed and its own number.
#pragma once

#include "explain/duel.h"
#include "problem/suite.h"

// After this many rounds, every kind has had its turn.
#define BAIT_KINDS 12

// Thread-safe. Fills an empty batch with up to `most_inputs` inputs.
bool bait_round(const struct suite *suite, size_t round, size_t most_inputs, struct batch *batch,
                struct error *error);
