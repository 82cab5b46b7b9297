#include "explain/explain.h"

#include "problem/declared/declared.h"
#include "value/codec.h"

enum {
    MAX_ROUND_PROCESSES = 32,
    // After a round that was charged this much overtime, the next is shorter.
    SLOW_ROUND_MS = 300,
    ROUND_FACTOR = 4,
    // What the reference gets for a process, unless the search has no budget.
    REFERENCE_MS = 2000,
};

bool differential_is_quick(const struct differential *test) {
    return !test->one_by_one && solution_shares_process(&test->candidate);
}

bool differential_is_over(const struct differential *test) {
    return should_stop(test->stop) || budget_is_spent(test->budget);
}

static bool counts(const struct differential *test, enum verdict verdict) {
    return verdict_is_rejection(verdict) &&
           (test->wanted == VERDICT_SKIPPED || test->wanted == verdict);
}

// Cases with the reference's answers, on which the candidate is tried in a hurry.
struct screening {
    const struct differential *test;
    const struct testcase *cases;
    size_t count;
    atomic_size_t suspicious; // the lowest index that seemed to fail, or `count`
    bool misanswered;         // that one was a wrong answer in a shared process
    atomic_long overtime_ms;  // of the runs so far
    struct budget costs[MAX_ROUND_PROCESSES];
};

static bool screen_one(size_t index, void *context, struct error *error) {
    struct screening *screening = context;
    const struct differential *test = screening->test;
    const struct testcase *testcase = &screening->cases[index];
    if (index > screening->suspicious || should_stop(test->stop) ||
        (index && test->budget && (double)screening->overtime_ms >= test->budget->overtime_ms))
        return true;
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(&test->candidate, testcase, test->stop, &judgement, error))
        return false;
    screening->costs[index] = budget_cost(test->candidate.program, &judgement.response.run.outcome,
                                          testcase->input.length);
    screening->overtime_ms += (long)screening->costs[index].overtime_ms;
    if (!counts(test, judgement.verdict))
        return true;
    size_t lowest = screening->suspicious;
    while (index < lowest && !atomic_compare_exchange_weak(&screening->suspicious, &lowest, index))
        continue;
    return true;
}

static bool screen_separately(struct screening *screening, struct error *error) {
    const struct differential *test = screening->test;
    if (!parallel_for(screening->count, MAX(test->jobs, 1), screen_one, screening, error))
        return false;
    // Runs that went ahead of the failure are free, so the cost does not depend on the jobs.
    for (size_t i = 0; i < screening->count && i <= screening->suspicious; i++) {
        // Whether a run past the end of the budget was made does depend on them.
        if (i && budget_is_spent(test->budget))
            screening->suspicious = screening->count;
        budget_spend(test->budget, screening->costs[i]);
    }
    return true;
}

static bool screen_together(struct screening *screening, struct error *error) {
    const struct differential *test = screening->test;
    AUTO_ANSWERS struct answers answers = {0};
    if (!solution_run_many(&test->candidate, screening->cases, screening->count, test->stop,
                           test->budget, &answers, error))
        return false;
    size_t right;
    if (!count_right_values(test->candidate.problem, screening->cases, answers.items, answers.count,
                            &right, error))
        return false;
    screening->suspicious = right;
    screening->misanswered = right < answers.count;
    return true;
}

static bool confirm(const struct differential *test, const struct input *input,
                    struct failure *found, struct error *error) {
    // The validator's globals may have misled it, so it gets a fresh process too.
    bool valid;
    if (!validate_inputs(test->candidate.problem, input, 1, &valid, error))
        return false;
    if (!valid)
        return true;
    input_to_wire(input, 0, &found->input_bytes);
    found->testcase.input = blob_of_buffer(&found->input_bytes);
    AUTO_ANSWERS struct answers truth = {0};
    if (!solution_run_many(&test->reference, &found->testcase, 1, test->stop, test->budget, &truth,
                           error))
        return false;
    if (!truth.count)
        return true;
    buffer_add_bytes(&found->answer_bytes, truth.items->data, truth.items->length);
    found->testcase.answer = blob_of_buffer(&found->answer_bytes);
    found->input = input_copy(input);
    if (!judge_case(&test->candidate, &found->testcase, test->stop, &found->judgement, error))
        return false;
    budget_spend(test->budget,
                 budget_cost(test->candidate.program, &found->judgement.response.run.outcome,
                             found->testcase.input.length));
    return true;
}

