// Two solutions are compared on the questions that at least one of them gets wrong. A hint that
// misleads is worse than none, so they must agree on most of those, and on several.
#include "explain/recognise.h"

enum {
    FEWEST_AGREEMENTS = 3,
    FEWEST_FOR_INPUTS = 10,
    SPOT_CHECKS = 5,
};
#define SAME_ANSWERS_SHARE 0.7
#define SAME_INPUTS_SHARE 0.8

struct comparison {
    const struct quiz *quiz;
    const struct mistakes *mistakes;
    const struct solver *student;
    const struct stop *stop;
    struct graded *sheet;
    size_t spots[SPOT_CHECKS], spot_count; // some questions that the student fails
    double *scores;                        // 0 for no match
};

static bool fails(struct graded reply) {
    return reply.mark == MARK_WRONG || reply.mark == MARK_CRASH;
}

static bool agree(const struct mistake *mistake, struct graded a, struct graded b) {
    if (mistake->matches_inputs)
        return fails(a) && fails(b);
    return a.mark == MARK_WRONG && b.mark == MARK_WRONG && a.answer == b.answer;
}

// Spread over the failures, but drawn from the smaller half where there are many: those are cheap.
static void choose_spots(struct comparison *comparison) {
    size_t count = comparison->quiz->questions.count, failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += fails(comparison->sheet[i]);
    size_t stride = 1 + failures / (2 * SPOT_CHECKS);
    for (size_t i = 0, seen = 0; i < count && comparison->spot_count < SPOT_CHECKS; i++)
        if (fails(comparison->sheet[i]) && seen++ % stride == 0)
            comparison->spots[comparison->spot_count++] = i;
}

// Bisects for the constant with which the known mistake gives the student's answer to one question.
static bool fit_knob(const struct comparison *comparison, struct range range, struct solver *known,
                     struct graded sheet[], struct error *error) {
    size_t spot = comparison->spots[comparison->spot_count / 2];
    int64_t target = comparison->sheet[spot].answer;
    known->knob = range.low;
    if (!quiz_known(comparison->quiz, known, spot, 1, comparison->stop, sheet, error))
        return false;
    bool starts_below = sheet[spot].answer < target;
    while (sheet[spot].answer != target && range.low < range.high) {
        known->knob = range.high - range_part(range, 2);
        if (!quiz_known(comparison->quiz, known, spot, 1, comparison->stop, sheet, error))
            return false;
        if ((sheet[spot].answer < target) == starts_below)
            range.low = known->knob;
        else
            range.high = known->knob - 1;
    }
    return true;
}

static double score(const struct comparison *comparison, const struct mistake *mistake,
                    const struct graded known[]) {
    size_t agreed = 0, contested = 0, known_right = 0, both_right = 0;
    for (size_t i = 0; i < comparison->quiz->questions.count; i++) {
        struct graded a = comparison->sheet[i], b = known[i];
        if (a.mark == MARK_UNKNOWN || b.mark == MARK_UNKNOWN)
            continue;
        agreed += agree(mistake, a, b);
        contested += fails(a) || fails(b);
        known_right += b.mark == MARK_RIGHT;
        both_right += a.mark == MARK_RIGHT && b.mark == MARK_RIGHT;
    }
    double share = contested ? (double)agreed / (double)contested : 0;
    // The same answers are better evidence than the same inputs, so they rank higher.
    if (!mistake->matches_inputs)
        return agreed >= FEWEST_AGREEMENTS && share >= SAME_ANSWERS_SHARE ? 1 + share : 0;
    bool telling = agreed >= FEWEST_FOR_INPUTS && both_right >= FEWEST_FOR_INPUTS &&
                   (double)both_right >= SAME_INPUTS_SHARE * (double)known_right;
    return telling && share >= SAME_INPUTS_SHARE ? share : 0;
}

static bool compare(size_t index, void *context, struct error *error) {
    struct comparison *comparison = context;
    const struct quiz *quiz = comparison->quiz;
    const struct mistake *mistake = &comparison->mistakes->items[index];
    const struct problem *problem = comparison->student->problem;
    struct solver known = {problem, &mistake->executable, problem->limits, 0};
    AUTO_FREE struct graded *sheet = xcalloc(quiz->questions.count, sizeof *sheet);
    if (mistake->knob && !fit_knob(comparison, mistake->knob_range, &known, sheet, error))
        return false;
    // Most known mistakes are ruled out here, after three runs.
    for (size_t i = 0, misses = 0; i < comparison->spot_count; i++) {
        size_t spot = comparison->spots[i];
        if (!quiz_known(quiz, &known, spot, 1, comparison->stop, sheet, error))
            return false;
        misses += !agree(mistake, comparison->sheet[spot], sheet[spot]);
        if (misses > SPOT_CHECKS / 2)
            return true;
    }
    if (!quiz_known(quiz, &known, 0, quiz->questions.count, comparison->stop, sheet, error))
        return false;
    comparison->scores[index] = score(comparison, mistake, sheet);
    return true;
}

bool recognise(const struct quiz *quiz, const struct mistakes *mistakes,
               const struct solver *student, int jobs, const struct stop *stop,
               const struct mistake **found, struct error *error) {
    *found = NULL;
    AUTO_FREE struct graded *sheet = xcalloc(quiz->questions.count, sizeof *sheet);
    AUTO_FREE double *scores = xcalloc(mistakes->count, sizeof *scores);
    struct comparison comparison = {quiz, mistakes, student, stop, sheet, .scores = scores};
    if (!quiz_student(quiz, student, jobs, stop, sheet, error))
        return false;
    choose_spots(&comparison);
    if (comparison.spot_count < FEWEST_AGREEMENTS)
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
