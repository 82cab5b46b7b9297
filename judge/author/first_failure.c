#include "author/first_failure.h"

bool first_failure_find(const struct suite *suite, const struct solution *solution,
                        const size_t order[], struct first_failure *first, struct error *error) {
    struct failure *failure = &first->failure;
    for (size_t i = 0; i < suite->problem->case_count; i++) {
        size_t index = order ? order[i] : i;
        failure->expected = suite->cases[index].expected;
        if (!suite_input(suite, index, &failure->input, error) ||
            !solution_run(solution, &failure->input, NULL, &failure->response, error))
            return false;
        failure->verdict = verdict_of(solution, &failure->response, failure->expected);
        if (failure->verdict != VERDICT_AC) {
            first->failed_case = index;
            return true;
        }
        first->slowest_ms = MAX(first->slowest_ms, failure->response.run.outcome.cpu_ms);
        failure_free(failure);
    }
    return true;
}

enum verdict first_failure_verdict(const struct first_failure *first) {
    return first->failure.verdict ? first->failure.verdict : VERDICT_AC;
}

char *first_failure_message(const struct first_failure *first, const struct solution *solution) {
    const struct failure *failure = &first->failure;
    AUTO_FREE char *reason = verdict_reason(solution, &failure->response, failure->expected, true);
    return xformat("%s: %s", solution->problem->cases[first->failed_case].name, reason);
}

void first_failure_free(struct first_failure *first) {
    failure_free(&first->failure);
}
