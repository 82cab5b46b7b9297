// A fixed set of inputs on which solutions are compared with each other, and their answer sheets.
#pragma once

#include "explain/differential.h"
#include "problem/suite.h"

enum probe_verdict {
    PROBE_UNKNOWN, // too slow, or not asked
    PROBE_RIGHT,
    PROBE_WRONG,
    PROBE_CRASH,
};

struct probe_result {
    enum probe_verdict verdict;
    int64_t answer;
};

// Starts as {0}. The inputs are in order of size.
struct probes {
    struct input_list list;
    int64_t *expected;
};

bool probes_make(const struct suite *suite, const struct solution *reference, struct probes *probes,
                 struct error *error);
void probes_free(struct probes *probes);
// Each fills `sheet`, which has room for every question.
// A student's solution may keep state, so each question gets a process.
bool fingerprint_student(const struct probes *probes, const struct solution *student, int jobs,
                         const struct stop *stop, struct probe_result results[],
                         struct error *error);
// A known mistake answers `count` questions, from `first` on, in as few processes as it can.
bool fingerprint_known(const struct probes *probes, const struct solution *known, size_t first,
                       size_t count, const struct stop *stop, struct probe_result results[],
                       struct error *error);
