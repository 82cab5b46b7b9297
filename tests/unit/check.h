// A minimal TAP harness for seeded property tests.
#pragma once

#include <stdio.h>

#include "base/random.h"
#include "base/strings.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("# %s:%d: %s\n", __FILE__, __LINE__, #condition);                               \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

struct property {
    const char *name;
    bool (*holds)(struct random *random);
    int rounds;
};

static inline int check_all(const struct property properties[], size_t count) {
    int failures = 0;
    printf("1..%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        struct random random = random_stream(1, properties[i].name);
        bool held = true;
        for (int round = 0; held && round < properties[i].rounds; round++)
            held = properties[i].holds(&random);
        printf("%sok %zu - %s\n", held ? "" : "not ", i + 1, properties[i].name);
        failures += !held;
    }
    return failures > 0;
}

// Random pieces, with now and then a random byte.
static inline struct buffer jumble(struct random *random, const char *const pieces[],
                                   size_t count) {
    struct buffer text = {0};
    buffer_add(&text, "");
    for (int64_t left = random_below(random, 30); left; left--)
        if (random_below(random, 6))
            buffer_add(&text, pieces[random_below(random, (int64_t)count)]);
        else
            *buffer_extend(&text, 1) = (char)random_next(random);
    return text;
}
