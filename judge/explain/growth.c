#include "explain/explain.h"

#include <math.h>
#include <stdio.h>

#include "explain/input_list.h"
#include "problem/declared/declared.h"
#include "value/domain.h"
#include "value/simplify.h"

enum {
    MAX_RUN_MS = 200,
    BUDGET_RUNS = 1500,
    BUDGET_MS = 2500,
    // How many other inputs of the size that was too slow are tried, and how many cases are opened.
    OTHER_INPUTS = 4,
    OTHER_CASES = 24,
    // Such an input shows that the size is not to blame if it is this many times quicker.
    QUICKER = 25,
    // Nothing exponential finishes a larger input, so a steep rise there is something else.
    MAX_EXPONENTIAL_SCALE = 2000,
};
// Below this, noise drowns out the solution's own time.
#define MEASURABLE_MS 2.0
// A power is stated only if the fit is this near a whole number, and each timing this near the fit,
// as a logarithm.
#define POWER_TOLERANCE 0.3
#define FIT_TOLERANCE 0.35
// A busy host can make a run half as slow again. Over a narrower range of sizes than this, that
// would add one to the power.
#define MIN_SIZE_RANGE 2.3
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

static double extent(const struct domain *domain, const struct value *value) {
    return domain->item ? (double)value_size(value)
                        : fabs((double)cell_to_step(domain, value->cells[0]));
}

// The parameter that sets the size: the largest of those that a corner cuts.
static size_t leading_param(const struct signature *signature, const struct input *whole) {
    if (signature->method_count)
        return signature->function.param_count;
    bool has_sequence = false;
    for (size_t i = 0; i < whole->count; i++)
        has_sequence |= input_param(signature, i)->domain->item != NULL;
    size_t lead = 0;
    double largest = -1;
    for (size_t i = 0; i < whole->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        if (has_sequence && !domain->item && !domain->size_power)
            continue;
        if (extent(domain, &whole->values[i]) > largest) {
            largest = extent(domain, &whole->values[i]);
            lead = i;
        }
    }
    return lead;
}

