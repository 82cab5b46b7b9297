// Proves each layer of the sandbox with one action that it must allow and one that it must stop.
// Every action is harmless if it is not stopped.
#pragma once

#include "run/run.h"

enum need {
    NEED_ALWAYS,
    NEED_UNLESS_WEAK,
    NEED_OPTIONAL,
};

struct layer {
    const char *name;
    enum need need;
    bool (*check)(const struct layer *layer, struct error *error);
    const char *allowed, *denied; // words for runtime/probe.c
    enum ending ending;           // of the denied action
    const char *proof, *advice;
};

extern const struct layer layers[];
extern const size_t layer_count;

// What to do about a failed check. The cause may lie outside the layer that was being checked.
const char *layer_advice(const struct layer *layer, const struct error *error);
