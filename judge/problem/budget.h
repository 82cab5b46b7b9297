// A bound on optional work, such as explaining a failure. It counts runs and their CPU time, never
// the wall clock, so a busy host does the same work as an idle one.
#pragma once

#include "sandbox/sandbox.h"

// One thread uses a budget at a time. A NULL budget has no end.
struct budget {
    double runs;    // what ends the work on quick programs, at the same point every time
    double time_ms; // what ends it on slow ones
};

// What one process costs, given that many bytes of input.
struct budget budget_cost(const struct outcome *outcome, int64_t input_bytes);
void budget_spend(struct budget *budget, struct budget cost);
bool budget_is_spent(const struct budget *budget);