static struct timing size_of(const struct signature *signature, size_t lead,
                             const struct input *input) {
    const struct param *param = input_param(signature, lead);
    const struct value *value = &input->values[lead];
    struct timing timing = {.scale = extent(param->domain, value)};
    if (param->domain->item) {
        AUTO_FREE char *size = value_describe_size(value);
        snprintf(timing.size, sizeof timing.size, "%s", size);
    } else {
        AUTO_FREE char *number = value_describe(value);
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

// What a run takes whatever its input, which for Python is most of a quick one.
static double startup_ms(const struct growth *growth) {
    double least = growth->finished_count ? INFINITY : 0;
    for (size_t i = 0; i < growth->finished_count; i++)
        least = MIN(least, growth->finished[i].time_ms);
    return least;
}

// The solution's own time; 0 if that is lost in the noise of starting it.
static double own_ms(const struct growth *growth, const struct timing *timing) {
    double startup = startup_ms(growth), own = timing->time_ms - startup;
    return own >= MAX(MEASURABLE_MS, startup / 2) ? own : 0;
}

// A straight line through the logarithms of the last measurable timings.
struct fit {
    double power;  // 0 if there are not two such timings
    bool is_close; // there are enough of them, over a wide range, and all lie near the line
};

static struct fit fit_power(const struct growth *growth) {
    const struct timing *end = growth->finished + growth->finished_count, *first = end;
    while (first > growth->finished && first[-1].scale > 0 && own_ms(growth, first - 1) > 0 &&
           (end - first < 3 || own_ms(growth, first) * 16 > own_ms(growth, end - 1)))
        first--;
    if (end - first < 2 || end[-1].scale <= first->scale)
        return (struct fit){0};
    double count = (double)(end - first), mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (const struct timing *at = first; at < end; at++) {
        mean_x += log(at->scale) / count;
        mean_y += log(own_ms(growth, at)) / count;
    }
    for (const struct timing *at = first; at < end; at++) {
        xx += pow(log(at->scale) - mean_x, 2);
        xy += (log(at->scale) - mean_x) * (log(own_ms(growth, at)) - mean_y);
    }
    struct fit fit = {.power = xy / xx,
                      .is_close = count >= 3 && end[-1].scale >= MIN_SIZE_RANGE * first->scale &&
                                  own_ms(growth, end - 1) >= 4 * own_ms(growth, first)};
    for (const struct timing *at = first; at < end; at++)
        fit.is_close &= fabs(log(own_ms(growth, at)) - mean_y -
                             fit.power * (log(at->scale) - mean_x)) <= FIT_TOLERANCE;
    return fit;
}

// The size that did not finish.
struct stall {
    struct timing size;
    int limit_ms;
    bool is_sudden;        // no size that was nearly as large took any time to speak of
    bool is_real;          // it is too slow for the real limits too
    bool others_are_quick; // another input of that size took almost no time
};

// Whether the growth that was measured comes anywhere near explaining the stall.
static bool predicts(const struct timing *last, double power, const struct stall *stall) {
    return !stall ||
           last->time_ms * pow(stall->size.scale / last->scale, power) * 3 >= stall->limit_ms;
}

static void add_advice(struct growth *growth, const struct stall *stall, struct buffer *text) {
    const struct timing *last = &growth->finished[growth->finished_count - 1];
    const struct fit fit = fit_power(growth);
    bool others_are_quick = stall && stall->others_are_quick;
    double power = round(fit.power);
    if (fit.power >= EXPONENTIAL_POWER && last->scale <= MAX_EXPONENTIAL_SCALE) {
        growth->kind = GROWTH_EXPONENTIAL;
        buffer_add(text, " The growth looks exponential, as when every possibility is tried.");
        buffer_add(text, " If the same subproblem is solved again and again, store each result "
                         "once it is known.");
    } else if (fit.is_close && power >= 1 && fabs(fit.power - power) <= POWER_TOLERANCE &&
               predicts(last, fit.power, stall)) {
        growth->kind = GROWTH_POLYNOMIAL;
        if (power == 1)
            buffer_add(text, " The time grows roughly in step with the input's size.");
        else
            buffer_printf(text, " The time grows roughly as the input's size to the power %.0f.",
                          power);
        return;
    } else if (stall && stall->is_sudden && stall->is_real) {
        growth->kind = GROWTH_SUDDEN;
        buffer_add(text,
                   " So sudden a jump suggests a loop that never ends on some inputs, or work "
                   "that is repeated on them.");
    }
    if (others_are_quick)
        buffer_add(text, " Another input of that size takes almost no time, so the values matter "
                         "as well as the size.");
    if (others_are_quick && growth->kind == GROWTH_EXPONENTIAL)
        buffer_add(text,
                   " If you do store results, can each of them, even 0, be told from \"not yet "
                   "known\"?");
}

// `stall` is NULL if the measuring ran out of its budget first.
static void summarise(struct growth *growth, const struct stall *stall) {
    const struct timing *last = &growth->finished[growth->finished_count - 1];
    struct buffer text = {0};
    buffer_printf(&text, "On parts of the slow case, %s took %.1f ms", last->size, last->time_ms);
    if (stall)
        buffer_printf(&text, ", and %s did not finish in %d ms", stall->size.size, stall->limit_ms);
    buffer_add(&text, ".");
    size_t sizes_end = text.length;
    add_advice(growth, stall, &text);
    bool has_advice = text.length > sizes_end;
    growth->summary = buffer_take(&text);
    growth->advice = has_advice ? growth->summary + sizes_end + 1 : NULL;
}

static bool finishes_a_case(const struct result *result) {
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        if (result->cases[i].verdict == VERDICT_AC || result->cases[i].verdict == VERDICT_WA)
            return true;
    return false;
}

// Not even the first part finished. A few items may still hold a huge number to count up to.
static void summarise_hang(const struct result *result, const struct stall *stall,
                           struct growth *growth) {
    bool always = !finishes_a_case(result);
    growth->kind = always ? GROWTH_HANGS : GROWTH_SUDDEN;
    growth->advice = always ? "Look for a loop or a wait that never ends."
                            : "Look for a loop that never ends on some inputs, or for work that "
                              "grows with a value and not with the size.";
    growth->summary =
        xformat("It %s input: %s did not finish in %d ms. %s",
                always ? "hangs even on the smallest" : "is too slow even on one small",
                stall->size.size, stall->limit_ms, growth->advice);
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

static bool ran_out(const struct outcome *outcome) {
    return outcome->ending == ENDED_CPU_LIMIT || outcome->ending == ENDED_WALL_LIMIT;
}

struct measurement {
    const struct result *result;
    struct solution timed; // with a short limit
    struct input whole;    // of the case that was too slow
    size_t lead;
    struct budget budget;
    struct growth *growth;
};

// Tries corners of other cases. Most of them must be quick, since any algorithm may have one
// input that is easy for it.
static bool try_other_values(const struct measurement *measurement, int64_t side,
                             struct stall *stall, struct error *error) {
    const struct suite *suite = measurement->result->suite;
    const struct problem *problem = suite->problem;
    double quick_ms = 1.5 * startup_ms(measurement->growth) + (double)stall->limit_ms / QUICKER;
    struct solution hurried = measurement->timed;
    hurried.limits.wall_ms = hurried.limits.cpu_ms = (int)(2 * quick_ms) + 1;
    size_t tried = 0, quick = 0, stride = 1 + problem->case_count / OTHER_CASES;
    for (size_t i = 0; i < problem->case_count && tried < OTHER_INPUTS; i += stride) {
        AUTO_INPUT struct input whole = {0};
        AUTO_INPUT struct input part = {0};
        if (!declared_input_decode(problem, suite->cases[i].input, &whole, error))
            return false;
        if (!legal_corner(problem, &whole, side, &part, error))
            return false;
        if (!part.count ||
            !equal(size_of(&problem->signature, measurement->lead, &part).size, stall->size.size))
            continue;
        struct outcome outcome;
        if (!run_input(&hurried, &part, &outcome, error))
            return false;
        tried++;
        quick += outcome_is_success(&outcome) && outcome.cpu_ms < quick_ms;
    }
    stall->others_are_quick = quick && 2 * quick >= tried;
    return true;
}

// The limit has a margin, so that the student who tries the input sees it fail too.
static bool check_stall(const struct measurement *measurement, const struct input *part,
                        struct stall *stall, struct error *error) {
    struct solution patient = result_solution(measurement->result);
    int limit_ms = patient.limits.cpu_ms;
    patient.limits.cpu_ms += limit_ms / 2;
    struct outcome outcome = {.ending = ENDED_CPU_LIMIT};
    if (!input_equal(part, &measurement->whole) && !run_input(&patient, part, &outcome, error))
        return false;
    stall->is_real = ran_out(&outcome);
    if (stall->is_real)
        stall->limit_ms = limit_ms;
    return true;
}

static bool explain_stall(const struct measurement *measurement, int64_t side, struct timing size,
                          const struct input *part, struct error *error) {
    struct growth *growth = measurement->growth;
    struct stall stall = {.size = size, .limit_ms = measurement->timed.limits.cpu_ms};
    const struct timing *last =
        growth->finished_count ? &growth->finished[growth->finished_count - 1] : NULL;
    // A validator may allow no part between a tiny one and the whole.
    stall.is_sudden = last ? !own_ms(growth, last) && size.scale <= 2 * last->scale + 2
                           : input_size(part) <= SHOWN_ITEMS;
    if (last && !try_other_values(measurement, side, &stall, error))
        return false;
    if (stall.is_sudden && !check_stall(measurement, part, &stall, error))
        return false;
    if (last && !equal(last->size, size.size))
        summarise(growth, &stall);
    else if (!last && stall.is_real)
        summarise_hang(measurement->result, &stall, growth);
    growth->stuck = input_copy(stall.is_real ? part : &measurement->whole);
    return true;
}

// Noise only ever adds time, so a run that will count in the fit is made twice.
static bool time_part(struct measurement *measurement, const struct input *part,
                      struct timing *timing, struct outcome *outcome, struct error *error) {
    const struct solution *timed = &measurement->timed;
    if (!run_input(timed, part, outcome, error))
        return false;
    budget_spend(&measurement->budget, budget_cost(timed->program, outcome, 0));
    timing->time_ms = outcome->cpu_ms;
    if (!outcome_is_success(outcome) || !own_ms(measurement->growth, timing))
        return true;
    struct outcome again;
    if (!run_input(timed, part, &again, error))
        return false;
    budget_spend(&measurement->budget, budget_cost(timed->program, &again, 0));
    timing->time_ms = MIN(timing->time_ms, again.cpu_ms);
    return true;
}

// Long strides while runs are quick, and short ones where the time climbs steeply.
static int64_t next_side(const struct growth *growth, int64_t side) {
    bool steep = growth->finished_count && fit_power(growth).power >= EXPONENTIAL_POWER;
    int divisor = side < 32 ? 8 : 3;
    return side + MAX(1, side / (steep ? 12 : divisor));
}

static bool measure(struct measurement *measurement, struct error *error) {
    const struct problem *problem = measurement->timed.problem;
    struct growth *growth = measurement->growth;
    for (int64_t side = 1; side < INT64_MAX / 2 && !budget_is_spent(&measurement->budget);
         side = next_side(growth, side)) {
        AUTO_INPUT struct input part = {0};
        if (!legal_corner(problem, &measurement->whole, side, &part, error))
            return false;
        if (!part.count)
            continue;
        struct timing timing = size_of(&problem->signature, measurement->lead, &part);
        // The whole is known to be too slow already.
        struct outcome outcome = {.ending = ENDED_CPU_LIMIT};
        if (!input_equal(&part, &measurement->whole) &&
            !time_part(measurement, &part, &timing, &outcome, error))
            return false;
        if (ran_out(&outcome))
            return explain_stall(measurement, side, timing, &part, error);
        if (outcome_is_success(&outcome))
            *PUSH(growth->finished, growth->finished_count) = timing;
    }
    if (growth->finished_count)
        summarise(growth, NULL);
    return true;
}

bool growth_measure(const struct result *result, struct growth *growth, struct error *error) {
    const struct problem *problem = result->suite->problem;
    AUTO_INPUT struct input whole = {0};
    if (!declared_input_decode(problem, result->suite->cases[result->first_failure].input, &whole,
                               error))
        return false;
    struct measurement measurement = {.result = result,
                                      .timed = result_solution(result),
                                      .whole = whole,
                                      .lead = leading_param(&problem->signature, &whole),
                                      .budget = {.runs = BUDGET_RUNS, .overtime_ms = BUDGET_MS},
                                      .growth = growth};
    struct limits *limits = &measurement.timed.limits;
    limits->wall_ms = limits->cpu_ms = MIN(limits->cpu_ms, MAX_RUN_MS);
    return !whole.count || measure(&measurement, error);
}
