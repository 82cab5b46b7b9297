#include "author/stress/stress.h"

#define MORE_TIMINGS 4

bool time_again(const struct solution *solution, const struct testcase *testcase, double doubted_ms,
                double *ms, struct error *error) {
    for (int i = 0; *ms > doubted_ms && i < MORE_TIMINGS; i++) {
        AUTO_JUDGEMENT struct judgement again = {0};
        if (!judge_case(solution, testcase, NULL, &again, error))
            return false;
        if (again.verdict == VERDICT_AC)
            *ms = MIN(*ms, again.response.run.outcome.cpu_ms);
    }
    return true;
}

static bool find_in_reading(const struct suite *suite, const struct solution *solution,
                            const size_t order[], struct first_failure *first,
                            struct error *error) {
    struct judgement *judgement = &first->failure.judgement;
    for (size_t i = 0; i < suite->problem->case_count; i++) {
        size_t index = order ? order[i] : i;
        if (!judge_case(solution, &suite->cases[index], NULL, judgement, error))
            return fail_within(error, "case %s", suite->problem->cases[index].name);
        if (judgement->verdict != VERDICT_AC) {
            first->failed_case = index;
            return failure_set_case(&first->failure, suite->problem, &suite->cases[index], error);
        }
        double ms = judgement->response.run.outcome.cpu_ms;
        if (first->slowest_ms < first->doubted_ms &&
            !time_again(solution, &suite->cases[index], first->doubted_ms, &ms, error))
            return false;
        first->slowest_ms = MAX(first->slowest_ms, ms);
        first->peak_kib = MAX(first->peak_kib, judgement->response.run.outcome.peak_kib);
        first->worse_views |= judgement->worse_views;
        judgement_free(judgement);
    }
    return true;
}

bool first_failure_find(const struct suite *suite, const struct solution *solution,
                        const size_t order[], struct first_failure *first, struct error *error) {
    if (!find_in_reading(suite, solution, order, first, error))
        return false;
    // As in `judge run`, it is enough to pass in one reading of the test files.
    for (size_t i = 0; i < suite->other_count && first_failure_verdict(first) != VERDICT_AC; i++) {
        AUTO_FIRST_FAILURE struct first_failure other = {.doubted_ms = first->doubted_ms};
        if (!reading_suits_checker(&suite->others[i]))
            continue;
        if (!find_in_reading(&suite->others[i], solution, order, &other, error))
            return false;
        if (first_failure_verdict(&other) == VERDICT_AC) {
            first_failure_free(first);
            first->slowest_ms = other.slowest_ms;
            first->peak_kib = other.peak_kib;
            first->worse_views = other.worse_views;
        }
    }
    return true;
}

enum verdict first_failure_verdict(const struct first_failure *first) {
    return failure_is_empty(&first->failure) ? VERDICT_AC : first->failure.judgement.verdict;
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
