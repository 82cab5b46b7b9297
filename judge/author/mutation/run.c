#include "author/mutation/mutation.h"

#include "author/stress/stress.h"
#include "run/sanitizer.h"

enum {
    // Many mutants never end, so the suite gives them a short limit: this, plus a multiple of their
    // original's time.
    PATIENCE_MS = 40,
    PATIENCE_FACTOR = 5,
    // How often a failure must repeat itself to be believed.
    REPEATS = 4,
};

void original_free(struct original *original) {
    free(original->name);
    free(original->file);
    source_free(&original->source);
    program_close(&original->executable);
}

struct record {
    size_t index, kills;
    int64_t length;
};

static int compare_records(const void *first, const void *second) {
    const struct record *a = first, *b = second;
    return a->kills != b->kills ? (a->kills < b->kills ? 1 : -1)
                                : (a->length > b->length) - (a->length < b->length);
}

// The cases that have killed most, then the smallest. The order changes the time, not the outcome.
static size_t *most_kills_first(const struct mutation_run *mutation_run) {
    size_t count = mutation_run->suite->problem->case_count;
    AUTO_FREE struct record *records = xcalloc(count, sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] =
            (struct record){i, mutation_run->kills[i], mutation_run->suite->cases[i].input.length};
    qsort(records, count, sizeof *records, compare_records);
    size_t *order = xcalloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = records[i].index;
    return order;
}

static bool run_suite(struct mutation_run *mutation_run, const struct original *original,
                      struct solution mutant, bool *killed, struct error *error) {
    int patience = PATIENCE_MS + (int)(PATIENCE_FACTOR * original->slowest_ms);
    mutant.limits = problem_limits(mutant.problem, MIN(patience, mutant.limits.cpu_ms), 0);
    AUTO_FREE size_t *order = most_kills_first(mutation_run);
    AUTO_FIRST_FAILURE struct first_failure first = {0};
    if (!first_failure_find(mutation_run->suite, &mutant, order, &first, error))
        return false;
    *killed = first_failure_verdict(&first) != VERDICT_AC;
    mutation_run->kills[first.failed_case] += *killed;
    return true;
}

// Whether the solution fails just as `failure` says. Of the faults that a sanitizer finds, only an
// overflow counts as that: it comes out the same on every run, and a suite should provoke it.
static bool fails_alike(const struct solution *solution, const struct failure *failure, bool *alike,
                        struct error *error) {
    AUTO_JUDGEMENT struct judgement again = {0};
    uint64_t first_hash, second_hash;
    if (!judge_case(solution, &failure->testcase, NULL, &again, error) ||
        !hash_answer(solution->problem, failure->judgement.response.answer, &first_hash, error) ||
        !hash_answer(solution->problem, again.response.answer, &second_hash, error))
        return false;
    AUTO_FAULT struct fault fault = fault_of(&again.response.run);
    *alike = fault.kind ? fault.kind == FAULT_INTEGER_OVERFLOW
                        : again.verdict == failure->judgement.verdict && first_hash == second_hash;
    return true;
}

// A mutant that strays out of bounds, or reads what it never wrote, fails on one run and passes on
// the next. So a hole needs a failure that repeats, in a sanitizer build too, from a mutant that
// this build finds clean on the whole suite.
static bool is_dependable(const struct mutation_run *mutation_run, const struct source *source,
                          const struct solution *mutant, const struct failure *failure,
                          bool *dependable, struct error *error) {
    *dependable = true;
    for (int i = 0; i < REPEATS && *dependable && failure->judgement.verdict != VERDICT_TLE; i++)
        if (!fails_alike(mutant, failure, dependable, error))
            return false;
    if (!*dependable)
        return true;
    struct compile_options options =
        problem_compile_options(mutant->problem, mutant->program->form);
    options.purpose = BUILD_SANITIZED;
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(source, &options, &build, error))
        return false;
    if (!build.built)
        return true;
    struct solution sanitized = sanitized_solution(mutant, &build.executable), hurried = sanitized;
    if (failure->judgement.verdict == VERDICT_TLE)
        hurried.limits.cpu_ms = mutant->limits.cpu_ms;
    AUTO_FIRST_FAILURE struct first_failure first = {0};
    if (!fails_alike(&hurried, failure, dependable, error) ||
        (*dependable && !first_failure_find(mutation_run->suite, &sanitized, NULL, &first, error)))
        return false;
    *dependable &= first_failure_verdict(&first) == VERDICT_AC;
    return true;
}

bool mutant_try(struct mutation_run *mutation_run, const struct original *original,
                const struct mutation *mutation, enum mutant_outcome *outcome, json_t *details,
                struct error *error) {
    const struct problem *problem = mutation_run->suite->problem;
    const struct compile_options options =
        problem_compile_options(problem, original->executable.form);
    AUTO_SOURCE struct source source = mutation_apply(mutation);
    AUTO_COMPILATION struct compilation build = {0};
    const struct solution mutant = {
        .problem = problem, .program = &build.executable, .limits = problem->limits};
    bool killed = false, dependable = false;
    if (!compile(&source, &options, &build, error) ||
        (build.built && !run_suite(mutation_run, original, mutant, &killed, error)))
        return false;
    *outcome = build.built ? MUTANT_KILLED : MUTANT_NOT_COMPILED;
    if (!build.built || killed)
        return true;

    // Without a declaration there are no further inputs to try.
    struct search search = {
        .suite = mutation_run->suite,
        .differential = {.candidate = mutant, .reference = mutation_run->reference, .jobs = 1},
        .rounds = problem_makes_cases(problem) ? VERIFY_ROUNDS : 0};
    AUTO_FAILURE struct failure failure = {0};
    if (!search_run(&search, &failure, error) ||
        (!failure_is_empty(&failure) &&
         !is_dependable(mutation_run, &source, &mutant, &failure, &dependable, error)))
        return false;
    *outcome = failure_is_empty(&failure) ? MUTANT_NOT_TOLD_APART : MUTANT_UNDEFINED;
    if (!dependable)
        return true;
    *outcome = MUTANT_HOLE;
    if (!search_shrink(&search, &failure, error))
        return false;
    failure_describe(&mutant, &failure, details);
    return true;
}
