// Cases whose answers are nearly all alike let a wrong solution through: it need only get the
// trivial inputs right. Some problems are like that by nature, so this is only a warning, unless a
// constant answer earns half the marks.
#include "author/verify/verify.h"

enum {
    MIN_CASES = 10,
    COMMON_ANSWERS = 3,
    // The share of the cases that the commonest answers may have. Where there are no others, as
    // for a bool, it is the commonest alone that counts.
    MAX_COMMON_PERCENT = 80,
    MAX_COMMONEST_PERCENT = 90,
};

static int by_hash(const void *a, const void *b) {
    const struct tally *x = a, *y = b;
    if (x->hash == y->hash)
        return (x->first_case > y->first_case) - (x->first_case < y->first_case);
    return x->hash > y->hash ? 1 : -1;
}

static int dearest_first(const void *a, const void *b) {
    const struct tally *x = a, *y = b;
    return x->points == y->points ? by_hash(a, b) : (x->points < y->points ? 1 : -1);
}

static int commonest_first(const void *a, const void *b) {
    const struct tally *x = a, *y = b;
    return x->count == y->count ? by_hash(a, b) : (x->count < y->count) - (x->count > y->count);
}

// Merges the tallies of equal answers, and returns how many are left.
static size_t merge(struct tally tallies[], size_t count) {
    qsort(tallies, count, sizeof *tallies, by_hash);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept && tallies[kept - 1].hash == tallies[i].hash) {
            tallies[kept - 1].count++;
            tallies[kept - 1].points += tallies[i].points;
        } else {
            tallies[kept++] = tallies[i];
        }
    return kept;
}

static char *list_answers(const struct suite *suite, const struct tally tallies[], size_t count) {
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *spelling =
            spell_answer(&suite->problem->signature, suite->cases[tallies[i].first_case].answer);
        if (i)
            buffer_add(&text, i + 1 < count ? ", " : " or ");
        buffer_add(&text, spelling);
    }
    return buffer_take(&text);
}

// Cases with one output still differ if they expect another status, errors or files.
static bool tally_case(const struct suite *suite, size_t index, struct tally *tally,
                       struct error *error) {
    const struct problem *problem = suite->problem;
    const struct testcase *testcase = &suite->cases[index];
    const struct group *group = &problem->groups[problem->cases[index].group];
    *tally = (struct tally){
        .count = 1, .first_case = index, .points = group->points / (double)group->case_count};
    if (!hash_answer(problem, testcase->answer, &tally->hash, error))
        return false;
    tally->hash += case_status(testcase);
    for (size_t i = 0; i < testcase->setup.expected_count; i++) {
        const struct expectation *wanted = &testcase->setup.expected[i];
        uint64_t hash = 0;
        if (channels[wanted->channel].collect && !hash_answer(problem, wanted->bytes, &hash, error))
            return false;
        tally->hash += 3 * hash;
    }
    return true;
}

static void warn_of_few_answers(const struct verification *verification, struct tally tallies[],
                                size_t distinct) {
    const struct suite *suite = verification->suite;
    const struct problem *problem = suite->problem;
    size_t count = problem->case_count;
    if (!problem->returns_values || count < MIN_CASES)
        return;
    qsort(tallies, distinct, sizeof *tallies, commonest_first);
    size_t alike = 0;
    size_t listed = distinct > COMMON_ANSWERS ? COMMON_ANSWERS : 1;
    for (size_t i = 0; i < listed; i++)
        alike += tallies[i].count;
    if (100 * alike <= count * (listed > 1 ? MAX_COMMON_PERCENT : MAX_COMMONEST_PERCENT))
        return;
    AUTO_FREE char *answers = list_answers(suite, tallies, listed);
    AUTO_FREE char *warning =
        xformat("%zu of the %zu answers are %s, so a wrong solution may well pass; %s", alike,
                count, answers,
                problem->defaults < 3 ? "try \"defaults\": 3, or add cases with other answers"
                                      : "add cases with other answers, pinned or from a generator");
    record_warning(verification, "answers", warning);
}

bool check_variety(struct verification *verification, struct error *error) {
    const struct suite *suite = verification->suite;
    size_t count = suite->problem->case_count;
    AUTO_FREE struct tally *tallies = xcalloc(count, sizeof *tallies);
    for (size_t i = 0; i < count; i++)
        if (!tally_case(suite, i, &tallies[i], error))
            return false;
    size_t distinct = merge(tallies, count);
    qsort(tallies, distinct, sizeof *tallies, dearest_first);
    AUTO_FREE char *fault = find_paying_constant(suite, tallies, distinct);
    AUTO_STRINGS struct strings faults = {0};
    if (fault) {
        strings_add(&faults, fault);
        verification_record(verification, "constant", &faults,
                            "an answer that ignores the input earns half the marks or more");
    }
    warn_of_few_answers(verification, tallies, distinct);
    return true;
}
