#include "explain/differential.h"

enum {
    MAX_LIST_ITEMS = 100000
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

void input_list_add(struct input_list *batch, struct input input) {
    batch->items += input_size(&input);
    *PUSH(batch->inputs, batch->count) = input;
}

bool input_list_is_full(const struct input_list *batch) {
    return batch->count >= MAX_INPUT_LIST || batch->items >= MAX_LIST_ITEMS;
}

void input_list_free(struct input_list *batch) {
    for (size_t i = 0; i < batch->count; i++)
        input_free(&batch->inputs[i]);
    free(batch->inputs);
    *batch = (struct input_list){0};
}

bool differential_is_quick(const struct differential *differential) {
    return !differential->one_by_one && differential->candidate.executable->form == FORM_FUNCTION;
}

static bool counts(const struct differential *differential, enum verdict verdict) {
    return verdict > VERDICT_AC &&
           (differential->wanted == VERDICT_SKIPPED || differential->wanted == verdict);
}

struct screening {
    const struct differential *differential;
    const struct input *inputs;
    const int64_t *expected;
    atomic_size_t suspicious; // the lowest index that seemed to fail
};

static bool screen_one(size_t index, void *context, struct error *error) {
    struct screening *screening = context;
    const struct differential *differential = screening->differential;
    if (index > screening->suspicious || should_stop(differential->stop))
        return true;
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&differential->candidate, &screening->inputs[index], differential->stop,
                      &response, error))
        return false;
    if (!counts(differential,
                verdict_of(&differential->candidate, &response, screening->expected[index])))
        return true;
    size_t lowest = screening->suspicious;
    while (index < lowest && !atomic_compare_exchange_weak(&screening->suspicious, &lowest, index))
        continue;
    return true;
}

// Sets `suspicious` to the first input that seems to fail, or to `count`; `misanswered` tells a
// wrong answer in a shared process from a crash or a limit.
static bool screen(const struct differential *differential, const struct input inputs[],
                   const int64_t expected[], size_t count, size_t *suspicious, bool *misanswered,
                   struct error *error) {
    *misanswered = false;
    if (!differential_is_quick(differential)) {
        struct screening screening = {differential, inputs, expected, count};
        bool ran = parallel_for(count, MAX(differential->jobs, 1), screen_one, &screening, error);
        *suspicious = screening.suspicious;
        return ran;
    }
    int64_t answers[MAX_INPUT_LIST];
    size_t answered;
    if (!solution_run_many(&differential->candidate, inputs, count, differential->stop, answers,
                           &answered, error))
        return false;
    *suspicious = 0;
    while (*suspicious < answered && answers[*suspicious] == expected[*suspicious])
        ++*suspicious;
    *misanswered = *suspicious < answered;
    return true;
}

static bool confirm(const struct differential *differential, const struct input *input,
                    struct failure *found, struct error *error) {
    AUTO_RESPONSE struct response truth = {0};
    if (!solution_run(&differential->reference, input, differential->stop, &truth, error))
        return false;
    if (!truth.answered)
        return true;
    if (!solution_run(&differential->candidate, input, differential->stop, &found->response, error))
        return false;
    found->expected = truth.answer;
    found->verdict = verdict_of(&differential->candidate, &found->response, truth.answer);
    return true;
}

bool differential_first_failure(struct differential *differential, const struct input inputs[],
                                size_t count, size_t *index, struct failure *failure,
                                struct error *error) {
    int64_t expected[MAX_INPUT_LIST];
    // The reference has answered the inputs before `known`.
    for (size_t at = 0, known = 0; at < count && !should_stop(differential->stop);) {
        size_t answered = 0, suspicious;
        bool misanswered;
        if (at >= known) {
            if (!solution_run_many(&differential->reference, inputs + at, count - at,
                                   differential->stop, expected + at, &answered, error))
                return false;
            known = at + answered;
        }
        if (at == known) {
            differential->unanswered += !should_stop(differential->stop);
            at++;
            continue;
        }
        if (!screen(differential, inputs + at, expected + at, known - at, &suspicious, &misanswered,
                    error))
            return false;
        if ((at += suspicious) == known)
            continue;
        AUTO_FAILURE struct failure found = {0};
        if (!confirm(differential, &inputs[at], &found, error))
            return false;
        if (counts(differential, found.verdict)) {
            failure_move(failure, &found);
            failure->input = input_copy(&inputs[at]);
            *index = at;
            return true;
        }
        differential->one_by_one |= misanswered && found.verdict == VERDICT_AC;
        at++;
    }
    *index = count;
    return true;
}
