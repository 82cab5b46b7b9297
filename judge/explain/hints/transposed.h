// The probes with the rows and columns of their grids exchanged. Where that changes no answer, a
// known mistake on these is the same mistake made the other way round: with its loops, or with the
// branches that break its ties, in the other order.
#pragma once

#include "explain/hints/probes.h"

// Fills `transposed` with a case for each probe. It stays empty unless the problem has a grid, and
// the reference gives every transposed probe the same answer as the original.
bool probes_transpose(const struct probes *probes, const struct solution *reference,
                      struct probes *transposed, struct error *error);
