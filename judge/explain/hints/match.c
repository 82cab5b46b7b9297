// Two solutions are compared on the questions that at least one of them gets wrong. A hint that
// misleads is worse than none, so they must agree on most of those, and on several.
#include "explain/hints/match.h"

enum {
    MIN_AGREEMENTS = 3,
    MIN_FOR_INPUTS = 10,
    SPOT_CHECKS = 5,
};
#define SAME_ANSWERS_SHARE 0.7
#define SAME_INPUTS_SHARE 0.8

struct comparison {
    const struct probes *probes;
    const struct mistakes *mistakes;
    const struct solution *student;
    const struct stop *stop;
    struct probe_result *results;
    size_t spots[SPOT_CHECKS], spot_count; // some questions that the student fails
    double *scores;                        // 0 for no match
};

static bool fails(struct probe_result reply) {
    return reply.verdict == PROBE_WRONG || reply.verdict == PROBE_CRASH;
}

static bool agree(const struct mistake *mistake, struct probe_result a, struct probe_result b) {
    if (mistake->matches_inputs)
        return fails(a) && fails(b);
    return a.verdict == PROBE_WRONG && b.verdict == PROBE_WRONG && a.answer == b.answer;
}

// Spread over the failures, but drawn from the smaller half where there are many: those are cheap.
static void choose_spots(struct comparison *comparison) {
    size_t count = comparison->probes->list.count, failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += fails(comparison->results[i]);
    size_t stride = 1 + failures / (2 * SPOT_CHECKS);
    for (size_t i = 0, seen = 0; i < count && comparison->spot_count < SPOT_CHECKS; i++)
        if (fails(comparison->results[i]) && seen++ % stride == 0)
            comparison->spots[comparison->spot_count++] = i;
}

// Bisects for the constant with which the known mistake gives the student's answer to one question.
static bool fit_constant(const struct comparison *comparison, struct range range,
                         struct solution *known, struct probe_result results[],
                         struct error *error) {
    size_t spot = comparison->spots[comparison->spot_count / 2];
    int64_t target = comparison->results[spot].answer;
    known->varied_constant = range.low;
    if (!fingerprint_known(comparison->probes, known, spot, 1, comparison->stop, results, error))
        return false;
    bool starts_below = results[spot].answer < target;
    while (results[spot].answer != target && range.low < range.high) {
        known->varied_constant = range.high - range_part(range, 2);
        if (!fingerprint_known(comparison->probes, known, spot, 1, comparison->stop, results,
                               error))
            return false;
        if ((results[spot].answer < target) == starts_below)
            range.low = known->varied_constant;
        else
            range.high = known->varied_constant - 1;
    }
    return true;
}

static double score(const struct comparison *comparison, const struct mistake *mistake,
                    const struct probe_result known[]) {
    size_t agreed = 0, contested = 0, known_right = 0, both_right = 0;
    for (size_t i = 0; i < comparison->probes->list.count; i++) {
        struct probe_result a = comparison->results[i], b = known[i];
        if (a.verdict == PROBE_UNKNOWN || b.verdict == PROBE_UNKNOWN)
            continue;
        agreed += agree(mistake, a, b);
        contested += fails(a) || fails(b);
        known_right += b.verdict == PROBE_RIGHT;
        both_right += a.verdict == PROBE_RIGHT && b.verdict == PROBE_RIGHT;
    }
    double share = contested ? (double)agreed / (double)contested : 0;
    // The same answers are better evidence than the same inputs, so they rank higher.
    if (!mistake->matches_inputs)
        return agreed >= MIN_AGREEMENTS && share >= SAME_ANSWERS_SHARE ? 1 + share : 0;
    bool telling = agreed >= MIN_FOR_INPUTS && both_right >= MIN_FOR_INPUTS &&
                   (double)both_right >= SAME_INPUTS_SHARE * (double)known_right;
    return telling && share >= SAME_INPUTS_SHARE ? share : 0;
}

static bool compare(size_t index, void *context, struct error *error) {
    struct comparison *comparison = context;
    const struct probes *probes = comparison->probes;
    const struct mistake *mistake = &comparison->mistakes->items[index];
    const struct problem *problem = comparison->student->problem;
    struct solution known = {problem, &mistake->executable, problem->limits, 0};
    AUTO_FREE struct probe_result *results = xcalloc(probes->list.count, sizeof *results);
    if (mistake->varied_constant &&
        !fit_constant(comparison, mistake->varied_range, &known, results, error))
        return false;
    // Most known mistakes are ruled out here, after three runs.
    for (size_t i = 0, misses = 0; i < comparison->spot_count; i++) {
        size_t spot = comparison->spots[i];
        if (!fingerprint_known(probes, &known, spot, 1, comparison->stop, results, error))
            return false;
        misses += !agree(mistake, comparison->results[spot], results[spot]);
        if (misses > SPOT_CHECKS / 2)
            return true;
    }
    if (!fingerprint_known(probes, &known, 0, probes->list.count, comparison->stop, results, error))
        return false;
    comparison->scores[index] = score(comparison, mistake, results);
    return true;
}

bool match_mistake(const struct probes *probes, const struct mistakes *mistakes,
                   const struct solution *student, int jobs, const struct stop *stop,
                   const struct mistake **found, struct error *error) {
    *found = NULL;
    AUTO_FREE struct probe_result *results = xcalloc(probes->list.count, sizeof *results);
    AUTO_FREE double *scores = xcalloc(mistakes->count, sizeof *scores);
    struct comparison comparison = {probes, mistakes, student, stop, results, .scores = scores};
    if (!fingerprint_student(probes, student, jobs, stop, results, error))
        return false;
    choose_spots(&comparison);
    if (comparison.spot_count < MIN_AGREEMENTS)
        return true;
    if (!parallel_for(mistakes->count, jobs, compare, &comparison, error))
        return false;
    // A comparison that was cut short proves nothing.
    double best = 0;
    for (size_t i = 0; i < mistakes->count && !should_stop(stop); i++)
        if (scores[i] > best) {
            best = scores[i];
            *found = &mistakes->items[i];
        }
    return true;
}
