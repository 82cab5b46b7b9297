// The fixed cases on which solutions are compared with each other: some of the suite's and, for a
// declared problem, more that are drawn.
#pragma once

#include "explain/input_list.h"
#include "problem/suite.h"

// Starts as {0}.
struct probes {
    struct testcase *cases; // the smallest first
    size_t count;
    int64_t bytes; // of their inputs
    struct case_list drawn;
    struct answers drawn_answers;
};

// `reference` is used only for a declared problem.
bool probes_make(const struct suite *suite, const struct solution *reference, struct probes *probes,
                 struct error *error);
void probes_free(struct probes *probes);
