#include "explain/explain.h"

#include <math.h>
#include <stdio.h>

#include "explain/input_list.h"
#include "problem/declared/declared.h"
#include "value/domain.h"
#include "value/simplify.h"

enum {
    MAX_RUN_MS = 200,
    BUDGET_RUNS = 400,
    BUDGET_MS = 1500,
    // How many other inputs of the size that was too slow are tried, and how many cases are opened.
    OTHER_INPUTS = 4,
    OTHER_CASES = 24,
    // Such an input shows that the size is not to blame if it is this many times quicker.
    QUICKER = 25,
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

// The size that did not finish.
struct stall {
    struct timing size;
    int limit_ms;
    bool others_are_quick; // another input of that size took almost no time
};

// Whether the growth that was measured comes anywhere near explaining the stall.
static bool predicts(const struct timing *last, double power, const struct stall *stall) {
    return !stall ||
           last->time_ms * pow(stall->size.scale / last->scale, power) * 3 >= stall->limit_ms;
}

static void add_advice(struct growth *growth, const struct stall *stall, struct buffer *text) {
    const struct timing *last = &growth->finished[growth->finished_count - 1];
    double power = power_of(growth);
    bool others_are_quick = stall && stall->others_are_quick;
    if (power >= EXPONENTIAL_POWER) {
        growth->kind = GROWTH_EXPONENTIAL;
        buffer_add(text, " The growth looks exponential: is the same subproblem solved again and "
                         "again?");
        if (!others_are_quick)
            buffer_add(text, " Store each result once it is known.");
    } else if (power > 0 && predicts(last, power, stall)) {
        growth->kind = GROWTH_POLYNOMIAL;
        buffer_printf(text, " The time grows roughly as the input's size to the power %.1f.",
                      power);
    } else if (stall && last->time_ms * 10 < stall->limit_ms) {
        growth->kind = GROWTH_SUDDEN;
        buffer_add(text,
                   " So sudden a jump suggests a loop that never ends on some inputs, or work "
                   "that is repeated on them.");
    }
    if (others_are_quick)
        buffer_add(text, " Another input of that size takes almost no time, so it is the values "
                         "that make it slow, not the size.");
    if (others_are_quick && growth->kind == GROWTH_EXPONENTIAL)
        buffer_add(text, " If results are stored, can each of them, even 0, be told from \"not yet "
                         "known\"?");
}

// `stall` is NULL if the measuring ran out of its budget first.
static void summarise(struct growth *growth, const struct stall *stall) {
    if (!growth->finished_count) {
        growth->kind = GROWTH_HANGS;
        growth->advice = "Look for a loop or a wait that never ends.";
        if (stall)
            growth->summary =
                xformat("It hangs even on the smallest input: %s did not finish in %d ms. %s",
                        stall->size.size, stall->limit_ms, growth->advice);
        return;
    }
    const struct timing *last = &growth->finished[growth->finished_count - 1];
    struct buffer text = {0};
    buffer_printf(&text, "The largest size seen to finish is %s, in %.1f ms", last->size,
                  last->time_ms);
    if (stall)
        buffer_printf(&text, "; %s did not finish in %d ms", stall->size.size, stall->limit_ms);
    buffer_add(&text, ".");
    size_t sizes_end = text.length;
    add_advice(growth, stall, &text);
    bool has_advice = text.length > sizes_end;
    growth->summary = buffer_take(&text);
    growth->advice = has_advice ? growth->summary + sizes_end + 1 : NULL;
}

static bool run_input(const struct solution *solution, const struct input *input,
                      struct outcome *outcome, struct error *error) {
    AUTO_RESPONSE struct response response = {0};
    AUTO_CASE_LIST struct case_list list = case_list_make(input, 1);
    if (!solution_run(solution, list.cases, NULL, &response, error))
        return false;
    *outcome = response.run.outcome;
    return true;
}

// Tries corners of other cases. Most of them must be quick, since any algorithm may have one
// input that is easy for it.
static bool try_other_values(struct solution hurried, const struct suite *suite, int64_t side,
                             struct stall *stall, struct error *error) {
    const struct problem *problem = suite->problem;
    hurried.limits.wall_ms = hurried.limits.cpu_ms = MAX(stall->limit_ms / QUICKER, 10);
    size_t tried = 0, quick = 0, stride = 1 + problem->case_count / OTHER_CASES;
    for (size_t i = 0; i < problem->case_count && tried < OTHER_INPUTS; i += stride) {
        AUTO_INPUT struct input whole = {0};
        AUTO_INPUT struct input part = {0};
        if (!declared_input_decode(problem, suite->cases[i].input, &whole, error))
            return false;
        if (!legal_corner(problem, &whole, side, &part, error))
            return false;
        if (!part.count || !equal(size_of(&problem->signature, &part).size, stall->size.size))
            continue;
        struct outcome outcome;
        if (!run_input(&hurried, &part, &outcome, error))
            return false;
        tried++;
        quick += outcome_is_success(&outcome) && 2 * outcome.cpu_ms < hurried.limits.cpu_ms;
    }
    stall->others_are_quick = quick && 2 * quick >= tried;
    return true;
}

// Long strides while runs are quick, and short ones where the time climbs steeply.
static int64_t next_side(const struct growth *growth, int64_t side) {
    bool steep = growth->finished_count && power_of(growth) >= EXPONENTIAL_POWER;
    int divisor = side < 32 ? 8 : 3;
    return side + MAX(1, side / (steep ? 12 : divisor));
}

bool growth_measure(const struct solution *solution, const struct suite *suite,
                    const struct testcase *too_slow, struct growth *growth, struct error *error) {
    const struct problem *problem = solution->problem;
    AUTO_INPUT struct input whole = {0};
    if (!declared_input_decode(problem, too_slow->input, &whole, error))
        return false;
    struct solution timed = *solution;
    timed.limits.wall_ms = timed.limits.cpu_ms = MIN(solution->limits.cpu_ms, MAX_RUN_MS);
    struct budget budget = {.runs = BUDGET_RUNS, .time_ms = BUDGET_MS};
    for (int64_t side = 1; side < INT64_MAX / 2 && !budget_is_spent(&budget);
         side = next_side(growth, side)) {
        AUTO_INPUT struct input part = {0};
        if (!legal_corner(problem, &whole, side, &part, error))
            return false;
        if (!part.count)
            continue;
        struct timing timing = size_of(&problem->signature, &part);
        // The whole is known to be too slow already.
        struct outcome outcome = {.ending = ENDED_CPU_LIMIT};
        if (!input_equal(&part, &whole) && !run_input(&timed, &part, &outcome, error))
            return false;
        if (outcome.ending == ENDED_CPU_LIMIT || outcome.ending == ENDED_WALL_LIMIT) {
            struct stall stall = {.size = timing, .limit_ms = timed.limits.cpu_ms};
            if (growth->finished_count && !try_other_values(timed, suite, side, &stall, error))
                return false;
            summarise(growth, &stall);
            input_move(&growth->stuck, &part);
            return true;
        }
        timing.time_ms = outcome.cpu_ms;
        if (outcome_is_success(&outcome))
            *PUSH(growth->finished, growth->finished_count) = timing;
        budget_spend(&budget, budget_cost(&outcome, 0));
    }
    summarise(growth, NULL);
    return true;
}
