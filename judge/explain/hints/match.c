// Two solutions are compared on the probes that at least one of them gets wrong. A hint that
// misleads is worse than none, so they must agree on most of those. Where those are few, as for
// a bound that only the most extreme input passes, they must agree on all.
#include "explain/explain.h"

#include <math.h>

enum {
    MIN_AGREEMENTS = 3,
    MIN_FOR_INPUTS = 10,
    SPOT_CHECKS = 5,
    MISTAKE_MS = 1200, // for each known mistake
};
#define SAME_ANSWERS_SHARE 0.7
#define SAME_INPUTS_SHARE 0.8

struct mistake_search {
    const struct probes *probes; // those that the known mistakes are asked
    const struct mistakes *mistakes;
    const struct problem *problem;
    const struct probe_result *student;
    size_t asked;                          // how many of the probes the student got through
    size_t spots[SPOT_CHECKS], spot_count; // some probes that the student fails
    double *scores;                        // 0 for no match
};

static bool agree(const struct mistake *mistake, struct probe_result a, struct probe_result b) {
    if (mistake->matches_inputs)
        return probe_fails(a) && probe_fails(b);
    return a.verdict == PROBE_WRONG && b.verdict == PROBE_WRONG && a.answer_hash == b.answer_hash;
}

// A text problem has only its own cases, and a mistake may show on just one of them.
static size_t min_agreements(const struct mistake_search *search) {
    return problem_is_declared(search->problem) ? MIN_AGREEMENTS : 1;
}

// Spread over the failures, but drawn from the smaller half where there are many: those are cheap.
static void choose_spots(struct mistake_search *search) {
    size_t failures = 0;
    for (size_t i = 0; i < search->probes->count; i++) {
        failures += probe_fails(search->student[i]);
        if (search->student[i].verdict != PROBE_UNKNOWN)
            search->asked = i + 1;
    }
    size_t stride = 1 + failures / (2 * SPOT_CHECKS);
    for (size_t i = 0, seen = 0; i < search->asked && search->spot_count < SPOT_CHECKS; i++)
        if (probe_fails(search->student[i]) && seen++ % stride == 0)
            search->spots[search->spot_count++] = i;
}

// Bisects for the constant with which the known mistake gives the student's answer to one probe.
static bool fit_constant(const struct mistake_search *search, struct range range,
                         struct solution *known, struct budget *budget,
                         struct probe_result results[], struct error *error) {
    size_t spot = search->spots[search->spot_count / 2];
    int64_t target = search->student[spot].integer;
    known->varied_constant = range.low;
    if (!fingerprint_part(search->probes, known, spot, 1, budget, results, error))
        return false;
    bool starts_below = results[spot].integer < target;
    while (results[spot].integer != target && range.low < range.high) {
        known->varied_constant = range.high - range_part(range, 2);
        if (!fingerprint_part(search->probes, known, spot, 1, budget, results, error))
            return false;
        if ((results[spot].integer < target) == starts_below)
            range.low = known->varied_constant;
        else
            range.high = known->varied_constant - 1;
    }
    return true;
}

static double score(const struct mistake_search *search, const struct mistake *mistake,
                    const struct probe_result known[]) {
    size_t agreed = 0, contested = 0, known_right = 0, both_right = 0;
    for (size_t i = 0; i < search->asked; i++) {
        struct probe_result a = search->student[i], b = known[i];
        if (a.verdict == PROBE_UNKNOWN || b.verdict == PROBE_UNKNOWN)
            continue;
        agreed += agree(mistake, a, b);
        contested += probe_fails(a) || probe_fails(b);
        known_right += b.verdict == PROBE_RIGHT;
        both_right += a.verdict == PROBE_RIGHT && b.verdict == PROBE_RIGHT;
    }
    double share = contested ? (double)agreed / (double)contested : 0;
    // The same answers are better evidence than the same inputs, so they rank higher.
    bool is_twin = agreed && agreed == contested && agreed + both_right == search->probes->count;
    if (!mistake->matches_inputs)
        return is_twin || (agreed >= min_agreements(search) && share >= SAME_ANSWERS_SHARE)
                   ? 1 + share
                   : 0;
    size_t needed = problem_is_declared(search->problem) ? MIN_FOR_INPUTS : 1;
    bool telling = agreed >= needed && both_right >= needed &&
                   (double)both_right >= SAME_INPUTS_SHARE * (double)known_right;
    return telling && share >= SAME_INPUTS_SHARE ? share : 0;
}

