#include "author/stress/stress.h"

#include "report/report.h"
#include "value/codec.h"

enum {
    SHRINK_RUNS = 6000,
    SHRINK_MS = 6000,
    WAVE = 2 * STRESS_KINDS,
};

// Rounds that run side by side.
struct wave {
    struct search *search;
    size_t first_round;
    atomic_size_t failed_round; // later rounds need not start
    size_t tried[WAVE];
    struct failure failures[WAVE];
};

static void wave_free(struct wave *wave) {
    for (size_t i = 0; i < WAVE; i++)
        failure_free(&wave->failures[i]);
}

static bool run_round(size_t index, void *context, struct error *error) {
    struct wave *wave = context;
    struct differential differential = wave->search->differential;
    differential.jobs = 1;
    if (should_stop(differential.stop) || index > wave->failed_round)
        return true;
    if (!stress_try_round(wave->search->suite, wave->first_round + index, &differential,
                          &wave->tried[index], &wave->failures[index], error))
        return false;
    wave->search->unanswered += differential.unanswered;
    if (!failure_is_empty(&wave->failures[index]))
        wave->failed_round = index;
    return true;
}

bool search_run(struct search *search, struct failure *failure, struct error *error) {
    for (size_t first = 0; first < search->rounds && !should_stop(search->differential.stop);
         first += WAVE) {
        AUTO(wave_free)
        struct wave wave = {.search = search, .first_round = first, .failed_round = WAVE};
        size_t count = MIN(WAVE, search->rounds - first);
        if (!parallel_for(count, search->differential.jobs, run_round, &wave, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            search->tried += wave.tried[i];
            if (!failure_is_empty(&wave.failures[i])) {
                failure_move(failure, &wave.failures[i]);
                return true;
            }
        }
        if (search->progress)
            search->progress("inputs tried", search->tried, 0);
    }
    return true;
}

bool search_shrink(const struct search *search, struct failure *failure, struct error *error) {
    struct budget budget = {.runs = SHRINK_RUNS, .overtime_ms = SHRINK_MS};
    struct differential differential = search->differential;
    differential.stop = NULL;
    differential.budget = &budget;
    differential.wanted = failure->judgement.verdict;
    return (differential.wanted != VERDICT_WA && differential.wanted != VERDICT_RTE) ||
           minimise(&differential, failure, error);
}

void failure_describe(const struct solution *candidate, const struct failure *failure,
                      json_t *object) {
    const struct signature *signature = &candidate->problem->signature;
    AUTO_FREE char *reason =
        judgement_reason(candidate, &failure->testcase, &failure->judgement, true);
    json_t *explanation = failure_to_json(candidate->problem, failure);
    json_object_set_new(object, "verdict", json_string(verdict_id(failure->judgement.verdict)));
    json_object_set_new(object, "message", string_to_json(reason));
    json_object_set_new(object, "explanation", explanation);
    if (!json_object_get(explanation, "input"))
        json_object_set_new(object, "large_input", input_to_json(signature, &failure->input));
}

char *failure_spell_input(const json_t *object) {
    const json_t *explanation = json_object_get(object, "explanation");
    struct buffer text = {0};
    if (json_object_get(explanation, "input"))
        buffer_add_json(&text, json_object_get(explanation, "input"));
    else
        buffer_add(&text, member_string(explanation, "description"));
    return buffer_take(&text);
}
