#include "explain/hints/probes.h"

#include <math.h>

enum {
    SMALL_PROBES = 96,
    LARGE_PROBES = 8,
    MAX_SUITE_CASES = 80,
    MAX_DRAWN_ITEMS = 400000,
    // A reference that is slower than this over all the drawn inputs is not asked about them.
    REFERENCE_MS = 400,
};
#define MAX_PROBE_BYTES (3200 * KIB)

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

static void add_if_room(struct probes *probes, const struct testcase *testcase) {
    if (probes->bytes + testcase->input.length > MAX_PROBE_BYTES)
        return;
    probes->bytes += testcase->input.length;
    *PUSH(probes->cases, probes->count) = *testcase;
}

static bool add_drawn(const struct solution *reference, struct probes *probes,
                      struct error *error) {
    const struct signature *signature = &reference->problem->signature;
    struct random random = random_stream(0, "probes");
    AUTO_INPUT_LIST struct input_list list = {0};
    for (size_t i = 0; i < SMALL_PROBES; i++)
        input_list_add(&list, draw_small(signature, i, &random));
    for (size_t i = 0; i < LARGE_PROBES && list.items < MAX_DRAWN_ITEMS; i++)
        input_list_add(&list, draw_large(signature, i, &random));
    probes->drawn = case_list_make(signature, list.inputs, list.count);

    struct answers *answers = &probes->drawn_answers;
    struct solution hurried = *reference;
    hurried.limits.cpu_ms = REFERENCE_MS;
    if (!solution_run_many(&hurried, probes->drawn.cases, list.count, NULL,
                           &(struct budget){INFINITY, REFERENCE_MS}, answers, error))
        return false;
    // How far a slow reference gets is a matter of chance, so each kind is used whole or not at
    // all.
    size_t usable = answers->count;
    if (usable < list.count)
        usable = usable < SMALL_PROBES ? 0 : SMALL_PROBES;
    for (size_t i = 0; i < usable; i++) {
        probes->drawn.cases[i].answer = blob_of_buffer(&answers->items[i]);
        add_if_room(probes, &probes->drawn.cases[i]);
    }
    return true;
}

// An insertion sort, since cases of one size must keep their order.
static void sort_by_size(struct probes *probes) {
    for (size_t i = 1; i < probes->count; i++) {
        struct testcase next = probes->cases[i];
        size_t place = i;
        for (; place && probes->cases[place - 1].input.length > next.input.length; place--)
            probes->cases[place] = probes->cases[place - 1];
        probes->cases[place] = next;
    }
}

bool probes_make(const struct suite *suite, const struct solution *reference, struct probes *probes,
                 struct error *error) {
    const struct problem *problem = suite->problem;
    if (problem_is_declared(problem) && !add_drawn(reference, probes, error))
        return false;
    for (size_t i = 0; i < problem->case_count; i += 1 + problem->case_count / MAX_SUITE_CASES)
        add_if_room(probes, &suite->cases[i]);
    sort_by_size(probes);
    return true;
}

void probes_free(struct probes *probes) {
    free(probes->cases);
    case_list_free(&probes->drawn);
    answers_free(&probes->drawn_answers);
    *probes = (struct probes){0};
}
