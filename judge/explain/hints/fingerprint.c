#include "explain/hints/fingerprint.h"

enum {
    SMALL_PROBES = 96,
    LARGE_PROBES = 8,
    MAX_SUITE_CASES = 80,
    MAX_PROBE_ITEMS = 800000,
    STUDENT_BUDGET_MS = 600, // of CPU time, for all the questions
};

// Values from a wide range, so that ties are rare and the way they are broken does not matter.
static struct input draw_small(const struct signature *signature, size_t number,
                               struct random *random) {
    struct input input = {.count = signature->count};
    for (size_t i = 0; i < signature->count; i++) {
        struct draw draw = {signature->params[i].bounds, PATTERN_UNIFORM};
        struct bounds *bounds = &draw.bounds;
        int64_t longest = bounds->rows.high > 1 ? 6 : 12;
        bounds->rows.high = range_clamp(bounds->rows, longest);
        bounds->cols.high = range_clamp(bounds->cols, longest);
        int64_t third = range_part(bounds->values, 3);
        bounds->values.high -= number % 4 == 1 ? third : 0;
        bounds->values.low += number % 4 == 2 ? third : 0;
        input.values[i] = draw_value(&draw, random);
    }
    return input;
}

// Nearly the largest shape, with values near one end: where sums overflow and sentinels give way.
static struct input draw_large(const struct signature *signature, size_t number,
                               struct random *random) {
    struct input input = {.count = signature->count};
    for (size_t i = 0; i < signature->count; i++) {
        struct draw draw = {signature->params[i].bounds, PATTERN_UNIFORM};
        struct bounds *bounds = &draw.bounds;
        bounds->rows.low = range_clamp(bounds->rows, bounds->rows.high - bounds->rows.high / 16);
        bounds->cols.low = range_clamp(bounds->cols, bounds->cols.high - bounds->cols.high / 16);
        struct range all = bounds->values;
        int64_t part = range_part(all, 16);
        bounds->values = number % 2 ? (struct range){all.low, all.low + part}
                                    : (struct range){all.high - part, all.high};
        input.values[i] = draw_value(&draw, random);
    }
    return input;
}

static void add_if_room(struct input_list *list, struct input input) {
    if (list->items + input_size(&input) <= MAX_PROBE_ITEMS)
        input_list_add(list, input);
    else
        input_free(&input);
}

// Equal sizes are told apart by content, so that the order is the same with any qsort.
static int compare_sizes(const void *a, const void *b) {
    const struct input *x = a, *y = b;
    int order = (input_size(x) > input_size(y)) - (input_size(x) < input_size(y));
    for (size_t i = 0; !order && i < x->count; i++) {
        const struct value *p = &x->values[i], *q = &y->values[i];
        order = p->rows != q->rows   ? p->rows - q->rows
                : p->cols != q->cols ? p->cols - q->cols
                                     : memcmp(p->items, q->items, value_size(p) * sizeof *p->items);
    }
    return order;
}

bool probes_make(const struct suite *suite, const struct solution *reference, struct probes *probes,
                 struct error *error) {
    const struct problem *problem = suite->problem;
    struct input_list *list = &probes->list;
    struct random random = random_stream(0, "quiz");
    for (size_t i = 0; i < SMALL_PROBES; i++)
        add_if_room(list, draw_small(&problem->signature, i, &random));
    for (size_t i = 0; i < LARGE_PROBES; i++)
        add_if_room(list, draw_large(&problem->signature, i, &random));
    for (size_t i = 0; i < problem->case_count; i += 1 + problem->case_count / MAX_SUITE_CASES) {
        struct input input = {0};
        if (!suite_input(suite, i, &input, error))
            return false;
        add_if_room(list, input);
    }
    if (list->count)
        qsort(list->inputs, list->count, sizeof *list->inputs, compare_sizes);
    probes->expected = xcalloc(list->count, sizeof *probes->expected);
    size_t answered;
    if (!solution_run_many(reference, list->inputs, list->count, NULL, probes->expected, &answered,
                           error))
        return false;
    while (list->count > answered)
        input_free(&list->inputs[--list->count]);
    return true;
}

void probes_free(struct probes *probes) {
    input_list_free(&probes->list);
    free(probes->expected);
    *probes = (struct probes){0};
}

struct fingerprint_job {
    const struct probes *probes;
    const struct solution *student;
    const struct stop *stop;
    struct probe_result *results;
    atomic_long spent_us;
};

static bool ask_student(size_t index, void *context, struct error *error) {
    struct fingerprint_job *fingerprint_job = context;
    const struct probes *probes = fingerprint_job->probes;
    if (fingerprint_job->spent_us > STUDENT_BUDGET_MS * 1000 || should_stop(fingerprint_job->stop))
        return true;
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(fingerprint_job->student, &probes->list.inputs[index], fingerprint_job->stop,
                      &response, error))
        return false;
    enum verdict verdict = verdict_of(fingerprint_job->student, &response, probes->expected[index]);
    // After a timeout there is no point in going on: the questions that remain are no smaller.
    fingerprint_job->spent_us +=
        (long)(1000 * (verdict == VERDICT_TLE ? STUDENT_BUDGET_MS : response.run.outcome.cpu_ms));
    fingerprint_job->results[index] =
        (struct probe_result){verdict == VERDICT_AC    ? PROBE_RIGHT
                              : response.answered      ? PROBE_WRONG
                              : verdict == VERDICT_RTE ? PROBE_CRASH
                                                       : PROBE_UNKNOWN,
                              response.answer};
    return true;
}

bool fingerprint_student(const struct probes *probes, const struct solution *student, int jobs,
                         const struct stop *stop, struct probe_result results[],
                         struct error *error) {
    struct fingerprint_job fingerprint_job = {probes, student, stop, results, 0};
    return parallel_for(probes->list.count, jobs, ask_student, &fingerprint_job, error);
}

bool fingerprint_known(const struct probes *probes, const struct solution *known, size_t first,
                       size_t count, const struct stop *stop, struct probe_result results[],
                       struct error *error) {
    int64_t answers[MAX_INPUT_LIST];
    for (size_t at = first, end = first + count, answered; at < end && !should_stop(stop);) {
        // After a crash the rest is sent again, so not too much is sent at once.
        size_t asked = 0;
        for (size_t items = 0; at + asked < end && asked < MAX_INPUT_LIST && items < 20000; asked++)
            items += input_size(&probes->list.inputs[at + asked]);
        if (!solution_run_many(known, probes->list.inputs + at, asked, stop, answers, &answered,
                               error))
            return false;
        for (size_t i = 0; i < answered; i++, at++)
            results[at] = (struct probe_result){
                answers[i] == probes->expected[at] ? PROBE_RIGHT : PROBE_WRONG, answers[i]};
        if (answered < asked)
            results[at++] = (struct probe_result){PROBE_CRASH, 0};
    }
    return true;
}