static size_t round_size(const struct differential *test, size_t left) {
    if (!differential_is_quick(test) || !solution_shares_process(&test->reference))
        left = MIN(left, MAX_ROUND_PROCESSES);
    return test->longest_round ? MIN(left, test->longest_round) : left;
}

// Tries some of the inputs, and sets `passed` to how many need no more thought. If the one after
// those fails, `found` has a verdict that counts.
static bool try_round(struct differential *test, const struct input inputs[], size_t count,
                      size_t *passed, struct failure *found, struct error *error) {
    AUTO_CASE_LIST struct case_list list = case_list_make(inputs, count);
    AUTO_ANSWERS struct answers expected = {0};
    struct solution reference = test->reference;
    if (test->budget)
        reference.limits.cpu_ms = MIN(reference.limits.cpu_ms, REFERENCE_MS);
    if (!solution_run_many(&reference, list.cases, count, test->stop, test->budget, &expected,
                           error))
        return false;
    if (!expected.count) {
        test->unanswered += !should_stop(test->stop);
        *passed = 1;
        return true;
    }
    for (size_t i = 0; i < expected.count; i++)
        list.cases[i].answer = blob_of_buffer(&expected.items[i]);
    struct screening screening = {
        .test = test, .cases = list.cases, .count = expected.count, .suspicious = expected.count};
    if (!(differential_is_quick(test) ? screen_together : screen_separately)(&screening, error))
        return false;
    *passed = screening.suspicious;
    if (*passed == expected.count)
        return true;
    if (!confirm(test, &inputs[*passed], found, error))
        return false;
    test->one_by_one |= screening.misanswered && found->judgement.verdict == VERDICT_AC;
    *passed += !counts(test, found->judgement.verdict);
    return true;
}

// A round's answers are wasted from its first failure on, which matters only where they are slow.
static void pace_rounds(struct differential *test, size_t size, double overtime_ms) {
    if (overtime_ms >= SLOW_ROUND_MS)
        test->longest_round = MAX(size / ROUND_FACTOR, 1);
    else
        test->longest_round = MIN(test->longest_round * ROUND_FACTOR, MAX_INPUT_LIST);
}

static bool try_valid_inputs(struct differential *test, const struct input inputs[], size_t count,
                             size_t *index, struct failure *failure, struct error *error) {
    for (*index = 0; *index < count && !differential_is_over(test);) {
        AUTO_FAILURE struct failure found = {0};
        size_t passed, size = round_size(test, count - *index);
        double overtime_ms = test->budget ? test->budget->overtime_ms : 0;
        if (!try_round(test, inputs + *index, size, &passed, &found, error))
            return false;
        if (test->budget)
            pace_rounds(test, size, overtime_ms - test->budget->overtime_ms);
        *index += passed;
        if (counts(test, found.judgement.verdict)) {
            failure_move(failure, &found);
            return true;
        }
    }
    *index = count;
    return true;
}

bool differential_first_failure(struct differential *test, const struct input inputs[],
                                size_t count, size_t *index, struct failure *failure,
                                struct error *error) {
    const struct problem *problem = test->candidate.problem;
    if (!problem->validator)
        return try_valid_inputs(test, inputs, count, index, failure, error);
    AUTO_FREE bool *valid = xcalloc(count, sizeof *valid);
    if (!validate_inputs(problem, inputs, count, valid, error))
        return false;
    budget_spend(test->budget, (struct budget){.runs = 1});
    AUTO_FREE struct input *kept = xcalloc(count, sizeof *kept); // these share the inputs' values
    AUTO_FREE size_t *places = xcalloc(count + 1, sizeof *places);
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++)
        if (valid[i]) {
            places[kept_count] = i;
            kept[kept_count++] = inputs[i];
        }
    places[kept_count] = count;
    if (!try_valid_inputs(test, kept, kept_count, index, failure, error))
        return false;
    *index = places[*index];
    return true;
}

bool failure_set_case(struct failure *failure, const struct problem *problem,
                      const struct testcase *testcase, struct error *error) {
    failure->testcase = *testcase;
    return !problem_is_declared(problem) ||
           declared_input_decode(problem, testcase->input, &failure->input, error);
}

void failure_move(struct failure *to, struct failure *from) {
    failure_free(to);
    *to = *from;
    *from = (struct failure){0};
}

void failure_free(struct failure *failure) {
    judgement_free(&failure->judgement);
    input_free(&failure->input);
    buffer_free(&failure->input_bytes);
    buffer_free(&failure->answer_bytes);
    *failure = (struct failure){0};
}
