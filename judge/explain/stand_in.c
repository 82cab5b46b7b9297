// Whatever is made from a secret case gives a part of it away. So the input that explains such a
// failure is looked for afresh, and owes nothing to that case.
#include "explain/explain.h"

#include "problem/declared/declared.h"

enum {
    SEARCH_RUNS = 1000,
    SEARCH_MS = 1500,
    SEARCH_ROUNDS = 2 * STRESS_KINDS,
};

static bool try_drawn_inputs(const struct suite *suite, struct differential *test,
                             struct failure *found, struct error *error) {
    for (size_t round = 0, tried;
         round < SEARCH_ROUNDS && failure_is_empty(found) && !differential_is_over(test); round++)
        if (!stress_try_round(suite, round, test, &tried, found, error))
            return false;
    return true;
}

// Those that were skipped may fail too.
static bool try_open_cases(const struct result *result, struct differential *test,
                           struct failure *found, struct error *error) {
    const struct problem *problem = result->suite->problem;
    for (size_t i = 0, unused;
         i < problem->case_count && failure_is_empty(found) && !differential_is_over(test); i++) {
        const struct case_plan *plan = &problem->cases[i];
        enum verdict verdict = result->cases[i].verdict;
        if (plan->is_secret || problem->groups[plan->group].show == SHOW_VERDICTS ||
            (verdict != test->wanted && verdict != VERDICT_SKIPPED))
            continue;
        AUTO_INPUT struct input input = {0};
        if (!declared_input_decode(problem, result->suite->cases[i].input, &input, error) ||
            !differential_first_failure(test, &input, 1, &unused, found, error))
            return false;
    }
    return true;
}

bool find_stand_in(const struct result *result, struct differential test, struct failure *found,
                   struct error *error) {
    struct budget for_drawn = {.runs = SEARCH_RUNS, .overtime_ms = SEARCH_MS},
                  for_cases = for_drawn;
    test.budget = &for_drawn;
    if (!try_drawn_inputs(result->suite, &test, found, error))
        return false;
    test.budget = &for_cases;
    return try_open_cases(result, &test, found, error);
}

// The search is impatient, so what it finds must be too slow for the real limits as well.
bool find_slow_stand_in(const struct result *result, struct differential test,
                        struct failure *found, struct error *error) {
    AUTO_FAILURE struct failure slow = {0};
    if (!find_stand_in(result, test, &slow, error))
        return false;
    if (failure_is_empty(&slow) || input_size(&slow.input) > SHOWN_ITEMS)
        return true;
    test.candidate = result_solution(result);
    test.one_by_one = true;
    size_t unused;
    return differential_first_failure(&test, &slow.input, 1, &unused, found, error);
}
