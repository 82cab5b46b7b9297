// Why a solution is slow: its time on ever larger parts of the input that was too much for it.
#pragma once

#include "problem/suite.h"

enum growth_kind {
    GROWTH_UNCLEAR,
    GROWTH_HANGS,  // even on the smallest input
    GROWTH_SUDDEN, // quick, then stuck
    GROWTH_EXPONENTIAL,
    GROWTH_POLYNOMIAL,
};

struct timing {
    char size[32]; // such as "14x14"
    double scale;  // the number of items, or the value of a lone number
    double time_ms;
};

// Starts as {0}; `summary` is NULL if nothing was measured.
struct growth {
    enum growth_kind kind;
    struct timing *finished;
    size_t finished_count;
    char *summary;
    const char *advice; // the end of the summary, which names no size
    struct input stuck; // the smallest that did not finish; empty if none was found
};

bool growth_measure(const struct solution *solution, const struct suite *suite,
                    const struct testcase *too_slow, struct growth *growth, struct error *error);
const char *growth_name(enum growth_kind kind);
void growth_free(struct growth *growth);
