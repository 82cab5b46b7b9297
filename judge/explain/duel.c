#include "explain/duel.h"

enum {
    BATCH_ITEMS = 100000
};

void failure_free(struct failure *failure) {
    input_free(&failure->input);
    response_free(&failure->response);
    *failure = (struct failure){0};
}

void failure_move(struct failure *to, struct failure *from) {
    failure_free(to);
    *to = *from;
    *from = (struct failure){0};
}

void batch_add(struct batch *batch, struct input input) {
    batch->items += input_size(&input);
    *PUSH(batch->inputs, batch->count) = input;
}

bool batch_is_full(const struct batch *batch) {
    return batch->count >= DUEL_BATCH || batch->items >= BATCH_ITEMS;
}

void batch_free(struct batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        input_free(&batch->inputs[i]);
    free(batch->inputs);
    *batch = (struct batch){0};
}

bool duel_is_quick(const struct duel *duel) {
    return !duel->one_by_one && duel->suspect.executable->form == FORM_FUNCTION;
}

static bool counts(const struct duel *duel, enum verdict verdict) {
    return verdict > VERDICT_AC && (duel->wanted == VERDICT_SKIPPED || duel->wanted == verdict);
}

struct screening {
    const struct duel *duel;
    const struct input *inputs;
    const int64_t *expected;
    atomic_size_t suspicious; // the lowest index that seemed to fail
};

static bool screen_one(size_t index, void *context, struct error *error) {
    struct screening *screening = context;
    const struct duel *duel = screening->duel;
    if (index > screening->suspicious || should_stop(duel->stop))
        return true;
    AUTO_RESPONSE struct response response = {0};
    if (!solver_ask(&duel->suspect, &screening->inputs[index], duel->stop, &response, error))
        return false;
    if (!counts(duel, verdict_of(&duel->suspect, &response, screening->expected[index])))
        return true;
    size_t lowest = screening->suspicious;
    while (index < lowest && !atomic_compare_exchange_weak(&screening->suspicious, &lowest, index))
        continue;
    return true;
}

// Sets `suspicious` to the first input that seems to fail, or to `count`; `misanswered` tells a
// wrong answer in a shared process from a crash or a limit.
static bool screen(const struct duel *duel, const struct input inputs[], const int64_t expected[],
                   size_t count, size_t *suspicious, bool *misanswered, struct error *error) {
    *misanswered = false;
    if (!duel_is_quick(duel)) {
        struct screening screening = {duel, inputs, expected, count};
        bool ran = parallel_for(count, MAX(duel->jobs, 1), screen_one, &screening, error);
        *suspicious = screening.suspicious;
        return ran;
    }
    int64_t answers[DUEL_BATCH];
    size_t answered;
    if (!solver_ask_many(&duel->suspect, inputs, count, duel->stop, answers, &answered, error))
        return false;
    *suspicious = 0;
    while (*suspicious < answered && answers[*suspicious] == expected[*suspicious])
        ++*suspicious;
    *misanswered = *suspicious < answered;
    return true;
}

static bool confirm(const struct duel *duel, const struct input *input, struct failure *found,
                    struct error *error) {
    AUTO_RESPONSE struct response truth = {0};
    if (!solver_ask(&duel->reference, input, duel->stop, &truth, error))
        return false;
    if (!truth.answered)
        return true;
    if (!solver_ask(&duel->suspect, input, duel->stop, &found->response, error))
        return false;
    found->expected = truth.answer;
    found->verdict = verdict_of(&duel->suspect, &found->response, truth.answer);
    return true;
}

bool duel_first_failure(struct duel *duel, const struct input inputs[], size_t count, size_t *index,
                        struct failure *failure, struct error *error) {
    int64_t expected[DUEL_BATCH];
    // The reference has answered the inputs before `known`.
    for (size_t at = 0, known = 0; at < count && !should_stop(duel->stop);) {
        size_t answered = 0, suspicious;
        bool misanswered;
        if (at >= known) {
            if (!solver_ask_many(&duel->reference, inputs + at, count - at, duel->stop,
                                 expected + at, &answered, error))
                return false;
            known = at + answered;
        }
        if (at == known) {
            duel->unanswered += !should_stop(duel->stop);
            at++;
            continue;
        }
        if (!screen(duel, inputs + at, expected + at, known - at, &suspicious, &misanswered, error))
            return false;
        if ((at += suspicious) == known)
            continue;
        AUTO_FAILURE struct failure found = {0};
        if (!confirm(duel, &inputs[at], &found, error))
            return false;
        if (counts(duel, found.verdict)) {
            failure_move(failure, &found);
            failure->input = input_copy(&inputs[at]);
            *index = at;
            return true;
        }
        duel->one_by_one |= misanswered && found.verdict == VERDICT_AC;
        at++;
    }
    *index = count;
    return true;
}
