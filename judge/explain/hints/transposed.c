#include "explain/hints/hints.h"

#include <math.h>

#include "evaluate/checkers/checker.h"
#include "problem/declared/declared.h"
#include "value/rules.h"

#define REFERENCE_MS 1000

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
    struct budget budget = {.runs = INFINITY, .time_ms = REFERENCE_MS};
    struct solution hurried = *reference;
    hurried.limits.cpu_ms = REFERENCE_MS;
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
    if (!problem_is_declared(problem) || !problem->reference || !probes->count)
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