static bool compare_answers(struct mistake_search *search, size_t index,
                            struct known_answers *answers, struct error *error) {
    const struct mistake *mistake = &search->mistakes->items[index];
    const struct probes *probes = search->probes;
    struct solution known = {.problem = search->problem,
                             .program = &mistake->program,
                             .limits = search->problem->limits};
    known.limits.cpu_ms = MISTAKE_MS;
    struct budget budget = {.runs = INFINITY, .overtime_ms = MISTAKE_MS};
    if (mistake->varied_constant &&
        !fit_constant(search, mistake->varied_range, &known, &budget, answers->together, error))
        return false;
    // Most known mistakes are ruled out here, after three runs.
    for (size_t i = 0, misses = 0; i < search->spot_count; i++) {
        size_t spot = search->spots[i];
        if (answers->alone[spot].verdict == PROBE_UNKNOWN &&
            !fingerprint_part(probes, &known, spot, 1, &budget, answers->alone, error))
            return false;
        misses += !agree(mistake, search->student[spot], answers->alone[spot]);
        if (misses > search->spot_count / 2)
            return true;
    }
    budget.overtime_ms = MISTAKE_MS;
    if (!answers->has_together &&
        !fingerprint_part(probes, &known, 0, probes->count, &budget, answers->together, error))
        return false;
    answers->has_together = true;
    search->scores[index] = score(search, mistake, answers->together);
    return true;
}

static bool compare_with(size_t index, void *context, struct error *error) {
    struct mistake_search *search = context;
    const struct mistake *mistake = &search->mistakes->items[index];
    if (mistake->is_slow)
        return true;
    // With a constant that is fitted to this student, the answers are of no use to the next.
    struct known_answers *own =
        mistake->varied_constant ? known_answers_make(1, search->probes) : NULL;
    struct known_answers *answers = own ? own : &search->probes->known[index];
    pthread_mutex_lock(&answers->lock);
    bool ran = compare_answers(search, index, answers, error);
    pthread_mutex_unlock(&answers->lock);
    known_answers_free(own);
    return ran;
}

static bool find_best(struct mistake_search *search, int jobs, const struct mistake **found,
                      struct error *error) {
    const struct mistakes *mistakes = search->mistakes;
    AUTO_FREE double *scores = search->scores = xcalloc(mistakes->count, sizeof *scores);
    if (!parallel_for(mistakes->count, jobs, compare_with, search, error))
        return false;
    double best = 0;
    for (size_t i = 0; i < mistakes->count; i++)
        if (scores[i] > best) {
            best = scores[i];
            *found = &mistakes->items[i];
        }
    return true;
}

bool match_mistake(struct explain_context *context, const struct solution *student, int jobs,
                   const struct mistake **found, struct error *error) {
    *found = NULL;
    AUTO_FREE struct probe_result *results = xcalloc(context->probes.count, sizeof *results);
    struct mistake_search search = {.probes = &context->probes,
                                    .mistakes = &context->mistakes,
                                    .problem = student->problem,
                                    .student = results};
    if (!fingerprint_student(search.probes, student, jobs, results, error))
        return false;
    choose_spots(&search);
    if (!search.spot_count)
        return true;
    if (!find_best(&search, jobs, found, error))
        return false;
    if (*found)
        return true;
    if (!explain_load_transposed(context, error))
        return false;
    search.probes = &context->transposed;
    return !search.probes->count || find_best(&search, jobs, found, error);
}
