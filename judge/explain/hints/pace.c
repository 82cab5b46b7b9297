// A slow solution gives no answers to compare, so it is known by the cases on which it is slow.
#include "explain/hints/hints.h"

#include "evaluate/judge_case.h"

enum {
    SPREAD_CASES = 24,
    MAX_JUDGED_SLOW = 4,
    MIN_QUICK = 3,
    // A run gets a twentieth of the time limit, within these bounds.
    MIN_RUN_MS = 20,
    MAX_RUN_MS = 100,
};

// Between quick and slow lies a band in which noise could tip the balance, and that proves nothing.
enum pace {
    PACE_UNCLEAR,
    PACE_QUICK,
    PACE_SLOW,
};

struct paced_case {
    const struct testcase *testcase;
    enum pace pace; // the student's
};

static bool measure_pace(struct solution solution, const struct testcase *testcase, enum pace *pace,
                         struct error *error) {
    solution.limits.cpu_ms = MAX(MIN_RUN_MS, MIN(solution.limits.cpu_ms / 20, MAX_RUN_MS));
    solution.limits.wall_ms = 2 * solution.limits.cpu_ms;
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(&solution, testcase, NULL, &judgement, error))
        return false;
    bool is_quick = 3 * judgement.response.run.outcome.cpu_ms < solution.limits.cpu_ms;
    if (judgement.verdict == VERDICT_TLE)
        *pace = PACE_SLOW;
    else
        *pace = is_quick && judgement.verdict == VERDICT_AC ? PACE_QUICK : PACE_UNCLEAR;
    return true;
}

// The cases that were judged too slow, and then a spread of the others.
static bool pace_student(const struct result *result, struct paced_case cases[], size_t *count,
                         struct error *error) {
    const struct suite *suite = result->suite;
    size_t total = suite->problem->case_count;
    for (size_t i = 0; i < total && *count < MAX_JUDGED_SLOW; i++)
        if (result->cases[i].verdict == VERDICT_TLE)
            cases[(*count)++] = (struct paced_case){&suite->cases[i], PACE_SLOW};
    for (size_t i = 0; i < total; i += (total + SPREAD_CASES - 1) / SPREAD_CASES) {
        struct paced_case *next = &cases[(*count)++];
        next->testcase = &suite->cases[i];
        if (!measure_pace(result_solution(result), next->testcase, &next->pace, error))
            return false;
    }
    return true;
}

static bool keeps_pace(const struct solution *known, const struct paced_case cases[], size_t count,
                       bool *matches, struct error *error) {
    size_t both_quick = 0, both_slow = 0;
    *matches = false;
    for (size_t i = 0; i < count; i++) {
        enum pace pace = PACE_UNCLEAR;
        if (cases[i].pace && !measure_pace(*known, cases[i].testcase, &pace, error))
            return false;
        if (pace && pace != cases[i].pace)
            return true;
        both_quick += pace == PACE_QUICK;
        both_slow += pace == PACE_SLOW;
    }
    *matches = both_slow && both_quick >= MIN_QUICK;
    return true;
}

bool match_slow_mistake(const struct mistakes *mistakes, const struct result *result,
                        const struct mistake **found, struct error *error) {
    struct paced_case cases[MAX_JUDGED_SLOW + SPREAD_CASES];
    size_t count = 0;
    *found = NULL;
    for (size_t i = 0; i < mistakes->count && !*found; i++) {
        const struct mistake *mistake = &mistakes->items[i];
        if (!mistake->is_slow)
            continue;
        if (!count && !pace_student(result, cases, &count, error))
            return false;
        struct solution known = result_solution(result);
        known.program = &mistake->program;
        bool matches;
        if (!keeps_pace(&known, cases, count, &matches, error))
            return false;
        if (matches)
            *found = mistake;
    }
    return true;
}
