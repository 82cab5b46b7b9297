// The checker for text. Both texts are read as streams, so their size costs no memory.
#pragma once

#include "evaluate/checkers/words.h"

// Each returns false, with errno, only if a text cannot be read.
bool compare_text(const struct comparison *comparison, struct blob expected, struct blob got,
                  struct mismatch *mismatch);
// A hash that two texts share if they differ only in what the comparison ignores. Tolerance aside.
bool hash_text(const struct comparison *comparison, struct blob text, uint64_t *hash);
