#include "explain/hints/hints.h"

#include <math.h>

#include "evaluate/checkers/checker.h"
#include "problem/declared/declared.h"
#include "value/rules.h"

enum {
    SMALL_PROBES = 96,
    LARGE_PROBES = 8,
    MAX_SUITE_CASES = 80,
    MAX_DRAWN_ITEMS = 400000,
    // A reference that is slower than this over all the drawn inputs is not asked about them.
    REFERENCE_MS = 400,
    TRANSPOSED_MS = 1000,
};
#define MAX_PROBE_BYTES (3200 * KIB)

// Values from a wide range, so that ties are rare and the way they are broken does not matter.
static void ask_small(const struct domain *domain, size_t number, struct draw *draw) {
    int64_t longest = draw->rows.high > 1 && draw->cols.low < draw->cols.high ? 6 : 12;
    draw->rows.high = range_clamp(draw->rows, longest);
    draw->cols.high = range_clamp(draw->cols, longest);
    draw->relation = number % RELATION_COUNT;
    if (domain->size_power)
        draw->values.high = range_clamp(draw->values, 8);
    int64_t third = range_part(draw->values, 3);
    draw->values.high -= number % 4 == 1 ? third : 0;
    draw->values.low += number % 4 == 2 ? third : 0;
}

// Nearly the largest shape, with values near one end: where sums overflow and sentinels give way.
static void ask_large(const struct domain *domain, size_t number, struct draw *draw) {
    draw->rows.low = range_clamp(draw->rows, draw->rows.high - draw->rows.high / 16);
    draw->cols.low = range_clamp(draw->cols, draw->cols.high - draw->cols.high / 16);
    struct range all = draw->values;
    int64_t part = range_part(all, 16);
    draw->values = number % 2 && !domain->size_power ? (struct range){all.low, all.low + part}
                                                     : (struct range){all.high - part, all.high};
}

static bool draw_probes(const struct problem *problem, size_t count,
                        void (*ask)(const struct domain *, size_t, struct draw *),
                        struct random *random, struct input_list *list, struct error *error) {
    const struct signature *signature = &problem->signature;
    for (size_t number = 0; number < count && list->items < MAX_DRAWN_ITEMS; number++) {
        struct draws draws = draws_whole(signature);
        for (size_t i = 0; i < input_width(signature); i++)
            ask(input_param(signature, i)->domain, number, &draws.of[i]);
        struct input input = {0};
        if (draw_input(signature, &draws, random, &input))
            input_list_add(list, input);
    }
    return input_list_validate(list, problem, error);
}

static void add_if_room(struct probes *probes, const struct testcase *testcase) {
    if (probes->bytes + testcase->input.length > MAX_PROBE_BYTES)
        return;
    probes->bytes += testcase->input.length;
    *PUSH(probes->cases, probes->count) = *testcase;
}

static bool add_drawn(const struct solution *reference, struct probes *probes,
                      struct error *error) {
    struct random random = random_stream(0, "probes");
    AUTO_INPUT_LIST struct input_list list = {0};
    if (!draw_probes(reference->problem, SMALL_PROBES, ask_small, &random, &list, error))
        return false;
    size_t small_count = list.count;
    if (!draw_probes(reference->problem, LARGE_PROBES, ask_large, &random, &list, error))
        return false;
    probes->drawn = case_list_make(list.inputs, list.count);
    if (!list.count)
        return true;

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
        usable = usable < small_count ? 0 : small_count;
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
    if (problem_makes_cases(problem) && !add_drawn(reference, probes, error))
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
    known_answers_free(probes->known);
    *probes = (struct probes){0};
}

static bool is_grid(const struct value *value) {
    if (!value->type->item || !value->items || !value->count)
        return false;
    for (size_t row = 0; row < value->count; row++) {
        const struct value *cells = &value->items[row];
        if (!cells->cells || cells->depths || cells->count != value->items->count || !cells->count)
            return false;
    }
    return true;
}

static void transpose(struct value *grid) {
    struct value turned = value_make(grid->type, grid->items->count);
    for (size_t col = 0; col < turned.count; col++) {
        turned.items[col] = value_make(grid->items->type, grid->count);
        for (size_t row = 0; row < grid->count; row++)
            turned.items[col].cells[row] = grid->items[row].cells[col];
    }
    value_free(grid);
    *grid = turned;
}

// False if the input has no grid, or is no longer legal.
static bool transpose_input(const struct signature *signature, struct input *input) {
    bool has_grid = false;
    for (size_t i = 0; i < input->count; i++)
        if (is_grid(&input->values[i])) {
            transpose(&input->values[i]);
            has_grid = true;
        }
    struct error broken_rule;
    return has_grid && input_check(signature, input, &broken_rule);
}

static bool keeps_answers(const struct solution *reference, const struct testcase cases[],
                          size_t count, bool *keeps, struct error *error) {
    AUTO_ANSWERS struct answers answers = {0};
    struct budget budget = {.runs = INFINITY, .overtime_ms = TRANSPOSED_MS};
    struct solution hurried = *reference;
    hurried.limits.cpu_ms = TRANSPOSED_MS;
    if (!solution_run_many(&hurried, cases, count, NULL, &budget, &answers, error))
        return false;
    struct ruling ruling = {.is_right = answers.count == count};
    for (size_t i = 0; i < count && ruling.is_right; i++)
        if (!check_answer(reference->problem, &cases[i], blob_of_buffer(&answers.items[i]), &ruling,
                          error))
            return false;
    *keeps = ruling.is_right;
    return true;
}

bool probes_transpose(const struct probes *probes, const struct solution *reference,
                      struct probes *transposed, struct error *error) {
    const struct problem *problem = reference->problem;
    if (!problem_makes_cases(problem) || !probes->count)
        return true;
    AUTO_INPUT_LIST struct input_list list = {0};
    for (size_t i = 0; i < probes->count; i++) {
        AUTO_INPUT struct input input = {0};
        if (!declared_input_decode(problem, probes->cases[i].input, &input, error))
            return false;
        if (!transpose_input(&problem->signature, &input))
            return true;
        input_list_add(&list, input);
        input = (struct input){0};
    }
    transposed->drawn = case_list_make(list.inputs, list.count);
    for (size_t i = 0; i < list.count; i++)
        transposed->drawn.cases[i].answer = probes->cases[i].answer;
    bool keeps;
    if (!keeps_answers(reference, transposed->drawn.cases, list.count, &keeps, error))
        return false;
    for (size_t i = 0; keeps && i < list.count; i++)
        *PUSH(transposed->cases, transposed->count) = transposed->drawn.cases[i];
    return true;
}
