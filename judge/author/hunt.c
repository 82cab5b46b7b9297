#include "author/hunt.h"

#include "explain/shrink.h"
#include "problem/codec.h"
#include "report/report.h"

enum {
    // The size of a round where each input costs a process.
    SLOW_ROUND = 16,
    // Shrinking counts its effort in inputs, and seldom gets here. If it does, the input is only
    // longer than it might be.
    SHRINK_MS = 4000,
    WAVE = 2 * BAIT_KINDS,
};

// Rounds that run side by side.
struct wave {
    struct hunt *hunt;
    size_t first_round;
    atomic_bool found;
    size_t tried[WAVE];
    struct failure failures[WAVE];
};

static void wave_free(struct wave *wave) {
    for (size_t i = 0; i < WAVE; i++)
        failure_free(&wave->failures[i]);
}

size_t hunt_round_size(const struct duel *duel) {
    return duel_is_quick(duel) ? DUEL_BATCH : SLOW_ROUND;
}

// Returning false keeps later rounds from starting, while the earlier ones finish.
static bool run_round(size_t index, void *context, struct error *error) {
    struct wave *wave = context;
    struct duel duel = wave->hunt->duel;
    duel.jobs = 1;
    AUTO_BATCH struct batch batch = {0};
    size_t place;
    if (should_stop(duel.stop))
        return true;
    if (!bait_round(wave->hunt->suite, wave->first_round + index, hunt_round_size(&duel), &batch,
                    error) ||
        !duel_first_failure(&duel, batch.inputs, batch.count, &place, &wave->failures[index],
                            error))
        return false;
    wave->hunt->unanswered += duel.unanswered;
    if (place == batch.count) {
        wave->tried[index] = should_stop(duel.stop) ? 0 : batch.count;
        return true;
    }
    wave->tried[index] = place + 1;
    wave->found = true;
    return fail(error, ERROR_HOST, "the hunt is over");
}

bool hunt_run(struct hunt *hunt, struct failure *failure, struct error *error) {
    for (size_t first = 0; first < hunt->rounds && !should_stop(hunt->duel.stop); first += WAVE) {
        AUTO(wave_free) struct wave wave = {.hunt = hunt, .first_round = first};
        size_t count = MIN(WAVE, hunt->rounds - first);
        if (!parallel_for(count, hunt->duel.jobs, run_round, &wave, error) && !wave.found)
            return false;
        for (size_t i = 0; i < count; i++) {
            hunt->tried += wave.tried[i];
            if (wave.failures[i].verdict) {
                failure_move(failure, &wave.failures[i]);
                return true;
            }
        }
        if (hunt->progress)
            hunt->progress("inputs tried", hunt->tried, 0);
    }
    return true;
}

bool hunt_shrink(const struct hunt *hunt, struct failure *failure, struct error *error) {
    const struct stop stop = {.deadline_ms = now_ms() + SHRINK_MS};
    struct duel duel = hunt->duel;
    duel.stop = &stop;
    duel.wanted = failure->verdict;
    return (duel.wanted != VERDICT_WA && duel.wanted != VERDICT_RTE) ||
           minimise(&duel, failure, error);
}

void hunt_describe(const struct solver *suspect, const struct failure *failure, json_t *object) {
    const struct signature *signature = &suspect->problem->signature;
    AUTO_FREE char *reason = verdict_reason(suspect, &failure->response, failure->expected, true);
    json_t *explanation = failure_to_json(signature, failure);
    json_object_set_new(object, "verdict", json_string(verdict_id(failure->verdict)));
    json_object_set_new(object, "message", json_text(reason));
    json_object_set_new(object, "explanation", explanation);
    if (!json_object_get(explanation, "input"))
        json_object_set_new(object, "large_input", input_to_json(signature, &failure->input));
}

char *hunt_spell_input(const json_t *object) {
    const json_t *explanation = json_object_get(object, "explanation");
    struct text text = {0};
    if (json_object_get(explanation, "input"))
        json_add_line(&text, json_object_get(explanation, "input"));
    else
        text_add(&text, json_get_string(explanation, "description"));
    return text_take(&text);
}
