#include "base/random.h"

struct random random_stream(uint64_t seed, const char *label) {
    struct random random = {seed};
    for (; *label; label++)
        random.state = random_next(&random) ^ (unsigned char)*label;
    return random;
}

uint64_t random_next(struct random *random) {
    uint64_t mixed = random->state += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ mixed >> 31;
}

int64_t random_in(struct random *random, struct range range) {
    unsigned __int128 width = (unsigned __int128)((uint64_t)range.high - (uint64_t)range.low) + 1;
    return (int64_t)((uint64_t)range.low + (uint64_t)(width * random_next(random) >> 64));
}

int64_t random_below(struct random *random, int64_t count) {
    return random_in(random, (struct range){0, count - 1});
}

int64_t range_clamp(struct range range, int64_t number) {
    return number < range.low ? range.low : number > range.high ? range.high : number;
}

int64_t range_part(struct range range, unsigned parts) {
    return (int64_t)(((uint64_t)range.high - (uint64_t)range.low) / parts);
}
