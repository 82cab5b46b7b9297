// A solution's fingerprint: how it does on each probe.
#pragma once

#include <pthread.h>

#include "explain/hints/hints.h"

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

bool probe_fails(struct probe_result result);

// Each fills in `results`, which has room for every probe.
// Answers `count` probes, from `first` on, in as few processes as it can.
bool fingerprint_part(const struct probes *probes, const struct solution *solution, size_t first,
                      size_t count, struct budget *budget, struct probe_result results[],
                      struct error *error);
// Answers them all. A solution that seems to keep state gets a process for each.
bool fingerprint_student(const struct probes *probes, const struct solution *student, int jobs,
                         struct probe_result results[], struct error *error);

// What one known mistake has answered so far, which is kept for the rest of a class. The two kinds
// of answer stay apart, so that a hint does not depend on who was judged before.
struct known_answers {
    pthread_mutex_t lock;
    struct probe_result *alone;    // each in a process of its own
    struct probe_result *together; // all of them, from shared processes
    bool has_together;
};

// Returns an array, with one item for each mistake.
struct known_answers *known_answers_make(size_t mistakes, const struct probes *probes);
void known_answers_free(struct known_answers *all);
