#include "explain/growth.h"

#include <math.h>
#include <stdio.h>

#include "explain/input_list.h"
#include "problem/declared/predicate.h"
#include "value/describe.h"
#include "value/simplify.h"

enum {
    MAX_RUN_MS = 1000,
    BUDGET_RUNS = 400,
    BUDGET_MS = 3000,
};
// Below this, start-up drowns out the solution's own time.
#define MEASURABLE_MS 3.0
// Time as a power of the size. No polynomial solution that a student writes comes near it.
#define EXPONENTIAL_POWER 4.5

const char *growth_name(enum growth_kind kind) {
    static const char *const names[] = {"unclear", "hangs", "sudden", "exponential", "polynomial"};
    return names[kind];
}

void growth_free(struct growth *growth) {
    free(growth->finished);
    free(growth->summary);
    input_free(&growth->stuck);
    *growth = (struct growth){0};
}

// The parameter that sets the size: the first sequence or number that is a size, or else the first.
static size_t leading_param(const struct signature *signature) {
    if (signature->method_count)
        return signature->function.param_count;
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        if (domain->item || domain->size_power)
            return i;
    }
    return 0;
}

static struct timing size_of(const struct signature *signature, const struct input *input) {
    size_t lead = leading_param(signature);
    const struct param *param = input_param(signature, lead);
    const struct value *value = &input->values[lead];
    struct timing timing = {.scale = (double)value_size(value)};
    if (param->domain->item) {
        AUTO_FREE char *size = value_describe_size(value);
        snprintf(timing.size, sizeof timing.size, "%s", size);
    } else {
        AUTO_FREE char *number = value_describe(value);
        timing.scale = fabs((double)cell_to_step(param->domain, value->cells[0]));
        snprintf(timing.size, sizeof timing.size, "%.8s = %.20s", param->name, number);
    }
    return timing;
}

// A corner of the input, since its kind of values may be what makes the solution slow. It is left
// empty if the rules allow none with that side.
static bool legal_corner(const struct problem *problem, const struct input *whole, int64_t side,
                         struct input *part, struct error *error) {
    bool valid = input_corner(&problem->signature, whole, side, part);
    if (valid && !validate_inputs(problem, part, 1, &valid, error))
        return false;
    if (!valid)
        input_free(part);
    return true;
}

// Between the first measurable timing and the last; 0 if there are not two.
static double power_of(const struct growth *growth) {
    const struct timing *last = &growth->finished[growth->finished_count - 1], *first = last;
    while (first > growth->finished && first[-1].time_ms >= MEASURABLE_MS &&
           first->time_ms * 30 > last->time_ms)
        first--;
    return first->scale > 0 && last->scale > first->scale
               ? log(last->time_ms / first->time_ms) / log(last->scale / first->scale)
               : 0;
}

// `stuck` is the size that did not finish, or NULL if the measuring ran out of its budget first.
static void summarise(struct growth *growth, const struct timing *stuck, int limit_ms) {
    if (!growth->finished_count) {
        growth->kind = GROWTH_HANGS;
        if (stuck)
            growth->summary =
                xformat("It hangs even on the smallest input: %s did not finish in %d "
                        "ms. Look for a loop or a wait that never ends.",
                        stuck->size, limit_ms);
        return;
    }
    const struct timing *last = &growth->finished[growth->finished_count - 1];
    double power = power_of(growth);
    struct buffer text = {0};
    buffer_printf(&text, "The largest size seen to finish is %s, in %.1f ms", last->size,
                  last->time_ms);
    if (stuck)
        buffer_printf(&text, "; %s did not finish in %d ms", stuck->size, limit_ms);
    if (power >= EXPONENTIAL_POWER) {
        growth->kind = GROWTH_EXPONENTIAL;
        buffer_add(&text, ". The growth looks exponential: is the same subproblem solved again and "
                          "again? Store each result once it is known");
    } else if (stuck && last->time_ms * 50 < limit_ms) {
        growth->kind = GROWTH_SUDDEN;
        buffer_add(&text, ". So sudden a jump suggests a loop that never ends on some inputs");
    } else if (power > 0) {
        growth->kind = GROWTH_POLYNOMIAL;
        buffer_printf(&text, ". The time grows roughly as the input's size to the power %.1f",
                      power);
    }
    buffer_add(&text, ".");
    growth->summary = buffer_take(&text);
}

// Long strides while runs are quick, and short ones where the time climbs steeply.
static int64_t next_side(const struct growth *growth, int64_t side) {
    bool steep = growth->finished_count && power_of(growth) >= EXPONENTIAL_POWER;
    int divisor = side < 32 ? 8 : 3;
    return side + MAX(1, side / (steep ? 12 : divisor));
}

bool growth_measure(const struct solution *solution, const struct input *too_slow,
                    struct growth *growth, struct error *error) {
    const struct signature *signature = &solution->problem->signature;
    struct solution timed = *solution;
    int limit_ms = timed.limits.wall_ms = timed.limits.cpu_ms =
        MIN(solution->limits.cpu_ms, MAX_RUN_MS);
    struct budget budget = {.runs = BUDGET_RUNS, .time_ms = BUDGET_MS};
    for (int64_t side = 1; side < INT64_MAX / 2 && !budget_is_spent(&budget);
         side = next_side(growth, side)) {
        AUTO_INPUT struct input part = {0};
        if (!legal_corner(solution->problem, too_slow, side, &part, error))
            return false;
        if (!part.count)
            continue;
        struct timing timing = size_of(signature, &part);
        AUTO_RESPONSE struct response response = {0};
        AUTO_CASE_LIST struct case_list list = case_list_make(&part, 1);
        bool is_whole = input_equal(&part, too_slow); // known to be too slow already
        if (!is_whole && !solution_run(&timed, list.cases, NULL, &response, error))
            return false;
        enum ending ending = is_whole ? ENDED_CPU_LIMIT : response.run.outcome.ending;
        if (ending == ENDED_CPU_LIMIT || ending == ENDED_WALL_LIMIT) {
            summarise(growth, &timing, limit_ms);
            input_move(&growth->stuck, &part);
            return true;
        }
        timing.time_ms = response.run.outcome.cpu_ms;
        if (outcome_is_success(&response.run.outcome))
            *PUSH(growth->finished, growth->finished_count) = timing;
        budget_spend(&budget, budget_cost(&response.run.outcome, 0));
    }
    summarise(growth, NULL, limit_ms);
    return true;
}
