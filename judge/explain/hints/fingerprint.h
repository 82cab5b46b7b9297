// A solution's fingerprint: how it does on each probe.
#pragma once

#include "explain/hints/probes.h"

enum probe_verdict {
    PROBE_UNKNOWN, // too slow, or not asked
    PROBE_RIGHT,
    PROBE_WRONG,
    PROBE_CRASH,
};

struct probe_result {
    enum probe_verdict verdict;
    uint64_t answer_hash;
    int64_t integer; // the answer, if it is one integer
};

// Each fills in `results`, which has room for every probe.
// A student's solution may keep state, so each probe gets a process.
bool fingerprint_student(const struct probes *probes, const struct solution *student, int jobs,
                         struct probe_result results[], struct error *error);
// A known mistake answers `count` probes, from `first` on, in as few processes as it can.
bool fingerprint_known(const struct probes *probes, const struct solution *known, size_t first,
                       size_t count, struct budget *budget, struct probe_result results[],
                       struct error *error);
