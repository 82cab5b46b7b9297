#include "author/mutant.h"

#include "author/trial.h"
#include "evaluate/sanitizer.h"

enum {
    // Many mutants never end, so the suite gives them a short limit: this, plus a multiple of their
    // parent's time.
    PATIENCE_MS = 40,
    PATIENCE_FACTOR = 5,
    // How often a failure must repeat itself to be believed.
    REPEATS = 4,
};

void parent_free(struct parent *parent) {
    free(parent->name);
    source_free(&parent->source);
    executable_close(&parent->executable);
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

// The cases that have killed most, then the smallest. The order changes the time, not the fate.
static size_t *deadliest_first(const struct arena *arena) {
    size_t count = arena->suite->problem->case_count;
    AUTO_FREE struct record *records = xcalloc(count, sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = (struct record){i, arena->kills[i], arena->suite->cases[i].length};
    qsort(records, count, sizeof *records, compare_records);
    size_t *order = xcalloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = records[i].index;
    return order;
}

static bool face_suite(struct arena *arena, const struct parent *parent, struct solver mutant,
                       bool *killed, struct error *error) {
    int patience = PATIENCE_MS + (int)(PATIENCE_FACTOR * parent->slowest_ms);
    mutant.limits = problem_limits(mutant.problem, MIN(patience, mutant.limits.cpu_ms), 0);
    AUTO_FREE size_t *order = deadliest_first(arena);
    AUTO_TRIAL struct trial trial = {0};
    if (!trial_run(arena->suite, &mutant, order, &trial, error))
        return false;
    *killed = trial_verdict(&trial) != VERDICT_AC;
    arena->kills[trial.failed_case] += *killed;
    return true;
}

// Whether the solver fails just as `failure` says. Of the faults that a sanitizer finds, only an
// overflow counts as that: it comes out the same on every run, and a suite should provoke it.
static bool fails_alike(const struct solver *solver, const struct failure *failure, bool *alike,
                        struct error *error) {
    AUTO_RESPONSE struct response response = {0};
    if (!solver_ask(solver, &failure->input, NULL, &response, error))
        return false;
    AUTO_FAULT struct fault fault = fault_of(&response.run);
    *alike = fault.kind ? equal(fault.kind, "signed-integer-overflow")
                        : verdict_of(solver, &response, failure->expected) == failure->verdict &&
                              response.answer == failure->response.answer;
    return true;
}

// A mutant that strays out of bounds, or reads what it never wrote, fails on one run and passes on
// the next. So a hole needs a failure that repeats, in a sanitizer build too, from a mutant that
// this build finds clean on the whole suite.
static bool is_dependable(const struct arena *arena, const struct source *source,
                          const struct solver *mutant, const struct failure *failure,
                          bool *dependable, struct error *error) {
    *dependable = true;
    for (int i = 0; i < REPEATS && *dependable && failure->verdict != VERDICT_TLE; i++)
        if (!fails_alike(mutant, failure, dependable, error))
            return false;
    if (!*dependable || !sandbox_landlock_abi())
        return true;
    const struct compile_options options = {&mutant->problem->interface, mutant->executable->form,
                                            .sanitize = true};
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(source, &options, &build, error))
        return false;
    if (!build.built)
        return true;
    struct solver sanitized = sanitized_solver(mutant, &build.executable), hurried = sanitized;
    if (failure->verdict == VERDICT_TLE)
        hurried.limits.cpu_ms = mutant->limits.cpu_ms;
    AUTO_TRIAL struct trial trial = {0};
    if (!fails_alike(&hurried, failure, dependable, error) ||
        (*dependable && !trial_run(arena->suite, &sanitized, NULL, &trial, error)))
        return false;
    *dependable &= trial_verdict(&trial) == VERDICT_AC;
    return true;
}

bool mutant_try(struct arena *arena, const struct parent *parent, const struct mutation *mutation,
                enum fate *fate, json_t *details, struct error *error) {
    const struct problem *problem = arena->suite->problem;
    const struct compile_options options = {&problem->interface, .form = parent->executable.form};
    AUTO_SOURCE struct source source = mutation_apply(mutation);
    AUTO_COMPILATION struct compilation build = {0};
    const struct solver mutant = {problem, &build.executable, problem->limits, 0};
    bool killed = false, dependable = false;
    if (!compile(&source, &options, &build, error) ||
        (build.built && !face_suite(arena, parent, mutant, &killed, error)))
        return false;
    *fate = build.built ? FATE_KILLED : FATE_NOT_COMPILED;
    if (!build.built || killed)
        return true;

    struct hunt hunt = {
        arena->suite, {mutant, arena->reference, .jobs = 1}, .rounds = AUDIT_ROUNDS};
    AUTO_FAILURE struct failure failure = {0};
    if (!hunt_run(&hunt, &failure, error) ||
        (failure.verdict && !is_dependable(arena, &source, &mutant, &failure, &dependable, error)))
        return false;
    *fate = dependable ? FATE_HOLE : failure.verdict ? FATE_UNDEFINED : FATE_NOT_TOLD_APART;
    if (!dependable)
        return true;
    if (!hunt_shrink(&hunt, &failure, error))
        return false;
    hunt_describe(&mutant, &failure, details);
    return true;
}
