// Cases whose answers are nearly all alike let a wrong solution through: it need only get the
// trivial inputs right. Some problems are like that by nature, so this is a warning and no fault.
#include "author/verify/verify.h"

enum {
    MIN_CASES = 10,
    COMMON_ANSWERS = 3,
    // The share of the cases that the commonest answers may have. Where there are no others, as
    // for a bool, it is the commonest alone that counts.
    MAX_COMMON_PERCENT = 80,
    MAX_COMMONEST_PERCENT = 90,
};

struct tally {
    uint64_t hash;
    size_t count, first_case;
};

static int by_hash(const void *a, const void *b) {
    const struct tally *x = a, *y = b;
    return (x->hash > y->hash) - (x->hash < y->hash);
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
        if (kept && tallies[kept - 1].hash == tallies[i].hash)
            tallies[kept - 1].count++;
        else
            tallies[kept++] = tallies[i];
    qsort(tallies, kept, sizeof *tallies, commonest_first);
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

bool check_variety(struct verification *verification, struct error *error) {
    const struct suite *suite = verification->suite;
    const struct problem *problem = suite->problem;
    size_t count = problem->case_count;
    if (!problem->returns_values || count < MIN_CASES)
        return true;
    AUTO_FREE struct tally *tallies = xcalloc(count, sizeof *tallies);
    for (size_t i = 0; i < count; i++) {
        tallies[i] = (struct tally){.count = 1, .first_case = i};
        if (!hash_answer(problem, suite->cases[i].answer, &tallies[i].hash, error))
            return false;
    }
    size_t distinct = merge(tallies, count), alike = 0;
    size_t listed = distinct > COMMON_ANSWERS ? COMMON_ANSWERS : 1;
    for (size_t i = 0; i < listed; i++)
        alike += tallies[i].count;
    if (100 * alike <= count * (listed > 1 ? MAX_COMMON_PERCENT : MAX_COMMONEST_PERCENT))
        return true;
    AUTO_FREE char *answers = list_answers(suite, tallies, listed);
    AUTO_FREE char *warning =
        xformat("%zu of the %zu answers are %s, so a wrong solution may well pass; %s", alike,
                count, answers,
                problem->defaults < 2 ? "try \"defaults\": 2, or add cases with other answers"
                                      : "add cases with other answers, pinned or from a generator");
    put(verification->report, "warnings", json_pack("[o]", string_to_json(warning)));
    verification_record(verification, "answers", &(struct strings){0}, "warning: %s", warning);
    return true;
}
