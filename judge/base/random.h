// SplitMix64: the same numbers from the same seed on every machine.
#pragma once

#include <stdint.h>

struct random {
    uint64_t state;
};

// Both ends are included.
struct range {
    int64_t low, high;
};

// Streams with different labels are independent.
struct random random_stream(uint64_t seed, const char *label);
uint64_t random_next(struct random *random);
int64_t random_in(struct random *random, struct range range);
// From 0 to `count` - 1.
int64_t random_below(struct random *random, int64_t count);
// The member of the range that is nearest to the number.
int64_t range_clamp(struct range range, int64_t number);
// The distance between its ends, divided by `parts`, which is at least 2 so that the result fits.
int64_t range_part(struct range range, unsigned parts);
