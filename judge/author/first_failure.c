#include "author/first_failure.h"

bool first_failure_find(const struct suite *suite, const struct solution *solution,
                        const size_t order[], struct first_failure *first, struct error *error) {
    struct judgement *judgement = &first->failure.judgement;
    for (size_t i = 0; i < suite->problem->case_count; i++) {
        size_t index = order ? order[i] : i;
        if (!judge_case(solution, &suite->cases[index], NULL, judgement, error))
            return false;
        if (judgement->verdict != VERDICT_AC) {
            first->failed_case = index;
            return failure_set_case(&first->failure, suite->problem, &suite->cases[index], error);
        }
        first->slowest_ms = MAX(first->slowest_ms, judgement->response.run.outcome.cpu_ms);
        judgement_free(judgement);
    }
    return true;
}

enum verdict first_failure_verdict(const struct first_failure *first) {
    return first->failure.judgement.verdict ? first->failure.judgement.verdict : VERDICT_AC;
}

char *first_failure_message(const struct first_failure *first, const struct solution *solution) {
    const struct failure *failure = &first->failure;
    AUTO_FREE char *reason =
        judgement_reason(solution, &failure->testcase, &failure->judgement, true);
    return xformat("%s: %s", solution->problem->cases[first->failed_case].name, reason);
}

void first_failure_free(struct first_failure *first) {
    failure_free(&first->failure);
}
