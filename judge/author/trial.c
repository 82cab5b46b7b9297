#include "author/trial.h"

bool trial_run(const struct suite *suite, const struct solver *solver, const size_t order[],
               struct trial *trial, struct error *error) {
    struct failure *failure = &trial->failure;
    for (size_t i = 0; i < suite->problem->case_count; i++) {
        size_t index = order ? order[i] : i;
        failure->expected = suite->cases[index].expected;
        if (!suite_input(suite, index, &failure->input, error) ||
            !solver_ask(solver, &failure->input, NULL, &failure->response, error))
            return false;
        failure->verdict = verdict_of(solver, &failure->response, failure->expected);
        if (failure->verdict != VERDICT_AC) {
            trial->failed_case = index;
            return true;
        }
        trial->slowest_ms = MAX(trial->slowest_ms, failure->response.run.outcome.cpu_ms);
        failure_free(failure);
    }
    return true;
}

enum verdict trial_verdict(const struct trial *trial) {
    return trial->failure.verdict ? trial->failure.verdict : VERDICT_AC;
}

char *trial_message(const struct trial *trial, const struct solver *solver) {
    const struct failure *failure = &trial->failure;
    AUTO_FREE char *reason = verdict_reason(solver, &failure->response, failure->expected, true);
    return xformat("%s: %s", solver->problem->cases[trial->failed_case].name, reason);
}

void trial_free(struct trial *trial) {
    failure_free(&trial->failure);
}
