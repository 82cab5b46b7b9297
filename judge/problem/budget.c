#include "problem/budget.h"

#include <math.h>

// Making and copying this much input takes about as long as starting a process.
#define BYTES_A_RUN (32.0 * KIB)
#define SLOW_RUN_MS 16

struct budget budget_cost(const struct outcome *outcome, int64_t input_bytes) {
    double time_ms = MAX(outcome->cpu_ms, outcome->wall_ms);
    // Rounding up to a power of two hides the noise in a slow run's time.
    if (time_ms > SLOW_RUN_MS)
        time_ms = exp2(ceil(log2(time_ms)));
    return (struct budget){.runs = 1 + (double)input_bytes / BYTES_A_RUN, .time_ms = time_ms};
}

void budget_spend(struct budget *budget, struct budget cost) {
    if (!budget)
        return;
    budget->runs -= cost.runs;
    budget->time_ms -= cost.time_ms;
}

bool budget_is_spent(const struct budget *budget) {
    return budget && (budget->runs <= 0 || budget->time_ms <= 0);
}
